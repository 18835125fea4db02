package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

func getAction(r reflected) (value.Value, error) {
	def := r.typ.Action(r.args[1].Str())
	if def == nil {
		return throw(value.IllegalArgumentException, "%s has no action %q", r.typ, excerpt(r.args[1].Str()))
	}
	bound := &value.Action{Def: def}
	if def.HasReceiver() {
		bound.Receiver = r.held.Clean(value.ClassOf(r.typ))
	}
	return value.Wrap(def.Type, bound.Value()), nil
}

func getActionNames(r reflected) (value.Value, error) {
	return stringsOf(r.typ.AllActions(), func(a *types.Action) string { return a.Name }), nil
}

// action returns the held action, which must not be empty.
func (r *reflected) action() (*value.Action, error) {
	switch {
	case r.typ.Kind != types.KindAction:
		return nil, r.needs("an action")
	case r.held.Action() == nil:
		return nil, value.Throw(value.NullPointerException, "%s was called on an empty action", r.def.Name)
	}
	return r.held.Action(), nil
}

// ofAction makes a method that describes the held action.
func ofAction(describe func(*value.Action) value.Value) Func {
	return reflection(func(r reflected) (value.Value, error) {
		a, err := r.action()
		if err != nil {
			return value.Value{}, err
		}
		return describe(a), nil
	})
}

// ofActionType makes a method that describes the held action's type, which even an empty action has.
func ofActionType(describe func(*types.Type) value.Value) Func {
	return reflection(func(r reflected) (value.Value, error) {
		if r.typ.Kind != types.KindAction {
			return value.Value{}, r.needs("an action")
		}
		return describe(r.typ), nil
	})
}

func parameterNames(a *value.Action) value.Value { return value.SequenceOfStrings(a.Def.ParamNames) }

func parameterTypes(t *types.Type) value.Value { return stringsOf(t.Params, (*types.Type).String) }

func getActionParameters(r reflected) (value.Value, error) {
	a, err := r.action()
	if err != nil {
		return value.Value{}, err
	}
	parameters := value.NewDictionary(r.def.Type.Result)
	for i, name := range a.Def.ParamNames {
		if err := parameters.Put(value.String(name), typeName(r.typ.Params[i])); err != nil {
			return value.Value{}, err
		}
	}
	return parameters.Value(), nil
}

func genericAction(a *value.Action) value.Value {
	return (&value.Action{Def: types.GenericAction(), Receiver: value.Wrap(a.Def.Type, a.Value())}).Value()
}

// callGeneric runs what genericAction made.
func callGeneric(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	t, given := args[0].HeldType(), args[1].Sequence()
	action := args[0].Unwrap(t).Action()
	if given.Len != len(t.Params) {
		return throw(value.IllegalArgumentException,
			"wrong number of arguments for %s: it takes %d, and was given %d", action.Def.Name, len(t.Params), given.Len)
	}
	arguments := make([]value.Value, len(t.Params))
	for i, param := range t.Params {
		var err error
		if arguments[i], err = cast(given.Get(i), param); err != nil {
			return throw(value.CastException, "argument %d of %s: %v", i+1, action.Def.Name, err)
		}
	}
	result, err := env.Call(action, arguments)
	if err != nil || t.Result == nil {
		return value.Value{}, err
	}
	return value.Wrap(t.Result, result), nil
}
