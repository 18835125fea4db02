package contexts

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Counts are a context's totals and levels.
type Counts struct {
	Processed, Routed       int64 // events, since the start
	Instances               int
	Listeners, SubListeners int // on statements that are live; their partial matches
	Timers                  int
	RouteQueue              int
}

// Counts returns the context's totals and levels.
func (c *Context) Counts() Counts {
	counts := c.counts
	counts.Timers = c.timers.Len()
	for _, w := range c.routed {
		if w.kind == routedEvent {
			counts.RouteQueue++
		}
	}
	return counts
}

// ListenCount is what one on statement has done in a context.
type ListenCount struct {
	Listener       *bytecode.Listener
	Created, Fired int64
	Alive          int
}

// ListenCounts yields the counts of each on statement that has run, with the monitor that ran it.
func (c *Context) ListenCounts(yield func(*Monitor, *ListenCount) bool) {
	c.statements.all(func(s *statement) bool { return yield(s.monitor, &s.ListenCount) })
}

// sendCount is how often one route, send, emit, enqueue or spawn statement has run in a context.
type sendCount struct {
	total   int64
	byType  map[*types.Type]int64 // only for a statement that sends an any
	sender  *bytecode.Sender
	monitor *Monitor

	detailed bool // it has byType or observe
	observe  func([]*value.Record)
	shown    [1]*value.Record
}

func (n *sendCount) note(event *value.Record) {
	if n.byType != nil {
		n.byType[event.Type()]++
	}
	if n.observe != nil {
		n.shown[0] = event
		n.observe(n.shown[:])
		n.shown[0] = nil
	}
}

func (c *Context) count(s *bytecode.Sender) *sendCount {
	n := c.sends.get(s.Serial)
	if n == nil {
		n = c.findSendCount(s)
	}
	n.total++
	return n
}

func (c *Context) findSendCount(s *bytecode.Sender) *sendCount {
	key := c.keyOf(&s.Site)
	n := c.sends.get(key)
	if n == nil {
		n = &sendCount{sender: s, monitor: c.running.Monitor}
		if s.Value == types.Any {
			n.byType = map[*types.Type]int64{}
		}
		if c.Tap != nil {
			n.observe = c.Tap(n.monitor)
		}
		n.detailed = n.byType != nil || n.observe != nil
		c.sends.add(key, n)
	}
	return n
}

// TakeTotals returns the totals and resets them, for a context that stops running.
func (c *Context) TakeTotals() (processed, routed int64) {
	processed, routed = c.counts.Processed, c.counts.Routed
	c.counts.Processed, c.counts.Routed = 0, 0
	return processed, routed
}
