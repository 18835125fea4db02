package correlator

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// input runs fn, which posts work from outside, unless the correlator is closed.
func (c *Correlator) input(fn func() error) (err error) {
	c.scheduler.beginInput()
	defer func() {
		c.scheduler.endInput()
		err = c.outcome(err)
	}()
	if c.stopped.Load() {
		return ErrClosed
	}
	return fn()
}

func (c *Correlator) outcome(err error) error {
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
		return c.sendAlone(channel, event)
	}
	c.admitOne(event.record)
	s.begin()
	defer s.end()
	err := c.offer(channel, event.record)
	if s.settled != nil {
		s.settled()
	}
	return err
}

func (c *Correlator) sendAlone(channel string, event Event) error {
	b := c.spareBatches.Get().(*Batch)
	defer c.spareBatches.Put(b)
	b.Add(channel, event)
	return c.SendBatch(context.Background(), b)
}

// offer lends an input event to each of its contexts in turn, and then handles all that follows from it.
func (c *Correlator) offer(channel string, event *value.Record) error {
	s := c.serial
	c.channels.find(&s.recent, channel)
	if s.recent.unusual {
		var err error
		if event, err = c.accept(channel, event); err != nil {
			return err
		}
	}
	s.received++
	for _, p := range s.recent.contexts {
		p.resume(c.Now())
		s.effects++
		p.state.Process(event, true)
		p.setAlarm()
	}
	if len(s.waiting) > 0 {
		s.drain()
	}
	return c.errIfClosed()
}

// accept is all that offer does only when its audience is unusual.
func (c *Correlator) accept(channel string, event *value.Record) (*value.Record, error) {
	s := c.serial
	if c.stopped.Load() {
		return nil, ErrClosed
	}
	event, err := s.types.current(c, event)
	if err != nil {
		return nil, err
	}
	// Apama's input log leaves out what nobody receives, and its users' tests count the lines.
	if c.journal.to != nil && len(s.recent.contexts)+len(s.recent.watchers) > 0 {
		if err := (Event{event}).checkStrings(); err != nil {
			return nil, err
		}
		c.journal.record(&Input{Kind: InputEvent, Channel: channel, Event: Event{event}})
	}
	s.effects = 0
	if len(s.recent.contexts) == 0 {
		c.totals.countUnheard(channel, 1)
	}
	event.Stamp(c.Now(), true)
	if err := c.publish(nil, s.recent.watchers, Output{Channel: channel, Event: Event{event}}); err != nil {
		return nil, c.outcome(err)
	}
	return event, nil
}

// typeCheck catches an event whose type was deleted or replaced after the event was made.
type typeCheck struct {
	loaded    *types.Type
	deletions uint64
}

// current returns the event, or its like in the type that now has its name.
func (k *typeCheck) current(c *Correlator, event *value.Record) (*value.Record, error) {
	t, deletions := event.Type(), c.catalog.deletions.Load()
	if deletions == 0 || t == k.loaded && deletions == k.deletions {
		return event, nil
	}
	if c.catalog.lookup(t.Name) == t {
		*k = typeCheck{t, deletions}
		return event, nil
	}
	converted, err := c.NewDecoder().Decode(Event{event}.AppendText(nil))
	if err != nil {
		return nil, fmt.Errorf("type %s was deleted while an event of it was on its way: %w", t, err)
	}
	return converted.record, nil
}

// Batch collects events to send together, which is much faster for a parallel correlator. It changes no result.
// The zero Batch is empty. A Batch serves one correlator.
type Batch struct {
	// Port, if set, is the source that the Graph credits with the events.
	Port *Port

	records  []*value.Record // for the port
	entries  []entry
	copies   []entry // for one of several contexts
	runs     []run
	pool     value.Pool
	audience audience
	types    typeCheck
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

// SendBatch sends the batch's events in order, and empties it. ctx can end a wait for room in a queue, and then
// the rest are not sent. An event whose type has just been deleted is an error, but does not stop the others.
func (c *Correlator) SendBatch(ctx context.Context, b *Batch) error {
	defer func() {
		clear(b.entries)
		b.entries, b.runs = b.entries[:0], b.runs[:0]
	}()
	c.admitBatch(b)
	c.intake.RLock()
	defer c.intake.RUnlock()
	return c.input(func() (rejected error) {
		send, start := c.postRun, 0
		if c.serial != nil {
			send = c.offerRun
		}
		for _, r := range b.runs {
			if err := send(ctx, b, r.channel, b.entries[start:r.end], &rejected); err != nil {
				return err
			}
			start = r.end
		}
		return rejected
	})
}

func (c *Correlator) offerRun(_ context.Context, b *Batch, channel string, entries []entry, rejected *error) error {
	for _, e := range entries {
		if err := c.offer(channel, e.event); errors.Is(err, ErrClosed) {
			return err
		} else if err != nil {
			*rejected = errors.Join(*rejected, err)
		}
		b.pool.Put(e.event)
	}
	return nil
}

func (c *Correlator) postRun(ctx context.Context, b *Batch, channel string, entries []entry, rejected *error) error {
	c.channels.find(&b.audience, channel)
	targets := b.audience.contexts
	for _, to := range targets {
		if room := to.queue.full(c.config.InputQueueSize); room != nil {
			if err := c.wait(ctx, room); err != nil {
				return err
			}
		}
	}
	now, accepted, anyDeleted := c.Now(), entries[:0], c.catalog.deletions.Load() > 0
	for _, e := range entries {
		if anyDeleted {
			var err error
			if e.event, err = b.types.current(c, e.event); err != nil {
				*rejected = errors.Join(*rejected, err)
				continue
			}
		}
		e.event.Stamp(now, true)
		if err := c.publish(nil, b.audience.watchers, Output{Channel: channel, Event: Event{e.event}}); err != nil {
			return err
		}
		accepted = append(accepted, entry{time: now, event: e.event})
	}
	c.totals.received.Add(int64(len(accepted)))
	if len(targets) == 0 {
		c.totals.countUnheard(channel, len(accepted))
	}
	for i, to := range targets {
		if i == len(targets)-1 {
			c.parallel.postAll(to, accepted...)
			break
		}
		for _, e := range accepted {
			b.copies = append(b.copies, entry{time: now, event: b.pool.Copy(e.event)})
		}
		c.parallel.postAll(to, b.copies...)
		clear(b.copies)
		b.copies = b.copies[:0]
	}
	return nil
}
