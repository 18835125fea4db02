// Package stream runs the stream queries of one monitor instance.
//
// A Network is a graph of Nodes: sources, queries and stream listeners. A node can only read streams that exist
// already, so the order of creation is topological. An activation runs the nodes that have input in that order,
// queries before listeners, and each of them once.
//
// A query is a pipeline that passes on differences, so its work for an item does not depend on its window's size:
//
//	window ─┐                          ┌─ select, or rstream
//	        ├─ join ─ where ─ project ─┤
//	window ─┘                          └─ group ─ accumulators ─ having ─ select
//
// A window does not keep its items. For each it keeps a row, in which the later stages leave what they will need
// to take the item out again: its group and its aggregates' arguments, or its place in the join.
//
// All state is data, and every live node can be reached from a source or from the network's timers. Between
// activations the items in environments and in spent buffers are stale. Nothing here is safe for concurrent use.
package stream

import (
	"math"

	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Host is the monitor instance that a network belongs to. After an error from it, the instance must end.
type Host interface {
	// Run runs a function whose Inputs on the machine have been filled in.
	Run(fn *bytecode.Func) (value.Value, error)
	// Poll answers an interrupt during long work that runs no code.
	Poll() error
	// CloseSource stops the events of a source, given the handle that it was made with.
	CloseSource(template value.Value)
}

// Network is the streams of one monitor instance.
type Network struct {
	host    Host
	machine *vm.Machine
	now     float64
	created uint64
	live    int
	closed  bool
	retimed bool
	timers  timer.Queue[*Node]

	consumers list[*Node] // the live queries and listeners that are counted

	// The state of an activation.
	running  *Node
	soonest  *Node   // the pending node of least rank, unless it is in the heap
	pending  []*Node // a heap, by rank
	carrying *Node   // a list of the streams that have a lot
	draining []*Node // the queries that ran with an input that has ended
}

// NewNetwork returns an empty network.
func NewNetwork(host Host, machine *vm.Machine) *Network {
	return &Network{host: host, machine: machine}
}

// Live reports whether the network has any stream or listener, and so keeps its instance alive.
func (net *Network) Live() bool { return net.live > 0 && !net.closed }

// Close ends everything at once, even in the middle of an activation. The host closes the sources itself.
func (net *Network) Close() {
	net.closed = true
	for net.consumers.first != nil {
		net.consumers.first.item.uncount()
	}
}

// Due returns when the network needs an activation for the sake of time, or infinity.
func (net *Network) Due() float64 {
	if t := net.timers.First(); t != nil && !net.closed {
		return t.Time()
	}
	return math.Inf(1)
}

// TakeRetimed reports whether Due may have changed since the last call.
func (net *Network) TakeRetimed() (retimed bool) {
	retimed, net.retimed = net.retimed, false
	return retimed
}

// Running returns the query or listener that an activation has reached, or that it failed in; otherwise nil.
func (net *Network) Running() *bytecode.Consumer {
	if net.running == nil {
		return nil
	}
	return net.running.code
}

// Offer puts an event on a source, for the next activation. It is borrowed until that has finished.
func (n *Node) Offer(event *value.Record) {
	n.lot = append(n.lot, event.Value())
	n.publish()
}

// Wake adds the queries that are due by now to the next activation.
func (net *Network) Wake(now float64) {
	for t := net.timers.First(); t != nil && t.Time() <= now; t = net.timers.First() {
		t.Owner.disarm()
		net.schedule(t.Owner)
	}
}

// Activate passes what was offered or woken through the network.
func (net *Network) Activate(now float64) error {
	net.now = now
	for !net.closed {
		n := net.soonest
		if n != nil {
			net.soonest = nil
		} else if len(net.pending) > 0 {
			n = net.pop()
		} else {
			break
		}
		net.running, n.scheduled = n, false
		if n.count != nil {
			n.count.Fired++
		}
		var err error
		switch {
		case n.ended:
		case n.query != nil:
			if err = n.runQuery(); err == nil && net.machine.InterruptRaised() {
				err = net.host.Poll() // or the next node would be charged for this one's time
			}
		default:
			err = n.runListener()
		}
		if err != nil {
			return err
		}
	}
	net.running = nil
	for n := net.carrying; n != nil; n, n.nextCarrying = n.nextCarrying, nil {
		empty(&n.lot)
	}
	net.carrying = nil
	if len(net.draining) > 0 {
		for _, n := range net.draining {
			n.endIfExhausted()
		}
		empty(&net.draining)
	}
	return nil
}

// publish hands a stream's lot to its consumers.
func (n *Node) publish() {
	net := n.net
	net.carrying, n.nextCarrying = n, net.carrying
	for _, reader := range n.readers {
		net.schedule(reader.node)
	}
}

// schedule keeps a chain of nodes, in which only one is pending at a time, out of the heap.
func (net *Network) schedule(n *Node) {
	if net.soonest == nil && len(net.pending) == 0 {
		net.soonest, n.scheduled = n, true
	} else {
		net.enqueue(n)
	}
}

func (net *Network) enqueue(n *Node) {
	if n.scheduled {
		return
	}
	if n.scheduled = true; net.soonest != nil && n.rank < net.soonest.rank {
		n, net.soonest = net.soonest, n
	}
	net.pending = append(net.pending, n)
	heap := net.pending
	for i := len(heap) - 1; i > 0 && heap[(i-1)/2].rank > n.rank; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], n
	}
}

// pop takes the node of least rank from the heap.
func (net *Network) pop() *Node {
	heap, last := net.pending, len(net.pending)-1
	first, moved := heap[0], heap[last]
	heap[last] = nil
	net.pending = net.pending[:last]
	for i := 0; i < last; {
		child := 2*i + 1
		if child+1 < last && heap[child+1].rank < heap[child].rank {
			child++
		}
		if child >= last || moved.rank < heap[child].rank {
			heap[i] = moved
			break
		}
		heap[i], i = heap[child], child
	}
	return first
}
