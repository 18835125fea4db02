package value

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Usage is the memory of some objects. Elements is the total length of those that are sequences or dictionaries.
type Usage struct{ Objects, Bytes, Elements int64 }

// Account is the memory that one holder keeps alive, by the name of its type.
type Account map[string]*Usage

// Add counts one object.
func (a Account) Add(typeName string, bytes, elements int) {
	u := a[typeName]
	if u == nil {
		u = &Usage{}
		a[typeName] = u
	}
	u.Objects++
	u.Bytes += int64(bytes)
	u.Elements += int64(elements)
}

// Size is the bytes of one Value.
const Size = int(unsafe.Sizeof(Value{}))

// Measurer measures what values lead to, and counts each object once. It changes nothing, and the program may run
// between its steps: an object is then counted as it is when its turn comes. The zero Measurer is ready.
type Measurer struct {
	seen       map[unsafe.Pointer]struct{}
	roots      stack[root]
	unfinished stack[cursor]
	account    Account // of the root in hand
}

type root struct {
	account Account
	typ     *types.Type
	value   Value
}

// Add queues a value, ahead of those added before. It must not be a borrowed event, whose record will be reused.
func (m *Measurer) Add(to Account, t *types.Type, v Value) {
	if leadsToMemory(t) && v.P != nil {
		*m.roots.push() = root{to, t, v}
	}
}

// leadsToMemory leaves out contexts, listeners and streams, which are the engine's.
func leadsToMemory(t *types.Type) bool {
	return ClassOf(t) >= Ref && t.Kind != types.KindContext && t.Kind != types.KindListener && t.Kind != types.KindStream
}

// Step looks at up to n values, and returns how many. Fewer means that none is left.
func (m *Measurer) Step(n int) int {
	for i := range n {
		switch {
		case m.unfinished.depth > 0:
			m.nextPart()
		case m.roots.depth > 0:
			r := *m.roots.top()
			m.roots.pop()
			m.account = r.account
			m.meet(r.typ, r.value)
		default:
			return i
		}
	}
	return n
}

func (m *Measurer) nextPart() {
	at := m.unfinished.top()
	switch at.typ.Kind { // the length may have changed since the last step
	case types.KindSequence:
		at.count = (*Sequence)(at.object).Len
	case types.KindDictionary:
		at.count = len((*Dictionary)(at.object).entries)
	}
	switch {
	case at.next >= at.count:
		m.unfinished.pop()
	case at.typ.Kind == types.KindDictionary: // as stored, since key order would mean sorting
		t, e := at.typ, (*Dictionary)(at.object).entries[at.next]
		if at.next++; !e.isHole() {
			m.meet(t.Key, e.key)
			m.meet(t.Elem, e.value)
		}
	default:
		t, part := at.step()
		if at.done() { // keeps the stack flat along a linked list
			m.unfinished.pop()
		}
		m.meet(t, part)
	}
}

// meet counts an object the first time, and leaves its parts for later.
func (m *Measurer) meet(t *types.Type, v Value) {
	for t != nil && isWrapper(t) {
		if t = v.HeldType(); t != nil {
			v = v.Unwrap(t)
		}
	}
	if t == nil || !leadsToMemory(t) || v.P == nil || t.Kind == types.KindString && v.N == 0 {
		return
	}
	if m.seen == nil {
		m.seen = map[unsafe.Pointer]struct{}{}
	}
	before := len(m.seen)
	if m.seen[v.P] = struct{}{}; len(m.seen) == before {
		return
	}
	bytes, elements, parts := ownSize(t, v)
	if m.account.Add(t.Name, bytes, elements); parts > 0 {
		*m.unfinished.push() = cursor{typ: t, object: v.P, count: parts}
	}
}

// ownSize returns an object's bytes and length, and how many of its parts are worth a look.
func ownSize(t *types.Type, v Value) (bytes, elements, parts int) {
	switch t.Kind {
	case types.KindString:
		return len(v.Str()), 0, 0
	case types.KindChunk:
		return int(unsafe.Sizeof(Chunk{})), 0, 0
	case types.KindAction:
		if v.Action().Def.HasReceiver() {
			parts = 1
		}
		return int(unsafe.Sizeof(Action{})), 0, parts
	case types.KindSequence:
		s := v.Sequence()
		if leadsToMemory(t.Elem) {
			parts = s.Len
		}
		width := [...]int{Byte: 1, Word: 8, Ref: int(unsafe.Sizeof(s)), Pair: Size}[ClassOf(t.Elem)]
		return int(unsafe.Sizeof(*s)) + width*s.Cap, s.Len, parts
	case types.KindDictionary:
		d := v.Dictionary()
		if leadsToMemory(t.Key) || leadsToMemory(t.Elem) {
			parts = len(d.entries)
		}
		return d.Bytes(), d.Len(), parts
	}
	return FieldOffset(len(t.Fields)), 0, len(t.Fields)
}

// Bytes returns the size of the dictionary, without what its keys and values lead to.
func (d *Dictionary) Bytes() int {
	n := int(unsafe.Sizeof(*d)) + cap(d.entries)*int(unsafe.Sizeof(entry{})) + len(d.index)*int(unsafe.Sizeof(slot{}))
	if l := d.ledger; l != nil {
		n += int(unsafe.Sizeof(*l)) + cap(l.order)*int(unsafe.Sizeof(l.reusable))
	}
	return n
}

// Unordered yields the values as they are stored. Unlike All, it neither sorts nor writes.
func (d *Dictionary) Unordered(yield func(Value) bool) {
	for i := range d.entries {
		if e := &d.entries[i]; !e.isHole() && !yield(e.value) {
			return
		}
	}
}
