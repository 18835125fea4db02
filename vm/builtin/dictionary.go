package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var dictionaryMethods = methods{
	"size":    query(func(d value.Value) value.Value { return intValue(d.Dictionary().Len()) }),
	"empty":   query(dictionaryIsEmpty),
	"isEmpty": query(dictionaryIsEmpty),
	"keys":    query(func(d value.Value) value.Value { return d.Dictionary().Keys().Value() }),
	"values":  query(func(d value.Value) value.Value { return d.Dictionary().Values().Value() }),
	"add": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Value{}, args[0].Dictionary().Put(args[1], args[2])
	},
	"clear": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		args[0].Dictionary().Clear()
		return value.Value{}, nil
	},
	"hasKey": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		found, err := args[0].Dictionary().Find(args[1])
		return value.Bool(found != nil), err
	},
	"remove":          dictionaryRemove,
	"getOr":           dictionaryGetOr,
	"getOrDefault":    dictionaryGetOrDefault,
	"getOrAdd":        dictionaryGetOrAdd,
	"getOrAddDefault": dictionaryGetOrAddDefault,
}

func dictionaryIsEmpty(d value.Value) value.Value { return value.Bool(d.Dictionary().Len() == 0) }

func dictionaryRemove(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	d := args[0].Dictionary()
	removed, err := d.Remove(args[1])
	if !removed && err == nil {
		err = MissingKey(d, args[1])
	}
	return value.Value{}, err
}

func dictionaryGetOr(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	found, err := args[0].Dictionary().Find(args[1])
	if found != nil {
		return *found, nil
	}
	return args[2], err
}

func dictionaryGetOrDefault(env Env, def *types.Action, args []value.Value) (value.Value, error) {
	found, err := args[0].Dictionary().Find(args[1])
	if found != nil {
		return *found, nil
	}
	return value.Default(def.Owner.Elem, env.Now()), err
}

// In the next two, a key that Find rejects is rejected by Put as well.

func dictionaryGetOrAdd(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	d := args[0].Dictionary()
	if found, _ := d.Find(args[1]); found != nil {
		return *found, nil
	}
	return args[2], d.Put(args[1], args[2])
}

func dictionaryGetOrAddDefault(env Env, def *types.Action, args []value.Value) (value.Value, error) {
	d := args[0].Dictionary()
	if found, _ := d.Find(args[1]); found != nil {
		return *found, nil
	}
	fresh := value.Default(def.Owner.Elem, env.Now())
	return fresh, d.Put(args[1], fresh)
}
