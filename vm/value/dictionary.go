package value

import (
	"slices"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Dictionary is a map whose visible order is that of its keys.
//
// A small one is only its entries, kept in key order and searched one by one. A large one appends entries as
// they come, leaves holes where they are removed, finds them through a hash index, and merges the changes
// into a list of positions when someone asks for the order.
//
// Asking for the order of a changed dictionary therefore writes to it. One that was parsed or cloned is
// in order already, so any number of goroutines can read it until it is changed.
//
// Stored keys are private copies that never change, and copies of the dictionary share them.
type Dictionary struct {
	typ     *types.Type
	entries []entry
	index   []slot  // nil when small; otherwise see indexLength
	ledger  *ledger // nil when small
}

type entry struct{ key, value Value }

const (
	maxSmall   = 8
	maxEntries = MaxBytes / int(unsafe.Sizeof(entry{}))
)

// NewDictionary makes an empty dictionary of type t.
func NewDictionary(t *types.Type) *Dictionary { return &Dictionary{typ: t} }

// Type returns the dictionary's type.
func (d *Dictionary) Type() *types.Type { return d.typ }

// Value returns the dictionary as a Value.
func (d *Dictionary) Value() Value { return Value{P: unsafe.Pointer(d)} }

// Dictionary reads a dictionary.
func (v Value) Dictionary() *Dictionary { return (*Dictionary)(v.P) }

// Len returns the number of entries.
func (d *Dictionary) Len() int {
	if d.ledger == nil {
		return len(d.entries)
	}
	return len(d.entries) - d.ledger.holes
}

// FindWord is Find for a boolean or integer key.
func (d *Dictionary) FindWord(n uint64) *Value {
	found, _ := d.locateWord(n)
	return found
}

// FindString is Find for a string key.
func (d *Dictionary) FindString(key string) *Value {
	found, _ := d.locateString(key)
	return found
}

// Find returns where the key's value is stored, or nil. The pointer is valid until the next change.
func (d *Dictionary) Find(key Value) (*Value, error) {
	found, _, err := d.locate(key)
	return found, err
}

// Put stores v under the key, replacing any value that is there.
func (d *Dictionary) Put(key, v Value) error {
	found, p, err := d.locate(key)
	if err != nil {
		return err
	}
	v = v.Clean(ClassOf(d.typ.Elem))
	if found != nil {
		*found = v
		return nil
	}
	if !d.typ.Key.IsPrimitive() {
		key = Clone(d.typ.Key, key)
	}
	e := entry{key.Clean(ClassOf(d.typ.Key)), v}
	switch n := d.Len(); {
	case d.index == nil && n < maxSmall:
		d.insertInOrder(e)
		return nil
	case d.index == nil:
		d.buildIndex()
		_, p, _ = d.locate(key) // it was valid above
	case n == maxEntries:
		return TooLarge("dictionary")
	case indexLength(n+1) > len(d.index):
		d.resizeIndex(indexLength(n + 1))
		p = d.vacancy(p.hash)
	}
	*d.slotAt(p.at) = slot{p.hash, d.store(e)}
	return nil
}

func (d *Dictionary) insertInOrder(e entry) {
	if d.entries == nil {
		d.entries = make([]entry, 0, maxSmall/2)
	}
	i := len(d.entries)
	d.entries = append(d.entries, e)
	for ; i > 0 && compareKeys(d.typ.Key, d.entries[i-1].key, e.key) > 0; i-- {
		d.entries[i] = d.entries[i-1]
	}
	d.entries[i] = e
}

// Remove deletes the key's entry, and reports whether there was one.
func (d *Dictionary) Remove(key Value) (bool, error) {
	found, p, err := d.locate(key)
	switch {
	case found == nil:
		return false, err
	case d.index == nil:
		last := len(d.entries) - 1
		for i := int(p.at); i < last; i++ {
			d.entries[i] = d.entries[i+1]
		}
		d.entries[last] = entry{}
		d.entries = d.entries[:last]
	default:
		position := d.slotAt(p.at).position
		d.vacate(p.at)
		d.discard(int(position))
	}
	return true, nil
}

// Clear removes every entry.
func (d *Dictionary) Clear() {
	if d.index != nil {
		*d = Dictionary{typ: d.typ}
		return
	}
	clear(d.entries)
	d.entries = d.entries[:0]
}

// shallowCopy returns a dictionary, in order, that shares d's keys and values.
func (d *Dictionary) shallowCopy() *Dictionary {
	d.settle()
	c := &Dictionary{typ: d.typ}
	if len(d.entries) > 0 {
		c.entries = slices.Clone(d.entries)
	}
	if d.ledger != nil {
		l := *d.ledger
		l.order = slices.Clone(l.order)
		c.index, c.ledger = slices.Clone(d.index), &l
	}
	return c
}
