package match

import (
	"cmp"

	"github.com/weir-epl/weir/vm/value"
)

// node is one distinct list of operands, with the entries that have it. The nodes that agree on every key
// form an AVL tree, sorted by their intervals, axis after axis. Each node knows how far its subtree extends
// on every axis, so where templates agree on the first axis, the next one narrows the search.
type node[T any] struct {
	left, right *node[T]
	low, high   uint64 // the interval on the inline axis; zero if there is none
	reach       uint64 // the greatest high in the subtree
	entries     *Entry[T]
	more        *overflow // nil if the node itself holds all the operands
	hash        uint32
	height      int32
	key         value.Value // the first
}

// overflow holds the keys after the first, and the axes that are not inline.
type overflow struct {
	keys  []value.Value
	spans []span
}

// span is a node's interval on one axis, and the least interval that covers its subtree's.
type span struct{ own, subtree interval }

func (n *node[T]) storedHash() uint32 { return n.hash }

func (n *node[T]) keyAt(i int) *value.Value {
	if i == 0 {
		return &n.key
	}
	return &n.more.keys[i-1]
}

// forget drops the strings that the node refers to.
func (n *node[T]) forget() {
	n.key = value.Value{}
	if n.more != nil {
		clear(n.more.keys)
		clear(n.more.spans)
	}
}

// collect appends the entries of the nodes under n that meet s.wanted.
func (s *shape[T]) collect(n *node[T], hits []*Entry[T]) []*Entry[T] {
	low, high := s.wanted.low, s.wanted.high
	for n != nil && n.reach >= low {
		if n.low > high {
			n = n.left
			continue
		}
		passes := n.high >= low
		if n.more != nil {
			own, subtree := s.meets(n.more.spans)
			if !subtree {
				break
			}
			passes = passes && own
		}
		if n.left != nil && n.left.reach >= low {
			hits = s.collect(n.left, hits)
		}
		if passes {
			hits = n.entries.appendTo(hits)
		}
		n = n.right
	}
	return hits
}

// meets reports whether s.wanted meets a node's spans, and whether it may meet any in the node's subtree.
func (s *shape[T]) meets(spans []span) (own, subtree bool) {
	own = true
	for i := range spans {
		a, wanted := &s.axes[s.inline+i], &s.wanted.more.spans[i].own
		if !a.meets(&spans[i].subtree, wanted) {
			return false, false
		}
		own = own && a.meets(&spans[i].own, wanted)
	}
	return own, true
}

func (n *node[T]) compare(other *node[T]) int {
	if n.low != other.low {
		return cmp.Compare(n.low, other.low)
	}
	if n.high != other.high || n.more == nil {
		return cmp.Compare(n.high, other.high)
	}
	for i := range n.more.spans {
		a, b := &n.more.spans[i].own, &other.more.spans[i].own
		if order := cmp.Or(a.low.compare(b.low), a.high.compare(b.high)); order != 0 {
			return order
		}
	}
	return 0
}

// insertInto adds the leaf n to a tree and returns it, or returns the equal node that is there already.
func (n *node[T]) insertInto(tree **node[T]) *node[T] {
	root := *tree
	if root == nil {
		*tree = n
		return n
	}
	order := n.compare(root)
	if order == 0 {
		return root
	}
	planted := n.insertInto(root.side(order))
	if planted == n {
		*tree = root.balance()
	}
	return planted
}

// removeFrom takes n out of the tree that holds it.
func (n *node[T]) removeFrom(tree **node[T]) {
	switch root := *tree; {
	case root != n:
		n.removeFrom(root.side(n.compare(root)))
		*tree = root.balance()
	case n.left == nil:
		*tree = n.right
	case n.right == nil:
		*tree = n.left
	default:
		successor := n.right
		for successor.left != nil {
			successor = successor.left
		}
		successor.removeFrom(&n.right)
		successor.left, successor.right = n.left, n.right
		*tree = successor.balance()
	}
}

func (n *node[T]) side(order int) **node[T] {
	if order < 0 {
		return &n.left
	}
	return &n.right
}

func (n *node[T]) levels() int32 {
	if n == nil {
		return 0
	}
	return n.height
}

func (n *node[T]) tilt() int32 { return n.right.levels() - n.left.levels() }

// balance repairs a subtree after a change under one of n's children, and returns its root.
func (n *node[T]) balance() *node[T] {
	switch tilt := n.tilt(); {
	case tilt > 1:
		if n.right.tilt() < 0 {
			n.right = n.right.rotateRight()
		}
		return n.rotateLeft()
	case tilt < -1:
		if n.left.tilt() > 0 {
			n.left = n.left.rotateLeft()
		}
		return n.rotateRight()
	}
	n.update()
	return n
}

func (n *node[T]) rotateLeft() *node[T] {
	root := n.right
	n.right, root.left = root.left, n
	n.update()
	root.update()
	return root
}

func (n *node[T]) rotateRight() *node[T] {
	root := n.left
	n.left, root.right = root.right, n
	n.update()
	root.update()
	return root
}

// update works out what n knows of its subtree from what its children know.
func (n *node[T]) update() {
	n.height, n.reach = 1, n.high
	if n.more != nil {
		for i := range n.more.spans {
			n.more.spans[i].subtree = n.more.spans[i].own
		}
	}
	for _, child := range [...]*node[T]{n.left, n.right} {
		if child == nil {
			continue
		}
		n.height, n.reach = max(n.height, child.height+1), max(n.reach, child.reach)
		if n.more != nil {
			n.more.cover(child.more)
		}
	}
}

func (o *overflow) cover(child *overflow) {
	for i := range o.spans {
		whole, part := &o.spans[i].subtree, &child.spans[i].subtree
		if part.low.compare(whole.low) < 0 {
			whole.low = part.low
		}
		if part.high.compare(whole.high) > 0 {
			whole.high = part.high
		}
	}
}
