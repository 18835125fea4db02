package stream

import (
	"math"

	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Node is a source, a query or a stream listener. A source or query is also the stream that it produces.
type Node struct {
	net              *Network
	rank             uint64 // its turn in an activation
	ended, scheduled bool
	lostInput        bool
	nextCarrying     *Node

	lends   bool // a consumer must copy an item to keep or change it
	lot     []value.Value
	readers []*reader

	template value.Value // of a source

	code   *bytecode.Consumer
	inputs []reader
	env    *environment
	query  *query
	count  *Count
	timer  timer.Timer[*Node]
	lane   timer.Lane[*Node]
	place  link[*Node] // among the network's consumers
}

// reader is a consumer's link to one of its inputs.
type reader struct {
	node   *Node
	stream *Node // nil once it has ended
	place  int   // among the stream's readers
	copies bool  // the items are lent, and the consumer cannot borrow them
	code   *bytecode.Input
}

func (r *reader) lot() []value.Value {
	if r.stream == nil {
		return nil
	}
	return r.stream.lot
}

// take returns an item in the form that the consumer may use.
func (r *reader) take(item value.Value) value.Value {
	if r.copies {
		return value.Clone(r.code.Type, item)
	}
	return item
}

// listenerRank puts listeners after all queries.
const listenerRank = 1 << 62

// handleMark is the number in every node's handle. No other listener's number comes near it.
const handleMark = math.MaxUint64

// Handle returns the stream or listener value for the node.
func (n *Node) Handle() value.Value { return value.Handle(n, handleMark) }

// NodeOf returns the live node behind a stream or listener value, or nil. ours is false for a value that no
// node ever made.
func NodeOf(handle value.Value) (n *Node, ours bool) {
	if _, mark := value.HandleParts[byte](handle); mark != handleMark {
		return nil, false
	}
	if n, _ = value.HandleParts[Node](handle); n.ended || n.net.closed {
		return nil, true
	}
	return n, true
}

func (net *Network) newNode() *Node {
	net.created++
	net.live++
	return &Node{net: net, rank: net.created}
}

// NewSource returns a stream that carries what is offered to it.
func (net *Network) NewSource(template value.Value) *Node {
	n := net.newNode()
	n.template, n.lends = template, true
	return n
}

// Consume starts a query or listener. If no input is live, it has ended already.
func (net *Network) Consume(code *bytecode.Consumer, args []value.Value, now float64) (*Node, error) {
	env := &environment{net.host, net.machine, make([]value.Value, code.Slots)}
	for i, t := range code.Args {
		env.slots[i] = args[i].Clean(value.ClassOf(t))
	}
	var q *query
	if code.Query != nil {
		q = newQuery(code, *env)
		if err := q.start(now); err != nil {
			return nil, err
		}
	}
	// Making a query can run code, so the node takes its rank and its inputs only now.
	n := net.attach(code, env, q)
	n.endIfExhausted()
	return n, nil
}

// attach makes the node of a query or listener, whose inputs are in its first slots.
func (net *Network) attach(code *bytecode.Consumer, env *environment, q *query) *Node {
	n := net.newNode()
	n.code, n.env, n.query, n.timer.Owner = code, env, q, n
	n.inputs = make([]reader, len(code.Inputs))
	for i := range n.inputs {
		r := &n.inputs[i]
		r.node, r.code = n, &code.Inputs[i]
		if r.stream, _ = NodeOf(env.slots[i]); r.stream != nil {
			r.place, r.copies = len(r.stream.readers), r.stream.lends && !r.code.Borrow
			r.stream.readers = append(r.stream.readers, r)
		}
		env.slots[i], n.lostInput = value.Value{}, n.lostInput || r.stream == nil
	}
	if q != nil {
		q.node = n
		input := n.inputs[0].stream
		n.lends = q.code.Builds != nil || q.code.Forwards && input != nil && input.lends
	} else {
		n.rank += listenerRank
		if code.Handle >= 0 {
			env.slots[code.Handle] = n.Handle()
		}
	}
	return n
}

// Quit ends the node, what only it was reading, and what has nothing else to read.
func (n *Node) Quit() {
	if n.ended {
		return
	}
	n.ended = true
	n.net.live--
	n.uncount()
	n.disarm()
	n.query, n.env = nil, nil // a node that is running keeps its own hold on them
	if n.code == nil {
		n.net.host.CloseSource(n.template)
	}
	for i := range n.inputs {
		if input := n.inputs[i].detach(); input != nil && len(input.readers) == 0 {
			input.Quit()
		}
	}
	for len(n.readers) > 0 {
		r := n.readers[len(n.readers)-1]
		r.detach()
		r.node.lostInput = true
		r.node.endIfExhausted()
	}
}

// detach cuts the link, and returns the stream that it led to, if any.
func (r *reader) detach() *Node {
	s := r.stream
	if s != nil {
		last := len(s.readers) - 1
		moved := s.readers[last]
		s.readers[r.place], moved.place = moved, r.place
		s.readers[last] = nil
		s.readers, r.stream = s.readers[:last], nil
	}
	return s
}

// endIfExhausted ends a consumer that can do nothing more because its inputs have ended.
func (n *Node) endIfExhausted() {
	goesOn := false
	for i := range n.inputs {
		if n.inputs[i].stream != nil {
			goesOn = true
			continue
		}
		if n.query == nil {
			continue
		}
		if w := &n.query.windows[i]; w.code.Within != nil {
			if w.size+len(w.waiting) == 0 {
				goesOn = false
				break
			}
			goesOn = goesOn || len(w.waiting) > 0 || n.query.removes
		}
	}
	if !goesOn {
		n.Quit()
	}
}

func (n *Node) disarm() {
	n.net.timers.Remove(&n.timer, &n.lane)
	n.net.retimed = true
}

// arm sets the timer for when a window next changes by itself.
func (n *Node) arm(windows []window) {
	due := windows[0].due
	if len(windows) > 1 {
		due = min(due, windows[1].due)
	}
	if !n.timer.Active() || n.timer.Time() != due {
		if n.disarm(); due <= math.MaxFloat64 {
			n.net.timers.Add(&n.timer, due, &n.lane)
		}
	}
}

func (n *Node) runQuery() error {
	q := n.query
	if err := q.run(); err != nil || n.ended {
		return err
	}
	if q.timed {
		n.arm(q.windows)
	}
	if n.lostInput {
		n.net.draining = append(n.net.draining, n)
	}
	if len(n.lot) > 0 {
		n.publish()
	}
	return nil
}

func (n *Node) runListener() error {
	env, code, r := n.env, n.code, &n.inputs[0]
	slot := &env.slots[r.code.Slot]
	if code.Lot != nil {
		lot := value.NewSequence(code.Lot)
		for _, item := range r.lot() {
			if err := lot.Append(r.take(item)); err != nil {
				return err
			}
		}
		*slot = lot.Value()
		_, err := env.compute(code.Body)
		*slot = value.Value{}
		return err
	}
	for _, item := range r.lot() {
		*slot = r.take(item)
		if _, err := env.compute(code.Body); err != nil || n.ended {
			return err
		}
	}
	return nil
}
