package pattern

import (
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
)

// HasLateOperand reports whether a node has an operand that is worked out when it becomes active.
func HasLateOperand(n *bytecode.Node) bool {
	return slices.ContainsFunc(n.Operands, func(o bytecode.Operand) bool { return o.Late != nil })
}

// StartsLater reports whether leaf n can be started after the on statement has run, and so needs its operands saved.
func StartsLater(nodes []bytecode.Node, n int) bool {
	if p := nodes[n].Parent; nodes[n].Op == ir.Match && p >= 0 && nodes[p].Op == ir.All && !HasLateOperand(&nodes[n]) {
		n = p // this all keeps its template in the index
	}
	for ; nodes[n].Parent >= 0; n = nodes[n].Parent {
		if p := &nodes[nodes[n].Parent]; p.Op == ir.All || p.Op == ir.FollowedBy && p.Y == n {
			return true
		}
	}
	return false
}

// Outlasts reports whether an attempt can go on waiting after template n has matched, and so must keep its event.
func Outlasts(nodes []bytecode.Node, n int) bool {
	for ; nodes[n].Parent >= 0; n = nodes[n].Parent {
		switch p := &nodes[nodes[n].Parent]; p.Op {
		case ir.FollowedBy:
			if p.X == n {
				return true
			}
		case ir.And:
			if nodes[p.X+p.Y-n].Op != ir.Not {
				return true
			}
		case ir.Xor:
			return true
		}
	}
	return false
}
