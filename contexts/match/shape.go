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
	bandsPerKey // trees whose nodes have no overflow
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

	// The rest is for trees.
	trees  table[node[T]]
	keys   []column
	axes   []axis
	inline int      // 1 if nodes hold the first axis in their own words, which a string does not fit
	wanted *node[T] // scratch: the fields of the event being matched
	spare  *node[T] // linked through the left child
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
	case len(axes) == 1 && s.inline == 1 && len(keys) <= 1:
		s.layout, s.trees = bandsPerKey, newTable((*node[T]).storedHash)
	case len(axes) > 0 || len(keys) > 1:
		s.layout, s.trees = treePerKey, newTable((*node[T]).storedHash)
		s.wanted = s.newNode()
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

// findList returns the slot of the list of entries that have a key, or nil.
func (s *shape[T]) findList(hash uint32, key value.Value) **Entry[T] {
	for step := 0; ; step++ {
		b := s.lists.bucketAt(hash, step)
		for set := b.candidates(hash); set != 0; set = set.rest() {
			if i := set.first(); sameKey(b.slots[i].key, key, s.key.kind) {
				return &b.slots[i]
			}
		}
		if s.lists.endsAt(b, step) {
			return nil
		}
	}
}

// findTree returns the slot of the tree whose nodes have the same keys as n, or nil.
func (s *shape[T]) findTree(n *node[T]) **node[T] {
	for step := 0; ; step++ {
		b := s.trees.bucketAt(n.hash, step)
		for set := b.candidates(n.hash); set != 0; set = set.rest() {
			i := set.first()
			if root := b.slots[i]; sameKey(root.key, n.key, s.key.kind) && (n.more == nil || s.sameOtherKeys(root, n)) {
				return &b.slots[i]
			}
		}
		if s.trees.endsAt(b, step) {
			return nil
		}
	}
}

func (s *shape[T]) sameOtherKeys(a, b *node[T]) bool {
	for i, key := range a.more.keys {
		if !sameKey(key, b.more.keys[i], s.keys[i+1].kind) {
			return false
		}
	}
	return true
}

// setKey gives a node its keys, one at a time and in order, starting from a zero hash.
func (s *shape[T]) setKey(n *node[T], i int, v value.Value) {
	key, hash := s.index.hasher.digest(v, s.keys[i].kind)
	n.hash = chain(n.hash, hash)
	if i == 0 {
		n.key = key
	} else {
		n.more.keys[i-1] = key
	}
}

func (s *shape[T]) setInterval(n *node[T], i int, in interval) {
	if i < s.inline {
		n.low, n.high = in.low.word, in.high.word
	} else {
		n.more.spans[i-s.inline].own = in
	}
}

// matchBands is the short way for a shape with one numeric range and at most one key.
func (s *shape[T]) matchBands(event *value.Record, hits []*Entry[T]) []*Entry[T] {
	var key value.Value
	var hash uint32
	if len(s.keys) > 0 {
		key, hash = s.index.hasher.digest(*event.Field(s.key.field), s.key.kind)
	}
	root := s.trees.likely(hash)
	if root == nil || root.key != key {
		tree := s.findTree(&node[T]{key: key, hash: hash})
		if tree == nil {
			return hits
		}
		root = *tree
	}
	if word, ok := ordinal(*event.Field(s.axes[0].field), s.axes[0].kind); ok {
		return root.stab(word, hits)
	}
	return hits
}

func (s *shape[T]) matchTrees(event *value.Record, hits []*Entry[T]) []*Entry[T] {
	if s.want(event) {
		if tree := s.findTree(s.wanted); tree != nil {
			hits = s.collect(*tree, hits)
		}
	}
	s.wanted.forget()
	return hits
}

// want copies the tested fields of an event to s.wanted. It reports false if one with a range is NaN.
func (s *shape[T]) want(event *value.Record) bool {
	for i, c := range s.keys {
		s.setKey(s.wanted, i, *event.Field(c.field))
	}
	for i := range s.axes {
		in, ok := s.axes[i].extent(*event.Field(s.axes[i].field))
		if !ok {
			return false
		}
		s.setInterval(s.wanted, i, in)
	}
	return true
}

// plant returns the node that stands for n's operands: n itself, unless there is one already.
func (s *shape[T]) plant(n *node[T]) *node[T] {
	n.update()
	tree := s.findTree(n)
	if tree == nil {
		s.trees.insert(n.hash, n)
		return n
	}
	planted := n.insertInto(tree)
	if planted != n {
		s.recycle(n)
	}
	return planted
}

// uproot removes a node that has lost its last entry.
func (s *shape[T]) uproot(n *node[T]) {
	tree := s.findTree(n)
	if *tree == n && n.height == 1 {
		s.trees.remove(n.hash, n)
	} else {
		n.removeFrom(tree)
	}
	s.recycle(n)
}

func (s *shape[T]) newNode() *node[T] {
	if s.spare != nil {
		return s.takeSpare()
	}
	n := &node[T]{}
	if s.layout == treePerKey {
		n.more = &overflow{make([]value.Value, max(len(s.keys)-1, 0)), make([]span, len(s.axes)-s.inline)}
	}
	return n
}

func (s *shape[T]) takeSpare() *node[T] {
	n := s.spare
	s.spare, n.child[left] = n.child[left], nil
	s.spares--
	return n
}

func (s *shape[T]) recycle(n *node[T]) {
	n.forget()
	n.child, s.spare = [2]*node[T]{left: s.spare}, n
	s.spares++
	for s.spares > s.count+keptNodes {
		s.takeSpare()
	}
}
