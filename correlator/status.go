package correlator

import (
	"maps"
	"sync"
	"sync/atomic"
)

// maxUnheardChannels bounds Status.Unheard. Further channels are counted together, under OtherChannels.
const (
	maxUnheardChannels = 1000
	// OtherChannels is the key of Status.Unheard for the channels that it has no room to name.
	OtherChannels = "(other channels)"
)

// totals are the counts that belong to no one context.
type totals struct {
	received, delivered, dropped, uncaught atomic.Int64

	mu      sync.Mutex
	unheard map[string]int64
}

func (t *totals) countUnheard(channel string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unheard == nil {
		t.unheard = map[string]int64{}
	}
	if _, known := t.unheard[channel]; !known && len(t.unheard) >= maxUnheardChannels {
		channel = OtherChannels
	}
	t.unheard[channel] += int64(n)
}

// Status is a reading of the correlator. In a parallel one, contexts are read one after another.
type Status struct {
	// What there is now.
	Contexts, Instances     int
	Listeners, SubListeners int
	Timers                  int
	InputQueue, RouteQueue  int

	// Events since the start: from outside, to receivers, routed, and handled by a context.
	Received, Delivered, Routed, Processed int64
	// Dropped counts events that were sent to a context without monitor instances.
	Dropped int64
	// Unheard counts, by channel, the input that no context subscribed to.
	Unheard map[string]int64
	// Uncaught counts the exceptions that ended an instance.
	Uncaught int64
}

// Status reads the correlator. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Status() Status {
	var s Status
	c.visitAll(func(p *place) {
		counts := p.state.Counts()
		s.Contexts++
		s.Instances += counts.Instances
		s.Listeners += counts.Listeners
		s.SubListeners += counts.SubListeners
		s.Timers += counts.Timers
		s.InputQueue += p.queue.length()
		s.RouteQueue += counts.RouteQueue
		s.Routed += counts.Routed
		s.Processed += counts.Processed
		if p == c.main && c.serial != nil {
			s.Received = c.serial.received
		}
	})
	c.places.mu.Lock()
	s.Routed += c.places.retired.Routed
	s.Processed += c.places.retired.Processed
	c.places.mu.Unlock()

	t := &c.totals
	s.Received += t.received.Load()
	s.Delivered, s.Dropped, s.Uncaught = t.delivered.Load(), t.dropped.Load(), t.uncaught.Load()
	t.mu.Lock()
	defer t.mu.Unlock()
	s.Unheard = maps.Clone(t.unheard)
	return s
}

// visitAll calls fn for each running context while it stands still.
func (c *Correlator) visitAll(fn func(*place)) {
	if c.serial != nil {
		c.serial.visit(func() {
			for _, p := range c.livePlaces() {
				fn(p)
			}
		})
		return
	}
	for _, p := range c.livePlaces() {
		p.runner.visit(func() { fn(p) })
	}
}
