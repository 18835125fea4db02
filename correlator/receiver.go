package correlator

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/contexts"
)

// ErrTooSlow ends a Receiver that asked to be dropped rather than hold senders back.
var ErrTooSlow = errors.New("the receiver fell behind, and is set to be dropped when it does")

// ReceiverConfig describes a Receiver.
type ReceiverConfig struct {
	// Name and Address identify it in the log and in Status.
	Name, Address string
	// Channels are those that it hears. None means all.
	Channels []string
	// DropIfSlow closes it with ErrTooSlow once it counts as slow; see Config.SlowAfter.
	DropIfSlow bool
	// ListedOnly makes it hear nothing. It stands in Status and Inspect for a consumer that is fed some other way.
	ListedOnly bool
}

// Receiver is a subscription with an output queue. While the queue is full, contexts that send to it wait, and
// so in time do their senders. Nothing is dropped.
type Receiver struct {
	ReceiverConfig
	ID           int64
	c            *Correlator
	subscription *Subscription
	queue        queue[Output]
	ready        chan struct{}
	batch        []Output
	finished     atomic.Int64 // outputs that the consumer is done with

	behindSince atomic.Pointer[time.Time] // when it first held a sender back, since its queue was last short
	slow        atomic.Bool

	open  context.Context
	close context.CancelCauseFunc
}

// Receive starts queueing output.
func (c *Correlator) Receive(config ReceiverConfig) *Receiver {
	r := &Receiver{ReceiverConfig: config, ID: c.lastReceiver.Add(1), c: c, ready: make(chan struct{}, 1)}
	r.open, r.close = context.WithCancelCause(context.Background())
	c.subscribe(config.Channels, r, r.accept)
	return r
}

func (c *Correlator) receivers() (list []*Receiver) {
	c.channels.mu.RLock()
	defer c.channels.mu.RUnlock()
	for _, s := range c.channels.receivers {
		if s.receiver != nil {
			list = append(list, s.receiver)
		}
	}
	return list
}

func (r *Receiver) accept(from *place, o Output) error {
	if room := r.queue.full(OutputQueueSize); room != nil {
		r.c.scheduler.block(from, func() { r.awaitRoom(room, o) })
		if r.c.stopped.Load() {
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

func (r *Receiver) awaitRoom(room <-chan struct{}, next Output) {
	now := time.Now()
	since := &now
	if !r.behindSince.CompareAndSwap(nil, since) {
		if earlier := r.behindSince.Load(); earlier != nil {
			since = earlier
		}
	}
	patience, cancel := context.WithDeadline(r.open, since.Add(r.c.config.SlowAfter))
	defer cancel()
	if err := r.c.wait(patience, room); !errors.Is(err, context.DeadlineExceeded) {
		return
	}
	if r.slow.CompareAndSwap(false, true) {
		kind := "string"
		if next.Event.record != nil {
			kind = next.Event.TypeName()
		}
		r.c.logf(Warn, "Receiver %s (component ID %d/%d [0x%08x]) is slow (its queue has been full for %s). "+
			"Next event to be sent is %s of approx. %d bytes on channel '%s'",
			r.Name, r.ID, r.ID, r.ID, r.c.config.SlowAfter, kind, len(next.AppendText(nil)), next.Channel)
	}
	if r.DropIfSlow {
		r.subscription.Close()
		r.close(ErrTooSlow)
	}
	_ = r.c.wait(r.open, room) // the caller checks why the wait ended
}

// maxBatch is the most that Next returns at once, so that a slow consumer frees room as it goes.
const maxBatch = 1024

// Next waits for output and returns some. The slice lasts until the next call, and its events for good. Once the
// receiver or the correlator is closed and the queue is empty, the error is io.EOF or ErrTooSlow. One goroutine
// at a time may call it.
func (r *Receiver) Next(ctx context.Context) ([]Output, error) {
	r.release()
	for ended := error(nil); len(r.batch) == 0; {
		if r.batch = r.queue.take(); len(r.batch) > 0 {
			break
		}
		if ended != nil {
			return nil, ended
		}
		select {
		case <-r.ready:
		case <-r.open.Done():
			ended = context.Cause(r.open)
		case <-r.c.closed:
			ended = io.EOF
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return r.batch[:min(len(r.batch), maxBatch)], nil
}

// release takes back what Next last returned.
func (r *Receiver) release() {
	n := min(len(r.batch), maxBatch)
	clear(r.batch[:n])
	r.batch = r.batch[n:]
	r.queue.done(n, OutputQueueSize)
	r.finished.Add(int64(n))
	r.c.totals.delivered.Add(int64(n))
	if r.Len() <= OutputQueueSize/10 {
		r.behindSince.Store(nil)
		if r.slow.CompareAndSwap(true, false) {
			r.c.logf(Info, "Receiver %s (component ID %d/%d [0x%08x]) is no longer slow", r.Name, r.ID, r.ID, r.ID)
		}
	}
}

// flush waits until the consumer has finished with what is queued now.
func (r *Receiver) flush(ctx context.Context) error {
	target := r.finished.Load() + int64(r.Len())
	for pause := 50 * time.Microsecond; r.finished.Load() < target && r.Len() > 0; pause = min(2*pause, 20*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-r.open.Done():
			return nil
		case <-r.c.closed:
			return ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Len returns how many outputs are queued, counting those that Next last returned.
func (r *Receiver) Len() int { return r.queue.length() }

// Slow reports whether the receiver has been holding senders back for longer than Config.SlowAfter.
func (r *Receiver) Slow() bool { return r.slow.Load() }

// Close stops the queueing, and lets go of any context that waits for room.
func (r *Receiver) Close() {
	r.subscription.Close()
	r.close(io.EOF)
}
