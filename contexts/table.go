package contexts

// table maps the serial number of a type or statement to the context's state for it. Serial numbers are
// consecutive, so they need no hashing and rarely collide.
type table[T any] struct {
	slots []tableSlot[T] // at most half full; the length is a power of two
	used  int
}

type tableSlot[T any] struct {
	serial uint64
	item   *T
}

func (t *table[T]) get(serial uint64) *T {
	for i := serial; len(t.slots) > 0; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.serial == serial || s.item == nil {
			return s.item
		}
	}
	return nil
}

// add stores an item under a serial number that has none.
func (t *table[T]) add(serial uint64, item *T) {
	if 2*(t.used+1) > len(t.slots) {
		t.rebuild(max(4, 2*len(t.slots)), func(*T) bool { return true })
	}
	i, mask := serial, uint64(len(t.slots)-1)
	for t.slots[i&mask].item != nil {
		i++
	}
	t.slots[i&mask] = tableSlot[T]{serial, item}
	t.used++
}

// retain drops the items for which keep is false.
func (t *table[T]) retain(keep func(*T) bool) { t.rebuild(len(t.slots), keep) }

func (t *table[T]) rebuild(size int, keep func(*T) bool) {
	old := t.slots
	t.slots, t.used = make([]tableSlot[T], size), 0
	for _, s := range old {
		if s.item != nil && keep(s.item) {
			t.add(s.serial, s.item)
		}
	}
}

// all yields the items in no fixed order.
func (t *table[T]) all(yield func(*T) bool) {
	for _, s := range t.slots {
		if s.item != nil && !yield(s.item) {
			return
		}
	}
}
