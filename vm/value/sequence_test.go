package value

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestSequenceAgreesWithASlice(t *testing.T) {
	g := newGenerator(t)
	for _, name := range []string{"boolean", "integer", "float", "decimal", "string", "Tick", "any"} {
		elem := g.typ(name)
		s, model := NewSequence(elem.InSequence()), []Value{}
		order := func(a, b Value) int { return compareKeys(elem, a, b) }
		for range 1500 {
			v, i := g.someValue(elem), g.IntN(len(model)+1)
			switch op := g.IntN(40); {
			case op < 10:
				require.NoError(t, s.Append(v))
				model = append(model, v)
			case op < 16:
				require.NoError(t, s.Insert(i, v))
				model = slices.Insert(model, i, v)
			case op < 30 && i < len(model):
				i *= op % 2
				s.Remove(i)
				model = slices.Delete(model, i, i+1)
			case op == 30 && len(model) < 30:
				require.NoError(t, s.AppendAll(s))
				model = append(model, model...)
			case op == 31:
				require.NoError(t, s.SetSize(i+2, 0))
				model = append(model, Default(elem, 0), Default(elem, 0))[:i+2]
			case op == 32:
				s.Reverse()
				slices.Reverse(model)
			case op == 33:
				require.NoError(t, s.Sort())
				slices.SortFunc(model, order)
			case op == 34 && i == 0:
				s.Clear()
				model = nil
			default:
				at, err := s.IndexOf(v)
				require.NoError(t, err)
				require.Equal(t, slices.IndexFunc(model, func(e Value) bool { return order(e, v) == 0 }), at)
			}
			require.Zero(t, compareKeys(s.typ, s.Value(), sequence(elem, model...)), name)
			whole := *s
			for whole.Len = s.Len; whole.Len < s.Cap; {
				whole.Len++
				require.True(t, whole.Get(whole.Len-1).Empty(), "a spare slot is not zero")
			}
		}
	}
}

func TestQueueRarelyMovesItsElements(t *testing.T) {
	s := NewSequence(types.Integer.InSequence())
	require.NoError(t, s.SetSize(1000, 0))
	assert.LessOrEqual(t, testing.AllocsPerRun(1, func() {
		for i := range 10_000 {
			_ = s.Append(Int(int64(i)))
			s.Remove(0)
		}
	}), 11.0)
	assert.Equal(t, Int(9000), s.Get(0))

	second := &(*items[uint64](s))[1]
	s.Remove(0)
	assert.Same(t, second, &(*items[uint64](s))[0])
}

func TestSetSizeMakesDistinctDefaults(t *testing.T) {
	s := NewSequence(newWorld(t).typ("sequence<Tick>"))
	require.NoError(t, s.SetSize(2, 0))
	assert.NotSame(t, s.Get(0).Record(), s.Get(1).Record())
}

func TestSequenceLimits(t *testing.T) {
	s := NewSequence(types.Float.InSequence())
	requireFault(t, MemoryAllocationException, s.Reserve(MaxBytes/8+1))
	requireFault(t, MemoryAllocationException, s.SetSize(math.MaxInt, 0))
	requireFault(t, IllegalArgumentException, s.SetSize(-1, 0))
	requireFault(t, MemoryAllocationException, NewSequence(types.Location.InSequence()).SetSize(MaxBytes/64+1, 0))
	assert.Zero(t, s.Len)

	s.Len, s.Cap = MaxBytes/8, MaxBytes/8
	requireFault(t, MemoryAllocationException, s.Append(Float(1)))
	requireFault(t, MemoryAllocationException, s.Insert(0, Float(1)))
	requireFault(t, MemoryAllocationException, s.AppendAll(s))
}

func TestSortRefusesNaN(t *testing.T) {
	w := newWorld(t)
	for name, in := range map[string]string{
		"sequence<float>": "[1,NaN]", "sequence<decimal>": "[NaN,1]", "sequence<any>": "[any(float,1),any(float,NaN)]",
		"sequence<Tick>": `[Tick("",NaN,1),Tick("",1,1)]`,
	} {
		_, v := w.value(name, in)
		requireFault(t, ArithmeticException, v.Sequence().Sort())
	}
}

func TestSequenceOfStringsOwnsItsStorage(t *testing.T) {
	texts := []string{"a", "b", "c"}
	s := SequenceOfStrings(texts[:2]).Sequence()
	texts[0] = "changed"
	require.NoError(t, s.SetSize(3, 0))
	assert.Equal(t, []string{"a", "b", ""}, s.Strings())
}
