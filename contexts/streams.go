package contexts

import (
	"math"

	"github.com/weir-epl/weir/contexts/stream"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// streams ties an instance's stream network to the context. Each source is a listener whose matches go to the
// network, and one timer stands for all its time windows.
type streams struct {
	*stream.Network
	context  *Context
	instance *Instance
	clock    attempt // it only holds the timer, and leads from that to the instance
	lane     timer.Lane[unowned]
}

func (c *Context) streamsOf(in *Instance) *streams {
	if in.streams == nil {
		s := &streams{context: c, instance: in}
		s.Network, s.clock.owner, s.clock.timer.Tag = stream.NewNetwork(s, c.machine), in, ofStream
		in.streams = s
	}
	return in.streams
}

// idle reports whether the instance has nothing left to wait for.
func (in *Instance) idle() bool {
	return in.attempts == nil && (in.streams == nil || !in.streams.Live())
}

// openSource turns a new listener into a source, and returns its stream.
func (c *Context) openSource(a *attempt, handle value.Value) value.Value {
	node := c.streamsOf(a.owner).NewSource(handle)
	a.entry.Tag, a.needExtra().source = ofStream, node
	return node.Handle()
}

// Consume starts a stream query or a stream listener.
func (c *Context) Consume(code *bytecode.Consumer, args []value.Value) (value.Value, error) {
	if c.running.phase != living {
		return value.Value{}, nil
	}
	network, err := c.networkFor(code, args)
	if err != nil {
		return value.Value{}, err
	}
	node, err := network.Consume(code, args, c.now)
	if err != nil {
		return value.Value{}, err
	}
	c.countConsumer(code, node)
	return node.Handle(), nil
}

// Streaming returns the query or stream listener that the context is working on, and its instance; otherwise
// nils. Unless Activity has a running instance, the time is going to windows, joins and built-in aggregates.
func (c *Context) Streaming() (*Instance, *bytecode.Site) {
	if s := c.streaming; s != nil && s.Running() != nil {
		return s.instance, &s.Running().Site
	}
	return nil, nil
}

// offer gives an event to a source, and returns the network to activate.
func (c *Context) offer(a *attempt, event *value.Record) *streams {
	s := a.state.Owner
	if s.Fired++; c.tracing {
		c.tracef(a.owner, &s.Listener.Site, "%s enters the stream", textOf(event))
	}
	a.extra.source.Offer(event)
	return a.owner.streams
}

// offerAll gives an event to every source that it matched, so that each instance has one activation for it. The
// activation comes at the turn of the instance's first source.
func (c *Context) offerAll(hits []hit, event *value.Record) []*streams {
	offered := c.offered[:0]
	for _, h := range hits {
		if h.node == ofStream {
			offered = append(offered, c.offer(h.attempt, event))
		}
	}
	c.offered = offered
	return offered
}

func isSource(e *entry) bool { return e.Tag == ofStream }

// wake runs the activation that a network's timer stands for.
func (s *streams) wake() {
	s.context.timers.Remove(&s.clock.timer, &s.lane)
	s.Wake(s.context.now)
	s.activate()
}

func (s *streams) activate() {
	c, in := s.context, s.instance
	c.poll() // or the network would be charged for the matching
	c.streaming = s
	err := s.Activate(c.now)
	c.streaming = nil
	if err != nil {
		c.fail(in, &s.Running().Site, err)
		return
	}
	if s.TakeRetimed() {
		s.setTimer()
	}
	if in.attempts == nil {
		c.conclude(in, nil)
	}
}

func (s *streams) setTimer() {
	due, timers := s.Due(), &s.context.timers
	if s.clock.timer.Active() {
		if s.clock.timer.Time() == due {
			return
		}
		timers.Remove(&s.clock.timer, &s.lane)
	}
	if due <= math.MaxFloat64 {
		timers.Add(&s.clock.timer, due, &s.lane)
	}
}

// close ends the network with its instance.
func (s *streams) close() {
	s.Close()
	s.setTimer()
	for a := s.instance.attempts; a != nil; a = a.next {
		if a.extra != nil {
			a.extra.source = nil
		}
	}
}

// CloseSource implements stream.Host.
func (s *streams) CloseSource(template value.Value) {
	if s.context.Alive(types.KindListener, template) {
		a, _ := value.HandleParts[attempt](template)
		a.extra.source = nil
		s.context.quit(a)
	}
}

// Poll implements stream.Host.
func (s *streams) Poll() error {
	switch s.context.poll(); {
	case s.context.stopped:
		return ErrStopped
	case s.instance.phase != living:
		return errKilled
	}
	return nil
}

// Run implements stream.Host. It polls first, or the code would be charged for the network's time.
func (s *streams) Run(fn *bytecode.Func) (value.Value, error) {
	c := s.context
	if c.machine.Interrupting() || c.stopped || s.instance.phase != living {
		if err := s.Poll(); err != nil {
			return value.Value{}, err
		}
	}
	outer := c.running
	c.running = s.instance
	result, err := c.machine.Run(fn, s.instance.globals, c.now)
	c.running = outer
	return result, err
}
