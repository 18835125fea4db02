package value

import (
	"cmp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func mustCompare(t *testing.T, typ *types.Type, a, b Value) Ordering {
	t.Helper()
	order, err := Compare(typ, a, b)
	require.NoError(t, err)
	return order
}

func mustHash(t *testing.T, typ *types.Type, v Value) uint64 {
	t.Helper()
	hash, err := Hash(typ, v)
	require.NoError(t, err)
	return hash
}

func TestDocumentedOrder(t *testing.T) {
	w := newWorld(t)
	for name, ascending := range map[string]string{
		"boolean": "false true", "integer": "-5 0 3", "float": "-Infinity -1 0 .5", "decimal": "-1 0 0.5 1e6",
		"string": `"" "B" "a" "ab" "é"`, "sequence<integer>": "[] [1] [1,0] [2]",
		"dictionary<integer,integer>": "{} {1:5} {2:0,1:5} {1:6} {2:0}", "optional<integer>": "optional() optional(-1)",
		"Tick": `Tick("a",2,2) Tick("b",1,1) Tick("b",1,2)`, "location": "(0,0,1,1) (0,1,1,1)",
		"any": `any() any(Box,Box(any())) any(float,9) any(integer,1) any(integer,2) any(string,"")`,
	} {
		texts := strings.Fields(ascending)
		for i := range texts {
			for j := range texts {
				typ, a := w.value(name, texts[i])
				_, b := w.value(name, texts[j])
				assert.Equal(t, Ordering(cmp.Compare(i, j)), mustCompare(t, typ, a, b), "%s and %s", texts[i], texts[j])
			}
		}
	}
	assert.Equal(t, Less, mustCompare(t, types.Context, Value{}, (&Context{ID: 1}).Value()))
}

func TestNaNIsUnorderedEvenAgainstItself(t *testing.T) {
	w := newWorld(t)
	for name, in := range map[string]string{"float": "NaN", "decimal": "NaN", "Box": "Box(any(float,NaN))"} {
		typ, v := w.value(name, in)
		assert.Equal(t, Unordered, mustCompare(t, typ, v, v))
	}
}

func TestOrderLaws(t *testing.T) {
	g := newGenerator(t)
	for range 3000 {
		typ := g.someType(g.IntN(3))
		a, b, c := g.someValue(typ), g.someValue(typ), g.someValue(typ)
		ab := mustCompare(t, typ, a, b)
		require.Equal(t, -ab, mustCompare(t, typ, b, a))
		if bc := mustCompare(t, typ, b, c); ab == bc || ab == Same {
			require.Equal(t, bc, mustCompare(t, typ, a, c))
		}
		equal, err := Equal(typ, a, b)
		require.NoError(t, err)
		require.Equal(t, ab == Same, equal)
		require.Equal(t, equal, mustHash(t, typ, a) == mustHash(t, typ, b), "%s and %s", text(typ, a), text(typ, b))
	}
}

func TestHashIsTheSameInEveryProcess(t *testing.T) {
	typ, v := newWorld(t).value("any", `any(Order,Order(Tick("a",1.5,2),[],{"x":1}))`)
	assert.Equal(t, uint64(0xf6445a237b9d47ea), mustHash(t, typ, v))
}

func TestIncomparableValuesThrow(t *testing.T) {
	w := newWorld(t)
	_, cycle := w.value("any", `any(Node,Node("a",[Node("b",[Node("c",[@2])])]))`)
	_, itself := w.value("any", "any(Box,Box(any(Box,@0)))")
	for _, v := range []Value{cycle, itself, Wrap(types.Listener, Value{}), Wrap(types.Chunk.InSequence(), sequence(types.Chunk))} {
		_, err := Equal(types.Any, v, Clone(types.Any, v))
		requireFault(t, IllegalArgumentException, err)
		_, err = Hash(types.Any, v)
		requireFault(t, IllegalArgumentException, err)
		requireFault(t, IllegalArgumentException, NewDictionary(w.typ("dictionary<any,any>")).Put(v, Value{}))
	}
}

func TestSharingIsNotExponential(t *testing.T) {
	list := types.Any.InSequence()
	doubled := func(levels int, leaf int64) Value {
		v := Wrap(types.Integer, Int(leaf))
		for range levels {
			v = Wrap(list, sequence(types.Any, v, v))
		}
		return v
	}
	a, b := doubled(500, 1), Clone(types.Any, doubled(500, 1))
	assert.Equal(t, Same, mustCompare(t, types.Any, a, b))
	assert.Equal(t, Less, mustCompare(t, list, sequence(types.Any, a, a), sequence(types.Any, b, doubled(500, 2))))
	assert.Equal(t, mustHash(t, types.Any, a), mustHash(t, types.Any, b))

	var unshared func(levels int) Value
	unshared = func(levels int) Value {
		if levels == 0 {
			return Wrap(types.Integer, Int(1))
		}
		return Wrap(list, sequence(types.Any, unshared(levels-1), unshared(levels-1)))
	}
	assert.Equal(t, mustHash(t, types.Any, unshared(12)), mustHash(t, types.Any, doubled(12, 1)))
}

func TestDeepValuesNeedNoGoStack(t *testing.T) {
	const length = 200_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))

	link := newWorld(t).typ("Link")
	last := record(link, Int(0))
	head := last
	for range length - 1 {
		head = record(link, Int(0), Wrap(link, head))
	}
	copied := Clone(link, head)
	assert.Equal(t, Same, mustCompare(t, link, head, copied))
	assert.Equal(t, mustHash(t, link, head), mustHash(t, link, copied))
	assert.Len(t, text(link, copied), length*len("Link(0,optional())"))
	*last.Record().Field(0) = Int(1)
	assert.Equal(t, Greater, mustCompare(t, link, head, copied))
	*last.Record().Field(1) = Wrap(link, head)
	_, err := Hash(link, head)
	requireFault(t, IllegalArgumentException, err)

	var bound Value
	def := &types.Action{Name: "f", Owner: types.Any, Type: types.ActionOf(nil, nil)}
	for range length {
		bound = Wrap(def.Type, (&Action{def, bound}).Value())
	}
	assert.Len(t, text(types.Any, Clone(types.Any, bound)), len("any()")+length*len("any(action<>,.f)"))
}
