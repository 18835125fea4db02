package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var optionalMethods = methods{
	"empty": query(holdsNothing),
	"getOr": func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		if args[0].Empty() {
			return args[1], nil
		}
		return args[0].Unwrap(def.Owner.Elem), nil
	},
	"getOrThrow": func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		if args[0].Empty() {
			return throw(value.NullPointerException, "the %s is empty; test it with ifpresent, or use getOr", def.Owner)
		}
		return args[0].Unwrap(def.Owner.Elem), nil
	},
}

func holdsNothing(v value.Value) value.Value { return value.Bool(v.Empty()) }
