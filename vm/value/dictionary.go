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
	index   []slot  // nil when small; otherwise a power of two long, and at most half full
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
	if d.index == nil {
		for i := range d.entries {
			if e := &d.entries[i]; e.key.N == n {
				return &e.value
			}
		}
		return nil
	}
	hash := wordHash(n)
	for at := hash; ; at++ {
		s := *d.slotAt(at)
		if s.hash == hash {
			if e := d.entryIn(s); e.key.N == n {
				return &e.value
			}
		} else if s.empty() {
			return nil
		}
	}
}

// FindString is Find for a string key.
func (d *Dictionary) FindString(key string) *Value {
	if d.index == nil {
		for i := range d.entries {
			if e := &d.entries[i]; sameString(e.key.Str(), key) {
				return &e.value
			}
		}
		return nil
	}
	hash := stringHash(key)
	for at := hash; ; at++ {
		s := *d.slotAt(at)
		if s.hash == hash {
			if e := d.entryIn(s); e.key.Str() == key {
				return &e.value
			}
		} else if s.empty() {
			return nil
		}
	}
}

// sameString tries the last byte first, where keys of one length tend to differ, to save a call.
func sameString(a, b string) bool {
	return len(a) == len(b) && (a == "" || a[len(a)-1] == b[len(a)-1] && a == b)
}

// Find returns where the key's value is stored, or nil. The pointer is valid until the next change.
func (d *Dictionary) Find(key Value) (*Value, error) {
	switch d.typ.Key.Kind {
	case types.KindBoolean, types.KindInteger:
		return d.FindWord(key.N), nil
	case types.KindString:
		return d.FindString(key.Str()), nil
	}
	hash, err := d.hashOf(key)
	if err != nil {
		return nil, err
	}
	if position, _ := d.locate(key, hash); position >= 0 {
		return &d.entries[position].value, nil
	}
	return nil, nil
}

// Put stores v under the key, replacing any value that is there.
func (d *Dictionary) Put(key, v Value) error {
	hash, err := d.hashOf(key)
	if err != nil {
		return err
	}
	v = v.Clean(ClassOf(d.typ.Elem))
	position, at := d.locate(key, hash)
	if position >= 0 {
		d.entries[position].value = v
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
		hash, _ = d.hashOf(key) // it was valid above
		at = d.vacancy(hash)
	case n == maxEntries:
		return TooLarge("dictionary")
	case 2*n >= len(d.index):
		d.resizeIndex(2 * len(d.index))
		at = d.vacancy(hash)
	}
	*d.slotAt(at) = slot{hash, d.store(e)}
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
	hash, err := d.hashOf(key)
	if err != nil {
		return false, err
	}
	position, at := d.locate(key, hash)
	switch {
	case position < 0:
		return false, nil
	case d.index == nil:
		d.entries = slices.Delete(d.entries, position, position+1)
	default:
		d.vacate(at)
		d.discard(position)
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
