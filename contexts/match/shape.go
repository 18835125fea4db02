package match

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// layout is the structure that holds a shape's entries.
type layout uint8

const (
	oneList layout = iota
	listPerKey
	treePerKey
)

// keptNodes is how many more spare nodes than entries a shape may hold.
const keptNodes = 32

// shape holds the entries whose templates test the same fields in the same ways.
type shape[T any] struct {
	layout   layout
	key      column          // the first of keys
	all      *Entry[T]       // for oneList
	lists    table[Entry[T]] // for listPerKey
	index    *Index[T]
	count    int
	position int // in index.occupied

	// The rest is for treePerKey.
	trees  table[node[T]]
	keys   []column
	axes   []axis
	inline int      // 1 if nodes hold the first axis in their own words, which a string does not fit
	wanted *node[T] // scratch: the fields of the event being matched
	spare  *node[T] // linked through left
	spares int
}

func newShape[T any](x *Index[T], keys []column, axes []axis) *shape[T] {
	s := &shape[T]{index: x, keys: keys, axes: axes}
	if len(keys) > 0 {
		s.key = keys[0]
	}
	if len(axes) > 0 && axes[0].kind != types.KindString {
		s.inline = 1
	}
	switch {
	case len(axes) > 0 || len(keys) > 1:
		s.layout, s.trees, s.wanted = treePerKey, newTable((*node[T]).storedHash), s.newNode()
	case len(keys) == 1:
		s.layout, s.lists = listPerKey, newTable((*Entry[T]).storedHash)
	}
	return s
}

func (s *shape[T]) refuseNaN(c column) error {
	event := s.index.event
	return value.Throw(value.ArithmeticException, "cannot match field %s of %s against NaN; use * to accept any value",
		event.Fields[c.field].Name, event.Name)
}

// findList returns the place of the list of entries that have a key.
func (s *shape[T]) findList(hash uint32, key value.Value) place[Entry[T]] {
	for step := 0; ; step++ {
		b := s.lists.bucketAt(hash, step)
		for set := b.candidates(hash); set != 0; set = set.rest() {
			if i := set.first(); s.key.sameKey(b.slots[i].key, key) {
				return place[Entry[T]]{b, i}
			}
		}
		if s.lists.endsAt(b, step) {
			return place[Entry[T]]{}
		}
	}
}

// findTree returns the place of the tree whose nodes have the same keys as n.
func (s *shape[T]) findTree(n *node[T]) place[node[T]] {
	for step := 0; ; step++ {
		b := s.trees.bucketAt(n.hash, step)
		for set := b.candidates(n.hash); set != 0; set = set.rest() {
			if i := set.first(); s.sameKeys(b.slots[i], n) {
				return place[node[T]]{b, i}
			}
		}
		if s.trees.endsAt(b, step) {
			return place[node[T]]{}
		}
	}
}

func (s *shape[T]) sameKeys(a, b *node[T]) bool {
	for i, c := range s.keys {
		if !c.sameKey(*a.keyAt(i), *b.keyAt(i)) {
			return false
		}
	}
	return true
}

func (s *shape[T]) matchTrees(event *value.Record, hits []*Entry[T]) []*Entry[T] {
	if s.want(event) {
		if at := s.findTree(s.wanted); at.found() {
			hits = s.collect(*at.slot(), hits)
		}
	}
	s.wanted.forget()
	return hits
}

// want copies the tested fields of an event to s.wanted. It reports false if one is NaN.
func (s *shape[T]) want(event *value.Record) bool {
	n := s.wanted
	var hash uint64
	for i, c := range s.keys {
		key, ok := c.read(event)
		if !ok {
			return false
		}
		*n.keyAt(i) = key
		hash = s.index.hasher.add(hash, key, c.kind)
	}
	n.hash = finish(hash)
	for i := range s.axes {
		in, ok := s.axes[i].extent(*event.Field(s.axes[i].field))
		if !ok {
			return false
		}
		if i < s.inline {
			n.low, n.high = in.low.word, in.high.word
		} else {
			n.more.spans[i-s.inline].own = in
		}
	}
	return true
}

// plant returns the node that stands for n's operands: n itself, unless there is one already.
func (s *shape[T]) plant(n *node[T]) *node[T] {
	n.update()
	at := s.findTree(n)
	if !at.found() {
		s.trees.insert(n.hash, n)
		return n
	}
	planted := n.insertInto(at.slot())
	if planted != n {
		s.recycle(n)
	}
	return planted
}

// uproot removes a node that has lost its last entry.
func (s *shape[T]) uproot(n *node[T]) {
	at := s.findTree(n)
	root := at.slot()
	if n.removeFrom(root); *root == nil {
		s.trees.remove(n.hash, at)
	}
	s.recycle(n)
}

func (s *shape[T]) newNode() *node[T] {
	if s.spare != nil {
		return s.takeSpare()
	}
	n := &node[T]{}
	if keys, spans := max(len(s.keys)-1, 0), len(s.axes)-s.inline; keys+spans > 0 {
		n.more = &overflow{make([]value.Value, keys), make([]span, spans)}
	}
	return n
}

func (s *shape[T]) takeSpare() *node[T] {
	n := s.spare
	s.spare, n.left = n.left, nil
	s.spares--
	return n
}

func (s *shape[T]) recycle(n *node[T]) {
	n.forget()
	n.left, n.right, s.spare = s.spare, nil, n
	s.spares++
	for s.spares > s.count+keptNodes {
		s.takeSpare()
	}
}
