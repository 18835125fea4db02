package contexts

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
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

// SendCount is how often one route, send, emit, enqueue or spawn statement has run in a context.
type SendCount struct {
	Sender *bytecode.Sender
	Total  int64
	ByType map[*types.Type]int64 // only for a statement that sends an any
}

// ListenCounts yields the counts of each on statement that has run.
func (c *Context) ListenCounts(yield func(*ListenCount) bool) {
	c.statements.all(func(s *statement) bool { return yield(&s.ListenCount) })
}

// SendCounts yields the counts of each other statement that has run.
func (c *Context) SendCounts(yield func(*SendCount) bool) { c.sends.all(yield) }

func (c *Context) count(s *bytecode.Sender) *SendCount {
	n := c.sends.get(s.Serial)
	if n == nil {
		n = &SendCount{Sender: s}
		if s.Value == types.Any {
			n.ByType = map[*types.Type]int64{}
		}
		c.sends.add(s.Serial, n)
	}
	n.Total++
	return n
}

// Forget drops what the context keeps for types and monitors that are no longer loaded.
func (c *Context) Forget(gone func(*types.Type) bool) {
	c.statements.retain(func(s *statement) bool { return s.Alive > 0 || !gone(s.Listener.In.Owner) })
	c.sends.retain(func(s *SendCount) bool { return !gone(s.Sender.In.Owner) })
	c.events.retain(func(e *eventState) bool { return !gone(e.typ) })
}

// TakeTotals returns the totals and resets them, for a context that stops running.
func (c *Context) TakeTotals() (processed, routed int64) {
	processed, routed = c.counts.Processed, c.counts.Routed
	c.counts.Processed, c.counts.Routed = 0, 0
	return processed, routed
}
