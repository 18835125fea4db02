package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var sequenceMethods = methods{
	"size":    query(func(s value.Value) value.Value { return intValue(s.Sequence().Len) }),
	"empty":   query(sequenceIsEmpty),
	"isEmpty": query(sequenceIsEmpty),
	"append": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, args[0].Sequence().Append(args[1])
	},
	"appendSequence": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, args[0].Sequence().AppendAll(args[1].Sequence())
	},
	"clear": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		args[0].Sequence().Clear()
		return value.Value{}, nil
	},
	"reverse": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		args[0].Sequence().Reverse()
		return value.Value{}, nil
	},
	"sort": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, args[0].Sequence().Sort()
	},
	"indexOf": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		i, err := args[0].Sequence().IndexOf(args[1])
		return intValue(i), err
	},
	"contains": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		i, err := args[0].Sequence().IndexOf(args[1])
		return value.Bool(i >= 0), err
	},
	"setSize": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, args[0].Sequence().SetSize(int(args[1].Int()), env.Now())
	},
	"setCapacity": sequenceSetCapacity,
	"insert":      sequenceInsert,
	"remove":      sequenceRemove,
	"getOr":       sequenceGetOr,
}

func sequenceIsEmpty(s value.Value) value.Value { return value.Bool(s.Sequence().Len == 0) }

func hasIndex(s *value.Sequence, i int64) bool { return uint64(i) < uint64(s.Len) }

func sequenceSetCapacity(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	capacity := args[1].Int()
	if capacity < 0 {
		return throw(value.IllegalArgumentException, "a sequence cannot have the negative capacity %d", capacity)
	}
	return value.Value{}, args[0].Sequence().Reserve(int(capacity))
}

func sequenceInsert(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	s, i := args[0].Sequence(), args[2].Int()
	if i < 0 || i > int64(s.Len) {
		return value.Value{}, BadIndex(i, s.Len)
	}
	return value.Value{}, s.Insert(int(i), args[1])
}

func sequenceRemove(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	s, i := args[0].Sequence(), args[1].Int()
	if !hasIndex(s, i) {
		return value.Value{}, BadIndex(i, s.Len)
	}
	s.Remove(int(i))
	return value.Value{}, nil
}

func sequenceGetOr(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	if s, i := args[0].Sequence(), args[1].Int(); hasIndex(s, i) {
		return s.Get(int(i)), nil
	}
	return args[2], nil
}
