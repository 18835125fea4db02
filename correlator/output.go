package correlator

import (
	"context"
	"io"
	"sync"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/vm/value"
)

// Output is something that a program sent to a channel, or emitted.
type Output struct {
	Channel string
	// Event is the zero Event when a string was emitted. Text is that string.
	Event Event
	Text  string
	// Heard is set when a context subscribes to the channel, and so gets the event too.
	Heard bool
}

// AppendText appends the event's text form, or the emitted string.
func (o Output) AppendText(buf []byte) []byte {
	if o.Event.record == nil {
		return append(buf, o.Text...)
	}
	return o.Event.AppendText(buf)
}

// AppendLine is AppendText with the quoted channel and a comma in front, as in an event file.
func (o Output) AppendLine(buf []byte) []byte {
	return o.AppendText(append(value.AppendQuoted(buf, o.Channel), ','))
}

// Subscription is a receiver's interest in some channels.
type Subscription struct {
	c        *Correlator
	channels map[string]bool // nil for all
	deliver  func(from *place, o Output) error
}

// Subscribe calls fn for each output on the channels, or on all if none is named. The context that sent it waits
// meanwhile. The event is only lent: fn must not change it, and must Clone it to keep it.
func (c *Correlator) Subscribe(fn func(Output), channels ...string) *Subscription {
	return c.subscribe(channels, func(_ *place, o Output) error {
		c.output.Lock()
		defer c.output.Unlock()
		fn(o)
		return nil
	})
}

func (c *Correlator) subscribe(channels []string, deliver func(*place, Output) error) *Subscription {
	s := &Subscription{c: c, deliver: deliver}
	for _, name := range channels {
		if s.channels == nil {
			s.channels = map[string]bool{}
		}
		s.channels[name] = true
	}
	c.channels.update(func() { c.channels.receivers = append(c.channels.receivers, s) })
	return s
}

// Close ends the subscription. An output that is being delivered may still arrive.
func (s *Subscription) Close() {
	ch := &s.c.channels
	ch.update(func() { ch.receivers = without(ch.receivers, s) })
}

// publish gives an output to the receivers in p.recent.
func (p *place) publish(o Output) error {
	for _, r := range p.recent.receivers {
		if err := r.deliver(p, o); err != nil {
			return err
		}
	}
	if n := len(p.recent.receivers); n > 0 {
		p.c.totals.delivered.Add(int64(n))
	}
	return nil
}

// Receiver is a subscription with an output queue. While the queue is full, contexts that send to it wait, and
// so in time do their senders. Nothing is dropped.
type Receiver struct {
	subscription *Subscription
	queue        queue[Output]
	ready        chan struct{}
	batch        []Output
	closing      sync.Once
	closed       chan struct{}
}

// Receive starts queueing the output of the channels, or of all if none is named.
func (c *Correlator) Receive(channels ...string) *Receiver {
	r := &Receiver{ready: make(chan struct{}, 1), closed: make(chan struct{})}
	r.subscription = c.subscribe(channels, r.accept)
	return r
}

func (r *Receiver) accept(from *place, o Output) error {
	if room := r.queue.full(OutputQueueSize); room != nil {
		c := from.c
		c.scheduler.block(from, func() {
			select {
			case <-room:
			case <-r.closed:
			case <-c.closed:
			}
		})
		if c.stopped.Load() {
			return contexts.ErrStopped
		}
	}
	if o.Event.record != nil {
		o.Event = o.Event.Clone()
	}
	if r.queue.push(o) {
		select {
		case r.ready <- struct{}{}:
		default:
		}
	}
	return nil
}

// Next waits for output and returns all that is queued. The slice lasts until the next call, and its events
// for good. Once the receiver or the correlator is closed and the queue is empty, the error is io.EOF.
// One goroutine at a time may call it.
func (r *Receiver) Next(ctx context.Context) ([]Output, error) {
	r.queue.done(len(r.batch), OutputQueueSize)
	clear(r.batch)
	for open := true; ; {
		batch := r.queue.take(r.batch[:0])
		if r.batch = nil; len(batch) > 0 {
			r.batch = batch
			return batch, nil
		}
		if !open {
			return nil, io.EOF
		}
		select {
		case <-r.ready:
		case <-r.closed:
			open = false
		case <-r.subscription.c.closed:
			open = false
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Len returns how many outputs are queued, counting those that Next last returned.
func (r *Receiver) Len() int { return r.queue.length() }

// Close stops the queueing, and lets go of any context that waits for room.
func (r *Receiver) Close() {
	r.subscription.Close()
	r.closing.Do(func() { close(r.closed) })
}
