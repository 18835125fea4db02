package value

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestCloneIsEqualAndIndependent(t *testing.T) {
	g := newGenerator(t)
	for range 1500 {
		typ := g.someType(g.IntN(4))
		v := g.someValue(typ)
		want, copied := text(typ, v), Clone(typ, v)
		wipe(typ, v)
		require.Equal(t, want, text(typ, copied))
	}
}

func TestCloneKeepsSharingOnlyInCyclicTypes(t *testing.T) {
	w := newWorld(t)
	const graph = `Node("a",[Node("b",[@0]),@2])`
	node, v := w.value("Node", graph)
	copied := Clone(node, v)
	v.Record().Field(1).Sequence().Clear()
	assert.Equal(t, graph, text(node, copied))

	tick, one := w.value("Tick", `Tick("a",1,2)`)
	twice := Clone(tick.InSequence(), sequence(tick, one, one)).Sequence()
	assert.NotSame(t, twice.Get(0).Record(), twice.Get(1).Record())
}

type counter struct{ n int }

func (c *counter) Clone() ChunkData { return &counter{c.n + 1} }

func TestCloneOfOpaqueValues(t *testing.T) {
	w := newWorld(t)
	holder := w.declare("Holder", "action<> f", "chunk c", "context to", "listener l", "any held")
	r := NewRecord(holder)
	context, listener := &Context{ID: 2}, Handle(new(int), 7)
	copy(r.Fields(), []Value{
		(&Action{&types.Action{Name: "run", Owner: holder}, r.Value()}).Value(),
		(&Chunk{"plug", &counter{}}).Value(), context.Value(), listener, Wrap(types.Listener, listener),
	})

	c := Clone(holder, r.Value()).Record()
	assert.Same(t, c, c.Field(0).Action().Receiver.Record())
	assert.Same(t, r, r.Field(0).Action().Receiver.Record())
	assert.Equal(t, &Chunk{"plug", &counter{1}}, c.Field(1).Chunk())
	assert.Same(t, context, c.Field(2).Context())
	assert.Equal(t, listener, *c.Field(3))
	assert.Equal(t, `Holder(@0.run,chunk,context(2,"",false),listener,any(listener,listener))`, text(holder, c.Value()))

	spawned := []Value{r.Value()}
	CloneForSpawn([]*types.Type{holder}, spawned)
	assert.True(t, spawned[0].Record().Field(3).Empty())
	assert.True(t, spawned[0].Record().Field(4).Unwrap(types.Listener).Empty())
}

func TestSpawnCopiesOneGraph(t *testing.T) {
	tick, v := newWorld(t).value("Tick", `Tick("a",1,2)`)
	vs := []Value{v, sequence(tick, v), Wrap(tick, v), {}}
	CloneForSpawn([]*types.Type{tick, tick.InSequence(), types.Any, tick}, vs)
	assert.NotSame(t, v.Record(), vs[0].Record())
	assert.Same(t, vs[0].Record(), vs[1].Sequence().Get(0).Record())
	assert.Same(t, vs[0].Record(), vs[2].Unwrap(tick).Record())
	assert.Zero(t, vs[3])
}

func TestCloneEvent(t *testing.T) {
	w := newWorld(t)
	box, v := w.value("Box", `Box(any(sequence<any>,[any(float,1)]))`)
	v.Record().Stamp(3, true)
	copied, err := CloneEvent(v.Record())
	require.NoError(t, err)
	assert.Equal(t, text(box, v), text(box, copied.Value()))
	assert.True(t, copied.External())

	v.Record().Field(0).Sequence().Set(0, Wrap(types.Listener, Value{}))
	_, err = CloneEvent(v.Record())
	requireFault(t, IllegalArgumentException, err)
	assert.EqualError(t, err, "cannot deliver Box: an any in it holds listener, which is not routable")
}
