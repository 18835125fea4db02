package correlator

import (
	"errors"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/vm/value"
)

// input runs fn, which posts work from outside, unless the correlator is closed.
func (c *Correlator) input(fn func() error) error {
	err := c.scheduler.input(func() error {
		if err := c.errIfClosed(); err != nil {
			return err
		}
		return fn()
	})
	if err == nil || errors.Is(err, contexts.ErrStopped) {
		return c.errIfClosed()
	}
	return err
}

// Send gives an event to the contexts that subscribe to a channel; DefaultChannel reaches the public ones. The
// caller keeps the event, and can change it and send it again. A parallel correlator waits while a queue is full.
func (c *Correlator) Send(channel string, event Event) error {
	s := c.serial
	if s == nil {
		b := Batch{}
		b.Add(channel, event)
		return c.SendBatch(&b)
	}
	s.begin()
	defer s.end()
	c.offer(channel, event.record)
	return c.errIfClosed()
}

// offer handles one input event in a deterministic correlator.
func (c *Correlator) offer(channel string, event *value.Record) {
	s, now := c.serial, c.Now()
	if c.stopped.Load() {
		return
	}
	s.received++
	c.channels.find(&s.recent, channel)
	if len(s.recent.contexts) == 0 {
		c.totals.countUnheard(channel, 1)
	}
	event.Stamp(now, true)
	s.offer(s.recent.contexts, event, now)
}

// Batch collects events to send together, which is much faster for a parallel correlator. It changes no result.
// The zero Batch is empty.
type Batch struct {
	entries  []entry
	runs     []run
	pool     value.Pool
	audience audience
	owner    *Correlator // whose audience that is
}

// run is a stretch of a batch that goes to one channel.
type run struct {
	channel string
	end     int
}

// Add appends a copy of an event.
func (b *Batch) Add(channel string, event Event) {
	b.entries = append(b.entries, entry{event: b.pool.Copy(event.record)})
	if n := len(b.runs); n == 0 || b.runs[n-1].channel != channel {
		b.runs = append(b.runs, run{channel: channel})
	}
	b.runs[len(b.runs)-1].end = len(b.entries)
}

// Len returns the number of events.
func (b *Batch) Len() int { return len(b.entries) }

// SendBatch sends the batch's events in order, and empties it.
func (c *Correlator) SendBatch(b *Batch) error {
	defer func() {
		clear(b.entries)
		b.entries, b.runs = b.entries[:0], b.runs[:0]
	}()
	return c.input(func() error {
		start := 0
		for _, r := range b.runs {
			if err := c.sendRun(b, r.channel, b.entries[start:r.end]); err != nil {
				return err
			}
			start = r.end
		}
		return nil
	})
}

func (c *Correlator) sendRun(b *Batch, channel string, entries []entry) error {
	if c.serial != nil {
		for _, e := range entries {
			c.offer(channel, e.event)
			b.pool.Put(e.event)
		}
		return nil
	}
	if b.owner != c {
		b.owner, b.audience = c, audience{}
	}
	c.channels.find(&b.audience, channel)
	targets, now := b.audience.contexts, c.Now()
	c.totals.received.Add(int64(len(entries)))
	if len(targets) == 0 {
		c.totals.countUnheard(channel, len(entries))
	}
	for i := range entries {
		entries[i].time = now
		entries[i].event.Stamp(now, true)
	}
	for i, to := range targets {
		own := entries
		if i < len(targets)-1 {
			own = make([]entry, len(entries))
			for j, e := range entries {
				own[j] = entry{time: now, event: b.pool.Copy(e.event)}
			}
		}
		if err := c.scheduler.post(nil, to, true, own...); err != nil {
			return err
		}
	}
	return nil
}
