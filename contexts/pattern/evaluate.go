package pattern

import (
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
)

// status is where one node of one attempt stands.
type status = byte

const (
	off     status = iota // not reached yet, or no longer of interest
	waiting               // active, with its template in the index or its timer running
	started               // waiting, since this step
	forked                // an all that is waiting, but whose restart after a failure is another attempt's job
	passed                // a leaf that has matched, or an operator that no longer needs its timer or first operand
	dead                  // can never be true
)

// truth is a node's value. One that is not final can change: "not X" holds until X does.
type truth struct{ holds, final bool }

var (
	never = truth{false, true}
	ever  = truth{true, true}
)

// evaluation works out what one attempt becomes. It is written for clarity, as its results are cached.
type evaluation struct {
	nodes   []bytecode.Node
	status  []status
	forks   [][]status // attempts that split off, and have yet to be evaluated
	endless bool       // an all met an operand that is true from the start
}

// first returns the first node of n's subtree, which is the nodes from there to n.
func first(nodes []bytecode.Node, n int) int {
	for nodes[n].X >= 0 {
		n = nodes[n].X
	}
	return n
}

func (e *evaluation) subtree(n int) []status { return e.status[first(e.nodes, n) : n+1] }

func (e *evaluation) activate(n int) {
	node := &e.nodes[n]
	e.status[n] = started
	if node.X >= 0 {
		e.activate(node.X)
	}
	if node.Y >= 0 && node.Op != ir.FollowedBy {
		e.activate(node.Y)
	}
}

func (e *evaluation) restart(n int) {
	clear(e.subtree(n))
	e.activate(n)
}

func (e *evaluation) kill(n int) truth {
	clear(e.subtree(n))
	e.status[n] = dead
	return never
}

// settle makes a true node final: it keeps its matches and stops waiting for others.
func (e *evaluation) settle(n int) {
	statuses := e.subtree(n)
	for i, s := range statuses {
		if s != passed {
			statuses[i] = off
		}
	}
	e.status[n] = passed
}

// fork splits off an attempt that carries on the search at node n, after change has prepared it. The
// alternatives above n go with it, or they would trigger twice.
func (e *evaluation) fork(n int, change func(other *evaluation)) {
	other := evaluation{nodes: e.nodes, status: slices.Clone(e.status)}
	change(&other)
	e.forks, e.endless = append(e.forks, other.status), e.endless || other.endless
	for ; e.nodes[n].Parent >= 0; n = e.nodes[n].Parent {
		switch p := e.nodes[n].Parent; e.nodes[p].Op {
		case ir.Or, ir.Xor:
			e.kill(e.nodes[p].X + e.nodes[p].Y - n)
		case ir.All:
			e.status[p] = forked
		}
	}
}

func (e *evaluation) value(n int) truth {
	if e.status[n] == dead {
		return never
	}
	t := e.operator(n)
	if t == never {
		e.kill(n)
	}
	return t
}

func (e *evaluation) operator(n int) truth {
	node, done := &e.nodes[n], e.status[n] == passed
	switch node.Op {
	case ir.Within:
		t := e.value(node.X)
		if t.holds {
			e.status[n] = passed
		}
		return t
	case ir.Not:
		t := e.value(node.X)
		return truth{!t.holds, t.holds || t.final}
	case ir.All:
		if !done {
			return e.all(n)
		}
	case ir.FollowedBy:
		if !done {
			if t := e.value(node.X); !t.holds {
				return t
			}
			e.settle(node.X)
			e.status[n] = passed
			e.activate(node.Y)
		}
		return e.value(node.Y)
	case ir.And:
		x := e.value(node.X)
		if x == never {
			return never
		}
		y := e.value(node.Y)
		return truth{x.holds && y.holds, y == never || x.final && y.final}
	case ir.Or, ir.Xor:
		if !done {
			return e.alternatives(n)
		}
	}
	return truth{done, done}
}

func (e *evaluation) all(n int) truth {
	x := e.nodes[n].X
	t := e.value(x)
	switch {
	case t == never && e.status[n] != forked:
		return e.again(n)
	case !t.holds:
		return t
	case !negated(e.nodes, n):
		e.fork(n, func(other *evaluation) { other.again(n) })
	}
	e.settle(n)
	return ever
}

// again starts a fresh copy of an all's operand.
func (e *evaluation) again(n int) truth {
	x := e.nodes[n].X
	e.status[n] = waiting
	e.restart(x)
	t := e.value(x)
	if t.holds {
		e.endless = true
	}
	if t.holds || t.final {
		return e.kill(n)
	}
	return t
}

// negated reports whether n is under a not.
func negated(nodes []bytecode.Node, n int) bool {
	for ; n >= 0; n = nodes[n].Parent {
		if nodes[n].Op == ir.Not {
			return true
		}
	}
	return false
}

func (e *evaluation) alternatives(n int) truth {
	node := &e.nodes[n]
	x := e.value(node.X)
	y := e.value(node.Y)
	if e.status[node.X] == dead { // a fork on the right took the left with it
		x = never
	}
	t := truth{x.holds != y.holds, x.final && y.final}
	if node.Op == ir.Or {
		t = truth{x.holds || y.holds, t.final || x == ever || y == ever}
	}
	if !t.holds {
		return t
	}
	if x.holds != y.holds {
		winner, loser := node.X, node.Y
		if y.holds {
			winner, loser = loser, winner
		}
		if e.repeats(loser) && !negated(e.nodes, n) {
			e.fork(n, func(other *evaluation) { other.kill(winner) })
			t.final = true
		}
		if t.final {
			e.kill(loser)
		}
	}
	if t.final {
		e.settle(n)
	}
	return t
}

// repeats reports whether an all under n is still searching.
func (e *evaluation) repeats(n int) bool {
	for i := first(e.nodes, n); i <= n; i++ {
		if e.nodes[i].Op == ir.All && (e.status[i] == waiting || e.status[i] == started || e.status[i] == forked) {
			return true
		}
	}
	return false
}
