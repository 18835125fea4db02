package match

import "github.com/weir-epl/weir/vm/value"

// Entry is one template's place in an Index. The caller allocates it and may reuse it once removed. It
// must not be moved or copied while active.
type Entry struct {
	Tag int32 // the caller's

	hash uint32
	key  value.Value // the operand of a lone equality, or else a handle to the entry's node
	next *Entry      // nil in the last of a list
	prev *Entry      // the last, in the first of a list; nil when inactive
}

// Active reports whether the entry is in an index.
func (e *Entry) Active() bool { return e.prev != nil }

func (e *Entry) storedHash() uint32 { return e.hash }

func (e *Entry) node() *node {
	n, _ := value.HandleParts[node](e.key)
	return n
}

// appendTo appends the list that starts at e.
func (e *Entry) appendTo(hits []*Entry) []*Entry {
	for ; e != nil; e = e.next {
		hits = append(hits, e)
	}
	return hits
}

// link puts e at the end of a list.
func (e *Entry) link(list **Entry) {
	first := *list
	if first == nil {
		*list, e.prev = e, e
		return
	}
	last := first.prev
	e.prev, last.next, first.prev = last, e, e
}

// unlink takes e out of its list and makes it inactive.
func (e *Entry) unlink(list **Entry) {
	first, prev, next := *list, e.prev, e.next
	if e == first {
		*list = next
	} else {
		prev.next = next
	}
	if next == nil {
		next = first
	}
	next.prev = prev
	e.key, e.prev, e.next = value.Value{}, nil, nil
}
