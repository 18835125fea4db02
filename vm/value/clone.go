package value

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Clone returns a deep copy. It keeps sharing and cycles if the type is potentially cyclic. Contexts,
// listeners and streams are not copied but shared.
func Clone(t *types.Type, v Value) Value {
	if t.Flat() {
		return v.Record().ShallowCopy().Value()
	}
	c := copier{keepSharing: t.Cyclic()}
	return c.deepCopy(t, v)
}

// CloneForSpawn replaces each of vs, whose types are ts, with a copy. They are copied as one graph with all
// its sharing, in which listeners and streams become empty. Values that are not set yet stay zero.
func CloneForSpawn(ts []*types.Type, vs []Value) {
	c := copier{keepSharing: true, emptyHandles: true}
	for i, t := range ts {
		vs[i] = c.deepCopy(t, vs[i].Clean(ClassOf(t)))
	}
}

// CloneEvent copies an event for delivery. It fails if an any in the event holds something unroutable.
func CloneEvent(r *Record) (*Record, error) {
	if r.typ.Flat() {
		return r.ShallowCopy(), nil
	}
	c := copier{keepSharing: r.typ.Cyclic(), onlyRoutable: true}
	v := c.deepCopy(r.typ, r.Value())
	if c.unroutable != nil {
		return nil, Throw(IllegalArgumentException, "cannot deliver %s: an any in it holds %s, which is not routable",
			r.typ, c.unroutable)
	}
	return v.Record(), nil
}

// copier makes a shallow copy of each object, and then replaces the parts of that copy in turn.
type copier struct {
	keepSharing, emptyHandles, onlyRoutable bool

	unroutable *types.Type
	copies     aliases[unsafe.Pointer]
	unfinished stack[cursor]
}

func (c *copier) deepCopy(t *types.Type, v Value) Value {
	root := c.begin(t, v)
	for c.unfinished.depth > 0 && c.unroutable == nil {
		// Taking the object off before its parts go on keeps the stack flat along a linked list.
		at := *c.unfinished.top()
		c.unfinished.pop()
		for !at.done() {
			key := at.atKey()
			if t, part := at.step(); !key && !immutable(t) {
				at.replace(c.begin(t, part))
			}
		}
	}
	return root
}

// immutable reports whether a value of type t always serves as its own copy.
func immutable(t *types.Type) bool {
	return t.IsPrimitive() || t.Kind == types.KindContext || t.Kind == types.KindOptional && t.Elem.IsPrimitive()
}

// begin returns the copy of v, whose parts may still be the original's.
func (c *copier) begin(t *types.Type, v Value) Value {
	switch {
	case immutable(t):
		return v
	case isWrapper(t):
		return c.beginHeld(v)
	case t.Kind == types.KindListener || t.Kind == types.KindStream:
		if c.emptyHandles {
			return Value{}
		}
		return v
	case v.P == nil:
		return Value{}
	case !c.keepSharing:
		return c.beginObject(t, v)
	}
	copied, found := c.copies.find(v.P)
	if !found {
		copied = c.beginObject(t, v).P
		c.copies.add(v.P, copied)
	}
	return Value{P: copied}
}

func (c *copier) beginHeld(v Value) Value {
	held := v.HeldType()
	if held == nil || immutable(held) {
		return v
	}
	if c.onlyRoutable && !held.Routable() {
		c.unroutable = held
		return v
	}
	return Wrap(held, c.begin(held, v.Unwrap(held)))
}

func (c *copier) beginObject(t *types.Type, v Value) Value {
	var finished bool
	switch t.Kind {
	case types.KindChunk:
		chunk := *v.Chunk()
		if chunk.Data != nil {
			chunk.Data = chunk.Data.Clone()
		}
		return chunk.Value()
	case types.KindAction:
		if def := v.Action().Def; !def.HasReceiver() || immutable(def.Owner) {
			return v
		}
		v = new(*v.Action()).Value()
	case types.KindSequence:
		v, finished = v.Sequence().shallowCopy().Value(), immutable(t.Elem)
	case types.KindDictionary:
		v, finished = v.Dictionary().shallowCopy().Value(), immutable(t.Elem)
	default:
		v, finished = v.Record().ShallowCopy().Value(), t.Flat()
	}
	if !finished {
		*c.unfinished.push() = enter(t, v)
	}
	return v
}
