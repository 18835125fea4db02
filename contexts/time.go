package contexts

import (
	"math"

	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// NextTimer returns when the first timer is due, or infinity.
func (c *Context) NextTimer() float64 {
	if t := c.timers.First(); t != nil {
		return t.Time()
	}
	return math.Inf(1)
}

// Advance moves the clock forwards, firing each timer at its own time on the way.
func (c *Context) Advance(to float64) {
	c.tickTarget, c.ticking = max(to, c.now), true
	for t := c.timers.First(); t != nil && t.Time() <= c.tickTarget && !c.stopped; t = c.timers.First() {
		if t.Tag&nextTick == 0 {
			c.now = max(c.now, t.Time())
		}
		if a, n := timerOwner(t), int(t.Tag&nodeMask); t.Tag&ofStream != 0 {
			a.owner.streams.wake()
		} else {
			c.timers.Remove(t, &a.state.Owner.leaves[n].lane)
			c.advance(a, a.state.After(n), nil)
		}
		c.poll()
		c.drain()
	}
	c.now, c.ticking = c.tickTarget, false
}

// Jump sets the clock and then fires what is due, so that a repeating timer fires once for the whole gap.
func (c *Context) Jump(to float64) {
	c.now = max(to, c.now)
	c.Advance(to)
}

func (c *Context) startTimer(a *attempt, n int, operands []value.Value) error {
	l := &a.state.Owner.leaves[n]
	t := a.timerOf(l)
	t.Tag = l.tag
	if l.Op == ir.Calendar {
		schedule, err := scheduleOf(l.Schedule, operands)
		if err != nil {
			return err
		}
		due, ok := schedule.Next(c.now, c.Zone())
		if !ok {
			due = math.Inf(1)
		}
		c.timers.Add(t, due, &l.lane)
		return nil
	}
	due := c.now + operands[0].Float()
	switch {
	case due > c.now:
	case math.IsNaN(due):
		return value.Throw(value.ArithmeticException, "the time to wait is NaN")
	case c.ticking:
		due = math.Nextafter(c.tickTarget, math.Inf(1))
		t.Tag |= nextTick
	default:
		due = c.now
	}
	c.timers.Add(t, due, &l.lane)
	return nil
}

func scheduleOf(items []bytecode.CalendarItem, operands []value.Value) (s timer.Schedule, err error) {
	take := func() (v value.Value) {
		v, operands = operands[0], operands[1:]
		return v
	}
	for _, item := range items {
		switch field := item.Field; item.Form {
		case bytecode.Every:
			s.AddAll(field)
		case bytecode.Single:
			n := take().Int()
			err = s.AddRange(field, n, n)
		case bytecode.Range:
			err = s.AddRange(field, take().Int(), take().Int())
		case bytecode.Step:
			err = s.AddStep(field, take().Int())
		case bytecode.Text:
			err = s.AddText(field, take().Str())
		case bytecode.List:
			list := take().Sequence()
			for i := 0; i < list.Len && err == nil; i++ {
				err = s.AddRange(field, list.Get(i).Int(), list.Get(i).Int())
			}
		}
		if err != nil {
			break
		}
	}
	return s, err
}
