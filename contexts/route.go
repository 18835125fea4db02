package contexts

import (
	"slices"
	"strconv"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// MaxRouted is how many routed events can wait in one context.
const MaxRouted = 10_000_000

// work is an entry of the route queue. What one entry's listeners route goes ahead of all older entries, so the
// queue is a stack: new entries are appended in order, and reversed before the next is taken.
type work struct {
	kind workKind
	item any
}

type workKind uint8

const (
	routedEvent    workKind = iota // a *value.Record
	completedEvent                 // one whose consequences have all been handled
	spawned                        // a *Spawn
	readyListener                  // a hit on a listener that was true when it was made
)

// Send implements route, send, emit and enqueue.
func (c *Context) Send(s *bytecode.Sender, event *value.Record, to value.Value) error {
	if n := c.count(s); n.detailed {
		n.note(event)
	}
	if c.tracing {
		c.traceSend(s, textOf(event), to)
	}
	if s.Verb != ir.Route {
		return c.Deliver(s, event, to)
	}
	if err := c.roomToRoute(); err != nil {
		return err
	}
	event.Stamp(c.now, false)
	c.counts.Routed++
	c.routed = append(c.routed, work{routedEvent, event})
	return nil
}

// EmitText implements emit for a string.
func (c *Context) EmitText(s *bytecode.Sender, text string, to value.Value) error {
	if n := c.count(s); n.byType != nil {
		n.byType[types.String]++
	}
	if c.tracing {
		c.traceSend(s, strconv.Quote(text), to)
	}
	return c.DeliverText(to.Str(), text)
}

var errRouteQueueFull = value.Throw(value.MemoryAllocationException,
	"more than 10,000,000 routed events are waiting in this context")

func (c *Context) roomToRoute() error {
	if len(c.routed) >= MaxRouted {
		return errRouteQueueFull
	}
	return nil
}

// Process handles an event from the input queue. It only borrows the event, but sets its time.
func (c *Context) Process(event *value.Record, external bool) {
	c.poll()
	event.Stamp(c.now, external)
	state := c.events.get(event.Type().Serial)
	if state == nil {
		state = c.newEventState(event.Type())
	}
	c.dispatch(state, event)
	if len(c.routed) > 0 {
		c.drain()
	}
	if state.completes {
		c.trigger(state, event, ast.Completed)
		c.drain()
	}
}

// drain handles the route queue until it is empty.
func (c *Context) drain() {
	newest := 0 // the entries from here on are still in the order routed
	for len(c.routed) > 0 && !c.stopped {
		if len(c.routed) > newest+1 {
			slices.Reverse(c.routed[newest:])
		}
		newest = len(c.routed) - 1
		w := c.routed[newest]
		c.routed[newest].item = nil
		c.routed = c.routed[:newest]

		switch item := w.item.(type) {
		case *value.Record:
			state := c.events.get(item.Type().Serial)
			if state == nil {
				state = c.newEventState(item.Type())
			}
			switch {
			case w.kind == completedEvent:
				c.trigger(state, item, ast.Completed)
			case state.completes:
				c.routed = append(c.routed, work{completedEvent, item})
				newest++
				c.dispatch(state, item)
				continue
			default:
				c.dispatch(state, item)
			}
			c.machine.Events.Put(item)
		case *Spawn:
			c.start(item)
		case hit:
			if item.valid() {
				c.advance(item.attempt, item.attempt.state.Ready, nil)
			}
		}
	}
	if cap(c.routed) > 1<<16 || c.stopped {
		c.routed = nil
	}
}
