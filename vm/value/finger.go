package value

import "github.com/weir-epl/weir/lang/types"

// Finger remembers where the last search of a large dictionary with string keys ended. Programs tend to name one
// key several times running (hasKey, read, write), or each of keys() in turn. Either way the key is the very
// string that was just used or that is stored next, which needs no hashing to recognise. A Finger is only a
// guess, so one can serve any dictionaries.
type Finger struct {
	position, rank uint32
	key            Value // the last key that was found, as the program gave it
	stored         Value // and as it is stored
}

// Find is Dictionary.Find.
func (f *Finger) Find(d *Dictionary, key Value) (*Value, error) {
	switch d.typ.Key.Kind {
	case types.KindInteger:
		found, _ := d.locateWord(key.N)
		return found, nil
	case types.KindString:
		if d.ledger != nil {
			return f.findString(d, key), nil
		}
	}
	return d.Find(key)
}

// Put is Dictionary.Put.
func (f *Finger) Put(d *Dictionary, key, v Value) error {
	if d.typ.Key.Kind == types.KindString {
		if found := f.again(d, key); found != nil {
			*found = v.Clean(ClassOf(d.typ.Elem))
			return nil
		}
	}
	return d.Put(key, v)
}

// again finds the string that was found last.
func (f *Finger) again(d *Dictionary, key Value) *Value {
	if int(f.position) < len(d.entries) {
		if e := &d.entries[f.position]; e.key == key || key == f.key && e.key == f.stored {
			return &e.value
		}
	}
	return nil
}

func (f *Finger) findString(d *Dictionary, key Value) *Value {
	if found := f.again(d, key); found != nil {
		return found
	}
	if order := d.ledger.order; len(order) > 0 {
		for _, rank := range [...]uint32{f.rank, 0} {
			if int(rank) < len(order) && d.entries[order[rank]].key == key {
				f.position, f.rank = order[rank], rank+1
				return &d.entries[f.position].value
			}
		}
	}
	found, p := d.locateString(key.Str())
	if found != nil {
		f.position = d.slotAt(p.at).position
		f.key, f.stored = key, d.entries[f.position].key
	}
	return found
}
