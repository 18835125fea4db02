package contexts

import (
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// RoutedSoFar is Counts().Routed, in constant time.
func (c *Context) RoutedSoFar() int64 { return c.counts.Routed }

// Templates yields each event type with the number of its active templates.
func (c *Context) Templates(yield func(*types.Type, int) bool) {
	for e := range c.events.all {
		n := 0
		for _, index := range e.indexes {
			if index != nil {
				n += index.Len()
			}
		}
		if n > 0 && !yield(e.typ, n) {
			return
		}
	}
}

// PatternTimers counts the pending timers of listeners. It visits them all.
func (c *Context) PatternTimers() (wait, within, at int) {
	var counts [ir.Within + 1]int
	for in := range c.Instances {
		for a := in.attempts; a != nil; a = a.next {
			if a.state == nil {
				continue
			}
			for _, n := range a.state.Waiting {
				counts[a.state.Owner.leaves[n].Op]++
			}
		}
	}
	return counts[ir.Wait], counts[ir.Within], counts[ir.Calendar]
}
