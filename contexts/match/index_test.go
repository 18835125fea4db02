package match

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

type testEntry = Entry

func equal(field int) Test { return Test{Field: field, Equal: true} }

func band(field int) Test { return Test{Field: field, Low: true, High: true, HighOpen: true} }

func name(i int) value.Value { return value.String(fmt.Sprintf("S%04d", i)) }

func integers(numbers ...int) (values []value.Value) {
	for _, n := range numbers {
		values = append(values, value.Int(int64(n)))
	}
	return values
}

// fixture is an index with one group.
type fixture struct {
	*Index
	group   *Group
	entries []testEntry
	event   *value.Record
}

func populate(t testing.TB, count int, tests []Test, operands func(i int) []value.Value) fixture {
	x := NewIndex(eventType())
	f := fixture{x, x.Group(tests), make([]testEntry, count), value.NewRecord(x.event)}
	for i := range f.entries {
		if err := f.group.Add(&f.entries[i], operands(i)); err != nil {
			require.NoError(t, err)
		}
	}
	return f
}

func byVolume(t testing.TB, count int) fixture {
	return populate(t, count, []Test{equal(volume)}, func(i int) []value.Value { return integers(i) })
}

func TestSizes(t *testing.T) {
	assert.LessOrEqual(t, reflect.TypeFor[testEntry]().Size(), uintptr(48))
	assert.LessOrEqual(t, reflect.TypeFor[node]().Size(), uintptr(80))
	assert.LessOrEqual(t, reflect.TypeFor[bucket[testEntry]]().Size(), uintptr(64))
}

func TestTableGrowsAndShrinks(t *testing.T) {
	const count = 1_000_000
	f := byVolume(t, count)
	lists := &f.group.shape.lists
	assert.LessOrEqual(t, len(lists.buckets)*64, 24*count)
	for i := range count - 1 {
		f.group.Remove(&f.entries[i])
	}
	assert.Len(t, lists.buckets, keptBuckets)
	*f.event.Field(volume) = value.Int(count - 1)
	assert.Equal(t, []*testEntry{&f.entries[count-1]}, f.Match(f.event, nil))
}

func TestCollidingKeysStayApart(t *testing.T) {
	f := byVolume(t, 0)
	s, entries := f.group.shape, make([]testEntry, 600) // enough to make a count of passers stick
	for i := range entries {
		entries[i].key = value.Int(int64(i))
		s.lists.insert(0, &entries[i])
	}
	for i := range entries {
		require.Same(t, &entries[i], *s.findList(0, entries[i].key))
		s.lists.remove(0, &entries[i])
		require.Nil(t, s.findList(0, entries[i].key))
	}
}

func TestSimilarKeysSpread(t *testing.T) {
	h := newHasher()
	for _, format := range []string{"%x", "S%04d", "order-%08d", "%06d-order", "a rather long prefix %d"} {
		var loads [1024]int
		for i := range 16 * len(loads) {
			_, hash := h.digest(value.String(fmt.Sprintf(format, i)), types.KindString)
			loads[int(hash)%len(loads)]++
		}
		for _, load := range loads {
			require.Less(t, load, 64, format)
		}
	}
}

func TestStringsOneByteApartHaveDifferentKeys(t *testing.T) {
	h := newHasher()
	var keys []value.Value
	for length := range 20 {
		for changed := range length + 1 {
			text := make([]byte, length+1)
			text[changed] = 0x81
			key, hash := h.digest(value.String(string(text[:length])), types.KindString)
			twin, twinHash := h.digest(value.String(string(text[:length])), types.KindString)
			require.True(t, sameKey(key, twin, types.KindString) && hash == twinHash, "%q", text)
			for _, other := range keys {
				require.False(t, sameKey(key, other, types.KindString), "%q", text)
			}
			keys = append(keys, key)
		}
	}
}

func TestGroupsShareWhateverTheirOrder(t *testing.T) {
	x := NewIndex(eventType())
	closed := Test{Field: price, Low: true, High: true}
	first := x.Group([]Test{equal(symbol), band(price), equal(volume)})
	assert.Same(t, first.shape, x.Group([]Test{equal(volume), equal(symbol), closed}).shape)
	assert.NotSame(t, first.shape, x.Group([]Test{equal(volume), closed}).shape)
}

