package stream

import (
	"math/rand/v2"

	"github.com/weir-epl/weir/vm/value"
)

// tree is a sorted multiset that finds a value by its position. It is a treap, whose random shape affects
// no result.
type tree struct {
	root  *branch
	spare *pool[branch]
}

type branch struct {
	key      uint64
	children [2]*branch // with lesser and greater keys
	total    int        // copies here and below
	copies   int
	priority uint32 // no less than the children's
	value    value.Value
}

func (b *branch) size() int {
	if b == nil {
		return 0
	}
	return b.total
}

func (t *tree) size() int { return t.root.size() }

// at returns the branch of value i, which must exist.
func (t *tree) at(i int) *branch {
	for b := t.root; ; {
		switch before := b.children[0].size(); {
		case i < before:
			b = b.children[0]
		case i < before+b.copies:
			return b
		default:
			i, b = i-before-b.copies, b.children[1]
		}
	}
}

func (t *tree) insert(key uint64, v value.Value) { t.insertUnder(&t.root, key, v) }

func (t *tree) insertUnder(place **branch, key uint64, v value.Value) {
	b := *place
	if b == nil {
		b = t.spare.get()
		b.key, b.value, b.priority = key, v, rand.Uint32() //nolint:gosec // it only balances the tree
		*place = b
	}
	if b.total++; b.key == key {
		b.copies++
		return
	}
	side := count(key > b.key)
	if t.insertUnder(&b.children[side], key, v); b.children[side].priority > b.priority {
		rotate(place, side)
	}
}

// rotate lifts a child above its parent.
func rotate(place **branch, side int) {
	parent := *place
	child := parent.children[side]
	parent.children[side], child.children[1-side], *place = child.children[1-side], parent, child
	child.total = parent.total
	parent.total = parent.copies + parent.children[0].size() + parent.children[1].size()
}

// delete takes out one copy of a key, which must be there.
func (t *tree) delete(key uint64) {
	place := &t.root
	for (*place).total--; (*place).key != key; (*place).total-- {
		place = &(*place).children[count(key > (*place).key)]
	}
	b := *place
	if b.copies--; b.copies > 0 {
		return
	}
	for b.children[0] != nil && b.children[1] != nil {
		side := count(b.children[1].priority > b.children[0].priority)
		rotate(place, side)
		place = &(*place).children[1-side]
	}
	*place = b.children[count(b.children[0] == nil)]
	t.spare.put(b)
}
