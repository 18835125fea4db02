package match

import (
	"cmp"

	"github.com/weir-epl/weir/vm/value"
)

// The positions of a node's children.
const (
	left = iota
	right
)

// node is one distinct list of operands, with the entries that have it. The nodes that agree on every key
// form an AVL tree, sorted by their intervals, axis after axis. Each node knows how far its subtree extends
// on every axis, so where templates agree on the first axis, the next one narrows the search.
type node struct {
	child     [2]*node
	low, high uint64 // the interval on the inline axis; zero if there is none
	reach     uint64 // the greatest high in the subtree
	entries   *Entry
	hash      uint32
	height    int16
	key       value.Value // the first
	more      *overflow   // nil if the node itself holds all the operands
}

// overflow holds the keys after the first, and the axes that are not inline.
type overflow struct {
	keys  []value.Value
	spans []span
}

// span is a node's interval on one axis, and the least interval that covers its subtree's.
type span struct{ own, subtree interval }

func (n *node) storedHash() uint32 { return n.hash }

// forget readies the node for other operands, and drops the strings that it refers to.
func (n *node) forget() {
	n.key, n.hash = value.Value{}, 0
	if n.more != nil {
		clear(n.more.keys)
		clear(n.more.spans)
	}
}

func (n *node) compare(other *node) int {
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
func (n *node) insertInto(tree **node) *node {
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
func (n *node) removeFrom(tree **node) {
	switch root := *tree; {
	case root != n:
		n.removeFrom(root.side(n.compare(root)))
		*tree = root.balance()
	case n.child[left] == nil:
		*tree = n.child[right]
	case n.child[right] == nil:
		*tree = n.child[left]
	default:
		successor := n.child[right]
		for successor.child[left] != nil {
			successor = successor.child[left]
		}
		successor.removeFrom(&n.child[right])
		successor.child = n.child
		*tree = successor.balance()
	}
}

func (n *node) side(order int) **node {
	if order < 0 {
		return &n.child[left]
	}
	return &n.child[right]
}

func (n *node) levels() int16 {
	if n == nil {
		return 0
	}
	return n.height
}

func (n *node) tilt() int16 { return n.child[right].levels() - n.child[left].levels() }

// balance repairs a subtree after a change under one of n's children, and returns its root.
func (n *node) balance() *node {
	tilt := n.tilt()
	if -1 <= tilt && tilt <= 1 {
		n.update()
		return n
	}
	tall := right
	if tilt < 0 {
		tall = left
	}
	if n.child[tall].tilt()*tilt < 0 {
		n.child[tall] = n.child[tall].lift(1 - tall)
	}
	return n.lift(tall)
}

// lift rotates one of n's children into its place, and returns that child.
func (n *node) lift(side int) *node {
	root := n.child[side]
	n.child[side], root.child[1-side] = root.child[1-side], n
	n.update()
	root.update()
	return root
}

// update works out what n knows of its subtree from what its children know.
func (n *node) update() {
	n.height, n.reach = 1, n.high
	if n.more != nil {
		for i := range n.more.spans {
			n.more.spans[i].subtree = n.more.spans[i].own
		}
	}
	for _, child := range &n.child {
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
