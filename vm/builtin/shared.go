package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// sharedMethods serve every type that has no implementation of its own.
var sharedMethods = methods{
	"toString": func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		return env.Scratch().text(def.Owner, args[0])
	},
	"clone": func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		return value.Clone(def.Owner, args[0]), nil
	},
	"hash": func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		hash, err := value.Hash(def.Owner, args[0])
		return value.Int(int64(hash)), err
	},
	"parse": parse,
	"canParse": func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		_, err := parse(env, def, args)
		return value.Bool(err == nil), nil
	},
}

func parse(env Env, def *types.Action, args []value.Value) (value.Value, error) {
	return parseAs(env, def.Owner, args[1].Str())
}

func parseAs(env Env, t *types.Type, text string) (value.Value, error) {
	p := &env.Scratch().parser
	if !t.IsPrimitive() {
		p.Lookup, p.Now = env.LookupType, env.Now()
	}
	v, err := p.Parse(t, text)
	p.Lookup = nil
	return v, err
}
