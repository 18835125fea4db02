package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

var anyMethods = methods{
	"empty":         query(holdsNothing),
	"isSequence":    holdsKind(types.KindSequence),
	"isDictionary":  holdsKind(types.KindDictionary),
	"isEvent":       holdsKind(types.KindEvent),
	"getTypeName":   query(func(v value.Value) value.Value { return typeName(v.HeldType()) }),
	"valueToString": valueToString,
	"newInstance":   newInstance,
	"parseType":     parseType,

	"getEntry":               reflection(getEntry),
	"setEntry":               reflection(setEntry),
	"hasEntry":               predicate(hasEntry),
	"getField":               reflection(getEntry),
	"setField":               reflection(setEntry),
	"hasField":               predicate(hasEntry),
	"getKeys":                noneIfEmpty(reflection(getKeys)),
	"getEntries":             noneIfEmpty(reflection(getEntries)),
	"getFieldNames":          reflection(getFieldNames),
	"getFieldTypes":          reflection(getFieldTypes),
	"getFieldValues":         reflection(getFieldValues),
	"getGenericSequence":     reflection(getGenericSequence),
	"getGenericDictionary":   reflection(getGenericDictionary),
	"getDeclaredKeyType":     reflection(getDeclaredKeyType),
	"getDeclaredElementType": reflection(getDeclaredElementType),

	"getConstant":      reflection(getConstant),
	"getConstantNames": reflection(getConstantNames),
	"hasConstant":      predicate(func(r reflected) bool { return r.typ.Constant(r.args[1].Str()) != nil }),

	"getAction":                   reflection(getAction),
	"getActionNames":              reflection(getActionNames),
	"hasAction":                   predicate(func(r reflected) bool { return r.typ.Action(r.args[1].Str()) != nil }),
	"getActionName":               ofAction(func(a *value.Action) value.Value { return value.String(a.Def.Name) }),
	"getActionParameterNames":     ofAction(parameterNames),
	"getActionParameters":         reflection(getActionParameters),
	"getActionParameterTypeNames": ofActionType(parameterTypes),
	"getActionParameterTypes":     ofActionType(parameterTypes),
	"getActionReturnTypeName":     ofActionType(func(t *types.Type) value.Value { return typeName(t.Result) }),
	"getGenericAction":            ofAction(genericAction),
	"callGeneric":                 callGeneric,
}

// reflected is a call of a method on an any that holds something.
type reflected struct {
	env  Env
	def  *types.Action
	args []value.Value
	typ  *types.Type
	held value.Value
}

// reflection makes a method that throws for an empty any.
func reflection(f func(reflected) (value.Value, error)) Func {
	return func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		t := args[0].HeldType()
		if t == nil {
			return throw(value.NullPointerException, "%s was called on an empty any", def.Name)
		}
		return f(reflected{env, def, args, t, args[0].Unwrap(t)})
	}
}

// predicate makes a method that is false for an empty any.
func predicate(f func(reflected) bool) Func {
	return func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		t := args[0].HeldType()
		return value.Bool(t != nil && f(reflected{env, def, args, t, args[0].Unwrap(t)})), nil
	}
}

// needs is the error of a method that does not apply to the held type.
func (r *reflected) needs(what string) error {
	return value.Throw(value.IllegalArgumentException, "%s needs %s, but the any holds %s", r.def.Name, what, r.typ)
}

// cast takes a value of type t out of an any. Whatever reflection stores or passes on comes through here.
func cast(v value.Value, t *types.Type) (value.Value, error) {
	switch held := v.HeldType(); {
	case held == t:
		return v.Unwrap(t), nil
	case t.Kind == types.KindAny, t.Kind == types.KindOptional && (held == nil || held == t.Elem):
		return v, nil // an optional is laid out as an any is
	default:
		return value.Value{}, BadCast(held, t)
	}
}

func holdsKind(kind types.Kind) Func {
	return predicate(func(r reflected) bool { return r.typ.Kind == kind })
}

func typeName(t *types.Type) value.Value {
	if t == nil {
		return value.String("")
	}
	return value.String(t.Name)
}

func valueToString(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	t := args[0].HeldType()
	if t == nil {
		return value.String(""), nil
	}
	return env.Scratch().text(t, args[0].Unwrap(t))
}

func newInstance(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	t, err := types.ParseName(args[1].Str(), env.LookupType)
	if err != nil {
		return throw(value.IllegalArgumentException, "%v", err)
	}
	return value.Wrap(t, value.Default(t, env.Now())), nil
}

func parseType(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	t, err := types.ParseName(args[1].Str(), env.LookupType)
	if err != nil {
		return throw(value.ParseException, "%v", err)
	}
	v, err := parseAs(env, t, args[2].Str())
	if err != nil {
		return v, err
	}
	return value.Wrap(t, v), nil
}

func getConstant(r reflected) (value.Value, error) {
	c := r.typ.Constant(r.args[1].Str())
	if c == nil {
		return throw(value.IllegalArgumentException, "%s has no constant %q", r.typ, excerpt(r.args[1].Str()))
	}
	return value.Wrap(c.Type, value.FromConstant(c.Type, c.Value)), nil
}

func getConstantNames(r reflected) (value.Value, error) {
	return stringsOf(r.typ.AllConstants(), func(c *types.Constant) string { return c.Name }), nil
}

// noneIfEmpty makes a method that lists parts give an empty list for an empty any, as real programs expect.
func noneIfEmpty(list Func) Func {
	return func(env Env, def *types.Action, args []value.Value) (value.Value, error) {
		if args[0].Empty() {
			return value.NewSequence(def.Type.Result).Value(), nil
		}
		return list(env, def, args)
	}
}
