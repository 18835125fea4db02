package builtin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// samples returns an empty any, and anys that hold every layout of value.
func samples(t *testing.T) []value.Value {
	event := types.Declare(types.KindEvent, "Holder", &types.Declaration{})
	event.Fields = []types.Field{{Name: "x1", Type: types.OptionalOf(types.String)}, {Name: "type", Type: types.Context}}
	all := []value.Value{{}}
	for _, typ := range []*types.Type{
		event, types.Context, types.Listener, types.Chunk, types.Channel, types.Exception, types.ActionOf(nil, nil),
	} {
		all = append(all, value.Wrap(typ, value.Default(typ, 0)))
	}
	for _, s := range [][2]string{
		{"boolean", "true"}, {"integer", "0"}, {"float", "NaN"}, {"decimal", "1.5"}, {"location", "(1,2,3,4)"},
		{"string", `"x1"`}, {"string", `"type"`}, {"string", `"append"`}, {"string", `"add"`},
		{"optional<string>", `optional("a")`}, {"optional<integer>", "optional()"},
		{"sequence<boolean>", "[true]"}, {"sequence<string>", `["a"]`}, {"sequence<any>", "[any(integer,0)]"},
		{"sequence<any>", `[any(string,"a"),any(string,"b")]`}, {"sequence<sequence<boolean>>", "[[]]"},
		{"sequence<optional<integer>>", "[optional(1)]"}, {"dictionary<float,location>", "{1:(1,2,3,4)}"},
		{"dictionary<string,string>", `{"x1":"a"}`}, {"dictionary<optional<string>,optional<string>>", "{}"},
	} {
		all = append(all, anyOf(t, s[0], s[1]))
	}
	return all
}

// requireType follows v's static type, and checks it against what v's objects say about themselves.
func requireType(t *testing.T, typ *types.Type, v value.Value, seen map[value.Value]bool) {
	if typ.Kind >= types.KindSequence {
		require.Same(t, typ, value.Wrap(typ, v).HeldType())
		if seen[v] {
			return
		}
		seen[v] = true
	}
	switch typ.Kind {
	case types.KindBoolean:
		require.LessOrEqual(t, v.N, uint64(1))
	case types.KindString:
		require.True(t, v.N == 0 || v.P != nil && v.N < 1000)
	case types.KindAny, types.KindOptional:
		if held := v.HeldType(); held != nil {
			require.True(t, typ.Kind == types.KindAny && held != typ || held == typ.Elem, "%s in %s", held, typ)
			requireType(t, held, v.Unwrap(held), seen)
		}
	case types.KindAction:
		if a := v.Action(); a != nil {
			require.Same(t, typ, a.Def.Type)
		}
	case types.KindSequence:
		for i := range v.Sequence().Len {
			requireType(t, typ.Elem, v.Sequence().Get(i), seen)
		}
	case types.KindDictionary:
		for key, element := range v.Dictionary().All() {
			requireType(t, typ.Key, key, seen)
			requireType(t, typ.Elem, element, seen)
		}
	default:
		for i, f := range typ.Fields {
			requireType(t, f.Type, *v.Record().Field(i), seen)
		}
	}
}

// everyCall visits each argument list that the samples can supply after args.
func everyCall(params []*types.Type, samples, args []value.Value, visit func([]value.Value)) {
	if len(params) == 0 {
		visit(args)
		return
	}
	for _, sample := range samples {
		if v, err := cast(sample, params[0]); err == nil {
			everyCall(params[1:], samples, append(args, v), visit)
		}
	}
}

func TestReflectionKeepsEveryValueWellTyped(t *testing.T) {
	env := &testEnv{}
	for _, def := range types.Any.AllActions() {
		all := samples(t)
		all = append(all, value.Wrap(types.Integer.Action("max").Type, (&value.Action{Def: types.Integer.Action("max")}).Value()))
		everyCall(append([]*types.Type{types.Any}, def.Type.Params...), all, nil, func(args []value.Value) {
			result, err := Lookup(def)(env, def, args)
			if err != nil {
				require.IsType(t, &value.Fault{}, err)
			} else if def.Type.Result != nil {
				requireType(t, def.Type.Result, result, map[value.Value]bool{})
			}
			requireType(t, types.Any, args[0], map[value.Value]bool{})
		})
	}
}

func TestGenericCallsKeepEveryValueWellTyped(t *testing.T) {
	env, all, succeeded := &testEnv{}, samples(t), 0
	for _, subject := range samples(t) {
		method, err := env.call(types.Any, "getAction", subject, value.String("append"))
		if err != nil {
			continue
		}
		generic, err := env.call(types.Any, "getGenericAction", method)
		require.NoError(t, err)
		for _, item := range all {
			arguments := value.NewSequence(types.SequenceOf(types.Any))
			require.NoError(t, arguments.Append(item))
			if _, err := env.Call(generic.Action(), []value.Value{arguments.Value()}); err != nil {
				requireFault(t, err, value.CastException, "argument 1 of append: cannot cast")
			} else {
				succeeded++
			}
			requireType(t, types.Any, subject, map[value.Value]bool{})
		}
	}
	// One boolean, four strings, everything twice, one sequence<boolean>, and three ways to an optional<integer>.
	assert.Equal(t, 1+4+2*len(all)+1+3, succeeded)
}

func TestErrorsSayWhatWentWrong(t *testing.T) {
	requireFault(t, BadIndex(5, 3), value.IndexOutOfBoundsException, "index 5 is out of range for a sequence of size 3")
	requireFault(t, BadCast(types.Integer, types.Float), value.CastException, "holds integer to float")
	requireFault(t, BadCast(nil, types.Float), value.CastException, "empty any to float")

	d := value.NewDictionary(types.DictionaryOf(types.String, types.Any))
	requireFault(t, MissingKey(d, value.String("tea")), value.IndexOutOfBoundsException, `key "tea" is not in`)
	assert.Equal(t, `key "`+strings.Repeat("é", 99)+"... is not in the dictionary", MissingKey(d, repeated("é", 5000)).Error())

	_, err := new(testEnv).call(types.Any, "getGenericSequence", anyOf(t, "integer", "1"))
	requireFault(t, err, value.IllegalArgumentException, "getGenericSequence needs a sequence, but the any holds integer")
}
