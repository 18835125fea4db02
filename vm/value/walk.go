package value

import (
	"math/bits"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// cursor steps through the parts of one object: a record's fields, a sequence's elements, a dictionary's
// keys and values by turns in key order, or a bound action's receiver. Values can be deeper than Go's
// stack, so whatever walks one keeps a stack of cursors instead of recursing. At four words,
// a cursor is passed in registers.
type cursor struct {
	typ         *types.Type
	object      unsafe.Pointer
	next, count int
}

// isObject reports whether t's values are mutable objects, which start with their type.
func isObject(t *types.Type) bool { return t.Kind >= types.KindSequence }

// isWrapper reports whether t's values are read with HeldType and Unwrap.
func isWrapper(t *types.Type) bool { return t.Kind == types.KindAny || t.Kind == types.KindOptional }

// enter starts on an object, or on an action that has a receiver.
func enter(t *types.Type, v Value) cursor {
	c := cursor{typ: t, object: v.P, count: len(t.Fields)}
	switch t.Kind {
	case types.KindSequence:
		c.count = v.Sequence().Len
	case types.KindDictionary:
		v.Dictionary().settle()
		c.count = 2 * v.Dictionary().Len()
	case types.KindAction:
		c.count = 1
	}
	return c
}

func (c *cursor) done() bool { return c.next == c.count }

// atKey reports whether the next part is a dictionary's key.
func (c *cursor) atKey() bool { return c.typ.Kind == types.KindDictionary && c.next%2 == 0 }

// step returns the next part.
func (c *cursor) step() (*types.Type, Value) {
	i := c.next
	c.next++
	switch c.typ.Kind {
	case types.KindSequence:
		return c.typ.Elem, (*Sequence)(c.object).Get(i)
	case types.KindDictionary:
		e := (*Dictionary)(c.object).ranked(i / 2)
		if i%2 == 0 {
			return c.typ.Key, e.key
		}
		return c.typ.Elem, e.value
	case types.KindAction:
		a := (*Action)(c.object)
		return a.Def.Owner, a.Receiver
	}
	return c.typ.Fields[i].Type, *(*Record)(c.object).Field(i)
}

// replace overwrites the part that step last returned, which must not be a key.
func (c *cursor) replace(v Value) {
	switch i := c.next - 1; c.typ.Kind {
	case types.KindSequence:
		(*Sequence)(c.object).Set(i, v)
	case types.KindDictionary:
		(*Dictionary)(c.object).ranked(i / 2).value = v
	case types.KindAction:
		(*Action)(c.object).Receiver = v
	default:
		*(*Record)(c.object).Field(i) = v
	}
}

// stack allocates nothing while it is shallow, and never moves what it holds.
type stack[T any] struct {
	depth int
	near  [nearDepth]T
	far   []*[farBlock]T
}

const (
	nearDepth = 6
	farBlock  = 64
)

func (s *stack[T]) at(i int) *T {
	if i < nearDepth {
		return &s.near[i]
	}
	far := uint(i - nearDepth)
	return &s.far[far/farBlock][far%farBlock]
}

func (s *stack[T]) top() *T { return s.at(s.depth - 1) }

// push returns the new top, for the caller to overwrite.
func (s *stack[T]) push() *T {
	if s.depth == nearDepth+farBlock*len(s.far) {
		s.far = append(s.far, new([farBlock]T))
	}
	s.depth++
	return s.top()
}

func (s *stack[T]) pop() { s.depth-- }

// landmark returns the frame of a non-empty stack to compare a new object with, to find a cycle. A walk
// that never ends repeats its path, and so meets the frame at some power of two again (Brent's method).
func (s *stack[T]) landmark() *T { return s.at(1<<(bits.Len(uint(s.depth))-1) - 1) }

// worthRemembering is how many steps an object must take before a walk that only reads notes its result.
// Small values then need no table, and shared ones cost at most this much each time they are met again.
const worthRemembering = 256

// aliases notes something about each object met. It allocates nothing for the first few.
type aliases[T any] struct {
	count   int
	objects [fewAliases]unsafe.Pointer
	notes   [fewAliases]T
	more    map[unsafe.Pointer]T
}

const fewAliases = 8

func (a *aliases[T]) find(object unsafe.Pointer) (note T, found bool) {
	for i, known := range a.objects[:min(a.count, fewAliases)] {
		if known == object {
			return a.notes[i], true
		}
	}
	if a.more != nil {
		note, found = a.more[object]
	}
	return note, found
}

func (a *aliases[T]) add(object unsafe.Pointer, note T) {
	if a.count < fewAliases {
		a.objects[a.count], a.notes[a.count] = object, note
	} else {
		if a.more == nil {
			a.more = map[unsafe.Pointer]T{}
		}
		a.more[object] = note
	}
	a.count++
}
