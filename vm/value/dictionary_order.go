package value

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// ledger is what a large dictionary knows about the order of its entries, and the holes among them.
type ledger struct {
	order  []uint32 // the positions below merged, by key; some may have become holes since
	merged int
	holes  int
	// reusable is one more than the position of the first in a chain of holes from merged on, or 0.
	// Earlier holes cannot be filled, since order would then be wrong.
	reusable uint32
}

// holeMark is the address that marks a hole: no key can point at it.
var holeMark byte

func hole(next uint32) entry {
	return entry{Value{P: unsafe.Pointer(&holeMark)}, Value{N: uint64(next)}}
}

func (e *entry) isHole() bool { return e.key.P == unsafe.Pointer(&holeMark) }

// settle brings the order up to date, for ranked.
func (d *Dictionary) settle() {
	if l := d.ledger; l != nil && (l.merged != len(d.entries) || len(l.order) != d.Len()) {
		d.mergeChanges()
	}
}

// ranked returns the entry with the i'th least key.
func (d *Dictionary) ranked(i int) *entry {
	if d.ledger != nil {
		i = int(d.ledger.order[i])
	}
	return &d.entries[i]
}

func (d *Dictionary) mergeChanges() {
	l, byKey := d.ledger, d.positionOrder()
	added := d.unmerged()
	slices.SortFunc(added, byKey)
	if len(l.order)+len(added) != d.Len() {
		d.dropHolesFromOrder()
	}
	end := len(l.order)
	l.order = append(l.order, added...)
	for i, position := range slices.Backward(added) {
		at, _ := slices.BinarySearchFunc(l.order[:end], position, byKey)
		copy(l.order[at+i+1:], l.order[at:end])
		l.order[at+i] = position
		end = at
	}
	l.merged, l.reusable = len(d.entries), 0
}

// unmerged lists the positions of the entries that order lacks.
func (d *Dictionary) unmerged() []uint32 {
	positions := make([]uint32, 0, len(d.entries)-d.ledger.merged)
	for i := d.ledger.merged; i < len(d.entries); i++ {
		if !d.entries[i].isHole() {
			positions = append(positions, uint32(i))
		}
	}
	return positions
}

func (d *Dictionary) dropHolesFromOrder() {
	kept := d.ledger.order[:0]
	for _, position := range d.ledger.order {
		if !d.entries[position].isHole() {
			kept = append(kept, position)
		}
	}
	d.ledger.order = kept
}

func (d *Dictionary) positionOrder() func(i, j uint32) int {
	t, entries := d.typ.Key, d.entries
	switch t.Kind {
	case types.KindInteger:
		return func(i, j uint32) int { return cmp.Compare(entries[i].key.Int(), entries[j].key.Int()) }
	case types.KindString:
		return func(i, j uint32) int { return strings.Compare(entries[i].key.Str(), entries[j].key.Str()) }
	}
	return func(i, j uint32) int { return compareKeys(t, entries[i].key, entries[j].key) }
}

// All yields the entries in key order, during which d must not change. The keys are the stored ones:
// Clone one before a program gets it.
func (d *Dictionary) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		d.settle()
		for i := range d.Len() {
			if e := d.ranked(i); !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Keys returns copies of the keys, in order.
func (d *Dictionary) Keys() *Sequence {
	t := d.typ.Key
	keys := d.column(t, false)
	if !immutable(t) {
		for i := range keys.Len {
			keys.Set(i, Clone(t, keys.Get(i)))
		}
	}
	return keys
}

// Values returns the values in key order, and shares them.
func (d *Dictionary) Values() *Sequence { return d.column(d.typ.Elem, true) }

// column lists the keys or the values, whose type is t.
func (d *Dictionary) column(t *types.Type, values bool) *Sequence {
	d.settle()
	s := sequenceOfLength(t.InSequence(), d.Len())
	class := ClassOf(t)
	for i := range s.Len {
		e := d.ranked(i)
		v := e.key
		if values {
			v = e.value
		}
		switch class {
		case Word:
			(*items[uint64](s))[i] = v.N
		case Pair:
			(*items[Value](s))[i] = v
		default:
			s.Set(i, v)
		}
	}
	return s
}
