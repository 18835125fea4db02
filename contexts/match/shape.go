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
type shape struct {
	layout   layout
	key      column       // the first of keys
	all      *Entry       // for oneList
	lists    table[Entry] // for listPerKey
	index    *Index
	count    int
	position int // in index.occupied

	// The rest is for trees.
	trees  table[node]
	keys   []column
	axes   []axis
	inline int   // 1 if nodes hold the first axis in their own words, which a string does not fit
	wanted *node // scratch: the fields of the event being matched
	spare  *node // linked through the left child
	spares int
}

func newShape(x *Index, keys []column, axes []axis) *shape {
	s := &shape{index: x, keys: keys, axes: axes}
	if len(keys) > 0 {
		s.key = keys[0]
	}
	if len(axes) > 0 && axes[0].kind != types.KindString {
		s.inline = 1
	}
	switch {
	case len(axes) == 1 && s.inline == 1 && len(keys) <= 1:
		s.layout, s.trees = bandsPerKey, newTable((*node).storedHash)
	case len(axes) > 0 || len(keys) > 1:
		s.layout, s.trees = treePerKey, newTable((*node).storedHash)
		s.wanted = s.newNode()
	case len(keys) == 1:
		s.layout, s.lists = listPerKey, newTable((*Entry).storedHash)
	}
	return s
}

func (s *shape) refuseNaN(c column) error {
	event := s.index.event
	return value.Throw(value.ArithmeticException, "cannot match field %s of %s against NaN; use * to accept any value",
		event.Fields[c.field].Name, event.Name)
}

// findList returns the slot of the list of entries that have a key, or nil.
func (s *shape) findList(hash uint32, key value.Value) **Entry {
	for step := 0; ; step++ {
		b := s.lists.bucketAt(hash, step)
		for set := b.candidates(hash); set != 0; set = set.rest() {
			if i := set.first(); b.slots[i].hash == hash && sameKey(b.slots[i].key, key, s.key.kind) {
				return &b.slots[i]
			}
		}
		if s.lists.endsAt(b, step) {
			return nil
		}
	}
}

// findTree returns the slot of the tree whose nodes have the same keys as n, or nil.
func (s *shape) findTree(n *node) **node {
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

func (s *shape) sameOtherKeys(a, b *node) bool {
	for i, key := range a.more.keys {
		if !sameKey(key, b.more.keys[i], s.keys[i+1].kind) {
			return false
		}
	}
	return true
}

// setKey gives a node its keys, one at a time and in order, starting from a zero hash.
func (s *shape) setKey(n *node, i int, v value.Value) {
	key, hash := s.index.hasher.digest(v, s.keys[i].kind)
	n.hash = chain(n.hash, hash)
	if i == 0 {
		n.key = key
	} else {
		n.more.keys[i-1] = key
	}
}

func (s *shape) setInterval(n *node, i int, in interval) {
	if i < s.inline {
		n.low, n.high = in.low.word, in.high.word
	} else {
		n.more.spans[i-s.inline].own = in
	}
}

// matchBands is the short way for a shape with one numeric range and at most one key.
func (s *shape) matchBands(event *value.Record, hits []*Entry) []*Entry {
	var key value.Value
	var hash uint32
	if len(s.keys) > 0 {
		key, hash = s.index.hasher.digest(*event.Field(s.key.field), s.key.kind)
	}
	root := s.trees.likely(hash)
	if root == nil || root.key != key {
		tree := s.findTree(&node{key: key, hash: hash})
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

func (s *shape) matchTrees(event *value.Record, hits []*Entry) []*Entry {
	if s.want(event) {
		if tree := s.findTree(s.wanted); tree != nil {
			hits = s.collect(*tree, hits)
		}
	}
	s.wanted.forget()
	return hits
}

// want copies the tested fields of an event to s.wanted. It reports false if one with a range is NaN.
func (s *shape) want(event *value.Record) bool {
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
func (s *shape) plant(n *node) *node {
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
func (s *shape) uproot(n *node) {
	tree := s.findTree(n)
	if *tree == n && n.height == 1 {
		s.trees.remove(n.hash, n)
	} else {
		n.removeFrom(tree)
	}
	s.recycle(n)
}

func (s *shape) newNode() *node {
	if s.spare != nil {
		return s.takeSpare()
	}
	n := &node{}
	if s.layout == treePerKey {
		n.more = &overflow{make([]value.Value, max(len(s.keys)-1, 0)), make([]span, len(s.axes)-s.inline)}
	}
	return n
}

func (s *shape) takeSpare() *node {
	n := s.spare
	s.spare, n.child[left] = n.child[left], nil
	s.spares--
	return n
}

func (s *shape) recycle(n *node) {
	n.forget()
	n.child, s.spare = [2]*node{left: s.spare}, n
	s.spares++
	for s.spares > s.count+keptNodes {
		s.takeSpare()
	}
}
