package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var contextMethods = methods{
	"new": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return env.NewContext(args[1].Str(), false).Value(), nil
	},
	"newWithVisibility": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return env.NewContext(args[1].Str(), args[2].Bool()).Value(), nil
	},
	"current": func(env Env, _ *types.Action, _ []value.Value) (value.Value, error) {
		return env.CurrentContext().Value(), nil
	},
	"empty":    query(func(c value.Value) value.Value { return value.Bool(c.Context() == nil) }),
	"getId":    contextProperty(func(_ Env, c *value.Context) value.Value { return value.Int(c.ID) }),
	"getName":  contextProperty(func(_ Env, c *value.Context) value.Value { return value.String(c.Name) }),
	"isPublic": contextProperty(func(_ Env, c *value.Context) value.Value { return value.Bool(c.Public) }),
	"iqSize":   contextProperty(func(env Env, c *value.Context) value.Value { return intValue(env.QueueSize(c)) }),
}

// contextProperty makes a method that gives 0, "" or false for the empty context.
func contextProperty(get func(Env, *value.Context) value.Value) Func {
	return func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		if c := args[0].Context(); c != nil {
			return get(env, c), nil
		}
		return value.Value{}, nil
	}
}

// handleMethods serve listeners and streams.
var handleMethods = methods{
	"clone": receiver,
	"quit": func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		env.Quit(def.Owner.Kind, args[0])
		return value.Value{}, nil
	},
	"empty": func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		return value.Bool(!env.Alive(def.Owner.Kind, args[0])), nil
	},
}

var monitorMethods = methods{
	"subscribe": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, env.Subscribe(args[1].Str())
	},
	"unsubscribe": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		env.Unsubscribe(args[1].Str())
		return value.Value{}, nil
	},
}

var actionMethods = methods{
	"empty": query(func(a value.Value) value.Value { return value.Bool(a.Action() == nil) }),
}

var chunkMethods = methods{
	"empty": query(func(c value.Value) value.Value { return value.Bool(c.Chunk() == nil) }),
	"getOwner": query(func(c value.Value) value.Value {
		if c.Chunk() == nil {
			return value.String("")
		}
		return value.String(c.Chunk().Owner)
	}),
}