func TestTwoSidedRangeLeads(t *testing.T) {
	g := NewIndex(eventType()).Group([]Test{{Field: price, Low: true}, band(volume)})
	assert.Equal(t, volume, g.shape.axes[0].field)
}

func TestNaNOperand(t *testing.T) {
	g := NewIndex(eventType()).Group([]Test{band(price)})
	assert.Equal(t,
		value.Throw(value.ArithmeticException, "cannot match field price of Tick against NaN; use * to accept any value"),
		g.Add(&testEntry{}, []value.Value{value.Float(1), value.Float(math.NaN())}))
}

func TestLocationIsCopied(t *testing.T) {
	operand := location(0, 0, 1, 1)
	f := populate(t, 1, []Test{equal(area)}, func(int) []value.Value { return []value.Value{operand} })
	*operand.Record().Field(2) = value.Float(0)
	*f.event.Field(area) = location(2, 2, 1, 1)
	assert.Len(t, f.Match(f.event, nil), 1)
}

func TestRemovingTwiceIsHarmless(t *testing.T) {
	f := byVolume(t, 2)
	f.group.Remove(&f.entries[0])
	f.group.Remove(&f.entries[0])
	assert.Equal(t, 1, f.Len())
}

// checkTree returns a tree's height and reach, having compared them with what each node records.
func checkTree(t *testing.T, n *node) (height int16, reach uint64) {
	if n == nil {
		return 0, 0
	}
	leftHeight, leftReach := checkTree(t, n.child[left])
	rightHeight, rightReach := checkTree(t, n.child[right])
	require.InDelta(t, leftHeight, rightHeight, 1)
	require.Equal(t, 1+max(leftHeight, rightHeight), n.height)
	require.Equal(t, max(n.high, leftReach, rightReach), n.reach)
	return n.height, n.reach
}

func TestTreeStaysBalancedAndReleasesNodes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	f := populate(t, 2000, []Test{band(volume)}, func(i int) []value.Value {
		return integers(i, random.IntN(4000))
	})
	s := f.group.shape
	for step, i := range random.Perm(len(f.entries)) {
		if step%100 == 0 {
			checkTree(t, *s.findTree(f.entries[i].node()))
		}
		f.group.Remove(&f.entries[i])
	}
	assert.Zero(t, s.trees.count)
	assert.LessOrEqual(t, s.spares, keptNodes+1)
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for _, tests := range [][]Test{
		nil, {equal(symbol)}, {equal(volume)}, {equal(amount)}, {equal(symbol), equal(volume), equal(price)},
		{equal(symbol), band(price)}, {band(symbol), band(volume)}, {equal(area)},
	} {
		g := generator{rand.New(rand.NewPCG(1, 1)), 300}
		operands := make([][]value.Value, 200)
		f := populate(t, len(operands), tests, func(i int) []value.Value {
			for nan := true; nan; {
				operands[i], nan = g.operands(tests)
			}
			return operands[i]
		})
		*f.event.Field(area) = location(0, 0, 1, 1)
		*f.event.Field(symbol) = value.String("a string of more than thirty-two bytes")
		hits := make([]*testEntry, 0, len(operands))
		assert.Zero(t, testing.AllocsPerRun(3, func() {
			for i := range operands {
				f.group.Remove(&f.entries[i])
				require.NoError(t, f.group.Add(&f.entries[i], operands[i]))
				f.Match(f.event, hits)
			}
		}), "%+v", tests)
	}
}

func TestASplitStringCanBeJoinedAgain(t *testing.T) {
	h := newHasher()
	for _, text := range []string{"SYM12345", "SYM123456", "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff", "grüß dich"} {
		require.True(t, splits(value.String(text), types.KindString), text)
		key, hash := h.split(text)
		joined, ok := h.join(key, hash, types.KindString)
		require.True(t, ok)
		require.Equal(t, text, joined)
	}
}
