package contexts

import (
	"maps"

	"github.com/weir-epl/weir/contexts/stream"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// Tally is what one statement has done for one monitor. One of Listener, Consumer and Sender is set.
type Tally struct {
	Monitor  *Monitor
	Site     *bytecode.Site
	Listener *bytecode.Listener
	Consumer *bytecode.Consumer
	Sender   *bytecode.Sender

	Alive, Forks          int
	Created, Fired, Total int64
	ByType                map[*types.Type]int64 // only for a statement that sends an any
}

type consumerCount struct {
	stream.Count
	code    *bytecode.Consumer
	monitor *Monitor
}

// keyOf returns the key of a running statement's counts. A statement in an event's action has counts for each
// monitor that runs it; any other is found by its serial number alone.
func (c *Context) keyOf(s *bytecode.Site) uint64 {
	monitor := c.running.Monitor.Code.Type
	if s.In.Owner == monitor {
		return s.Serial
	}
	const spread = 40503 // keeps the keys of one statement out of neighbouring slots
	return (monitor.Serial+1)<<32 | uint64(uint32(s.Serial+monitor.Serial*spread))
}

func (c *Context) countConsumer(code *bytecode.Consumer, node *stream.Node) {
	key := c.keyOf(&code.Site)
	n := c.consumers.get(key)
	if n == nil {
		n = &consumerCount{code: code, monitor: c.running.Monitor}
		c.consumers.add(key, n)
	}
	node.CountIn(&n.Count)
}

func (s *statement) tally() Tally {
	l := s.Listener
	return Tally{Monitor: s.monitor, Site: &l.Site, Listener: l, Alive: s.Alive, Forks: s.forks, Created: s.Created, Fired: s.Fired}
}

func (n *consumerCount) tally() Tally {
	return Tally{Monitor: n.monitor, Site: &n.code.Site, Consumer: n.code, Alive: n.Alive, Created: n.Created, Fired: n.Fired}
}

func (n *sendCount) tally() Tally {
	return Tally{Monitor: n.monitor, Site: &n.sender.Site, Sender: n.sender, Total: n.total, ByType: maps.Clone(n.byType)}
}

// Tallies calls fn with the counts of each statement that has run.
func (c *Context) Tallies(fn func(Tally)) {
	report := func(t Tally) {
		if t.Created+t.Total > 0 {
			fn(t)
		}
	}
	for s := range c.statements.all {
		report(s.tally())
	}
	for n := range c.consumers.all {
		report(n.tally())
	}
	for n := range c.sends.all {
		report(n.tally())
	}
}

// TakeTallies is Tallies for a context that stops running. It resets the counts.
func (c *Context) TakeTallies(fn func(Tally)) {
	c.Tallies(fn)
	for s := range c.statements.all {
		s.Created, s.Fired = 0, 0
	}
	for n := range c.consumers.all {
		n.Count = stream.Count{}
	}
	for n := range c.sends.all {
		n.total = 0
		clear(n.byType)
	}
}

// Forget drops what the context keeps for types and monitors that are no longer loaded, and hands over the counts.
func (c *Context) Forget(gone func(*types.Type) bool, dropped func(Tally)) {
	keep := func(t Tally) bool {
		if t.Alive > 0 || !gone(t.Monitor.Code.Type) {
			return true
		}
		if t.Created+t.Total > 0 {
			dropped(t)
		}
		return false
	}
	c.statements.retain(func(s *statement) bool { return keep(s.tally()) })
	c.consumers.retain(func(n *consumerCount) bool { return keep(n.tally()) })
	c.sends.retain(func(n *sendCount) bool { return keep(n.tally()) })
	c.events.retain(func(e *eventState) bool { return !gone(e.typ) })
}
