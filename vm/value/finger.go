package value

import "github.com/weir-epl/weir/lang/types"

// Finger remembers where the last search of a dictionary ended. Programs tend to name one key several times
// running (hasKey, read, write), or each of keys() in turn, and either can be recognised without hashing. A
// Finger is only a guess, so one can serve any dictionaries.
type Finger struct {
	position, rank uint32
	given, stored  Value // the last string key that was found, as the program and as the dictionary have it
}

// Find is Dictionary.Find.
func (f *Finger) Find(d *Dictionary, key Value) (*Value, error) {
	var found *Value
	var p probe
	var err error
	switch d.typ.Key.Kind {
	case types.KindInteger:
		if e := f.entry(d); e != nil && e.key == (Value{N: key.N}) {
			return &e.value, nil
		}
		found, p = d.locateWord(key.N)
	case types.KindString:
		if e := f.stringEntry(d, key); e != nil {
			return &e.value, nil
		}
		if found, p = d.locateString(key.Str()); found != nil {
			f.given, f.stored = key, d.entries[d.positionOf(p)].key
		}
	default:
		if e := f.entry(d); e != nil && d.typ.Key.Flat() && !e.isHole() && compareFlat(d.typ.Key, e.key, key) == Same {
			return &e.value, nil
		}
		found, p, err = d.locate(key)
	}
	if found != nil {
		f.position = d.positionOf(p)
	}
	return found, err
}

// Put is Dictionary.Put.
func (f *Finger) Put(d *Dictionary, key, v Value) error {
	if e := f.entry(d); e != nil {
		var same bool
		switch t := d.typ.Key; t.Kind {
		case types.KindInteger:
			same = e.key == Value{N: key.N}
		case types.KindString:
			same = f.sameString(e, key)
		default:
			same = t.Flat() && !e.isHole() && compareFlat(t, e.key, key) == Same
		}
		if same {
			e.value = v.Clean(ClassOf(d.typ.Elem))
			return nil
		}
	}
	return d.Put(key, v)
}

func (f *Finger) entry(d *Dictionary) *entry {
	if int(f.position) < len(d.entries) {
		return &d.entries[f.position]
	}
	return nil
}

func (f *Finger) sameString(e *entry, key Value) bool {
	return e.key == key || key == f.given && e.key == f.stored
}

// stringEntry tries the last entry, the one after it in key order, and the first.
func (f *Finger) stringEntry(d *Dictionary, key Value) *entry {
	if e := f.entry(d); e != nil && f.sameString(e, key) {
		return e
	}
	if d.ledger == nil {
		return nil
	}
	order := d.ledger.order
	for _, rank := range [...]uint32{f.rank, 0} {
		if int(rank) < len(order) && d.entries[order[rank]].key == key {
			f.position, f.rank = order[rank], rank+1
			return &d.entries[f.position]
		}
	}
	return nil
}

// positionOf returns where the entry is that a search found.
func (d *Dictionary) positionOf(p probe) uint32 {
	if d.index == nil {
		return p.at
	}
	return d.slotAt(p.at).position
}
