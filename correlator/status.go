package correlator

import (
	"cmp"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/profiler"
)

// maxUnheardChannels bounds Status.Unheard. Further channels are counted together, under OtherChannels.
const (
	maxUnheardChannels = 1000
	// OtherChannels is the key of Status.Unheard for the channels that it has no room to name.
	OtherChannels = "(other channels)"
)

// totals are the counts that belong to no one context.
type totals struct {
	received, published, delivered, dropped, uncaught atomic.Int64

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
	Uptime time.Duration

	// What there is now.
	Monitors, EventTypes    int
	Contexts, Instances     int
	Listeners, SubListeners int
	Timers, Receivers       int
	// The lengths of the queues, over all contexts or receivers. RunQueue counts contexts that wait for a thread.
	InputQueue, PublicInputQueue, RouteQueue, OutputQueue, RunQueue int

	// SlowestContext is the one furthest behind, if any is, and SlowestReceiver the one with the longest queue.
	SlowestContext, SlowestReceiver Backlog

	// Events since the start: from outside, routed, handled by a context, sent to a channel that has receivers,
	// and taken by a receiver.
	Received, Routed, Processed, Published, Delivered int64
	// Dropped counts events that were sent to a context without monitor instances.
	Dropped int64
	// Unheard counts, by channel, the input that no context subscribed to.
	Unheard map[string]int64
	// Uncaught counts the exceptions that ended an instance.
	Uncaught int64
}

// Backlog describes a context or receiver that is behind. The zero Backlog means that none is.
type Backlog struct {
	Name  string
	Queue int
	Lag   float64 // of a context: how many seconds its clock is behind
}

// Status reads the correlator. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Status() Status {
	s := Status{Uptime: time.Since(c.started), EventTypes: len(c.catalog.eventNames())}
	c.visitAll(s.addContext)
	c.places.mu.Lock()
	s.Routed += c.places.retired.Routed
	s.Processed += c.places.retired.Processed
	c.places.mu.Unlock()

	c.catalog.mu.RLock()
	s.Monitors = len(c.catalog.monitors)
	c.catalog.mu.RUnlock()
	c.channels.mu.RLock()
	s.Receivers = len(c.channels.receivers)
	c.channels.mu.RUnlock()
	for _, r := range c.receivers() {
		n := r.Len()
		if s.OutputQueue += n; n > s.SlowestReceiver.Queue {
			s.SlowestReceiver = Backlog{Name: r.Name, Queue: n}
		}
	}

	t := &c.totals
	s.Received += t.received.Load()
	s.Published, s.Delivered = t.published.Load(), t.delivered.Load()
	s.Dropped, s.Uncaught = t.dropped.Load(), t.uncaught.Load()
	t.mu.Lock()
	defer t.mu.Unlock()
	s.Unheard = maps.Clone(t.unheard)
	return s
}

func (s *Status) addContext(p *place) {
	counts, backlog := p.state.Counts(), p.backlog()
	s.Contexts++
	s.Instances += counts.Instances
	s.Listeners += counts.Listeners
	s.SubListeners += counts.SubListeners
	s.Timers += counts.Timers
	s.RouteQueue += counts.RouteQueue
	s.Routed += counts.Routed
	s.Processed += counts.Processed
	if s.InputQueue += backlog.Queue; p.ref.Public {
		s.PublicInputQueue += backlog.Queue
	}
	if r := p.runner; r.parked && r.state == profiler.Runnable {
		s.RunQueue++
	}
	if worst := s.SlowestContext; cmp.Or(cmp.Compare(backlog.Lag, worst.Lag), backlog.Queue-worst.Queue) > 0 {
		s.SlowestContext = backlog
	}
	if c := p.c; p == c.main && c.serial != nil {
		s.Received = c.serial.received
	}
}

// backlog says how far behind a context is that is being visited. Less than two ticks is no lag.
func (p *place) backlog() Backlog {
	c := p.c
	b := Backlog{Name: p.ref.Name, Queue: p.queue.length()}
	if r := p.runner; r.parked && r.current == p {
		now := c.Now()
		if c.config.RealClock {
			now = seconds(time.Now())
		}
		if lag := now - p.state.Now(); lag >= 2*c.config.TickInterval.Seconds() {
			b.Lag = lag
		}
	}
	return b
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
