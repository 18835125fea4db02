package correlator

import (
	"sync"
	"sync/atomic"
	"weak"
)

// queue hands batches from any number of senders to one consumer. Pushing never waits: a sender first waits for
// room if it can afford to, so the capacity is soft.
type queue[T any] struct {
	mu          sync.Mutex
	items, lent []T
	shelved     weak.Pointer[[2][]T] // those two, if they are large, while it sleeps
	awake       bool                 // the consumer is at work, and will take again
	room        chan struct{}        // closed when there is room; nil while nobody waits
	size        atomic.Int64         // the items, and those in the consumer's hands
}

func (q *queue[T]) length() int { return int(q.size.Load()) }

// push adds items and reports whether the consumer must be woken.
func (q *queue[T]) push(items ...T) (wake bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.awake && q.items == nil {
		if buffers := q.shelved.Value(); buffers != nil {
			q.items, q.lent, q.shelved = buffers[0], buffers[1], weak.Pointer[[2][]T]{}
		}
	}
	q.items = append(q.items, items...)
	q.size.Add(int64(len(items)))
	wake, q.awake = !q.awake, true
	return wake
}

// take returns all that waits, and takes back the last batch, which the consumer has cleared. If nothing waits,
// the consumer is now asleep.
func (q *queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.awake = len(q.items) > 0; q.awake {
		q.items, q.lent = q.lent[:0], q.items
		return q.lent
	}
	if max(cap(q.items), cap(q.lent)) > idleCapacity {
		q.shelved, q.items, q.lent = weak.Make(&[2][]T{q.items, q.lent}), nil, nil
	}
	return nil
}

// idleCapacity is the most that a sleeping queue keeps allocated.
const idleCapacity = 1024

// done reports that the consumer has finished with n items. Senders are let go only when the queue is half
// empty, so that they and the consumer both work in long stretches.
func (q *queue[T]) done(n, capacity int) {
	if q.size.Add(-int64(n)) > int64(capacity/2) {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.room != nil {
		close(q.room)
		q.room = nil
	}
}

// full returns nil if there is room, and otherwise a channel to wait on.
func (q *queue[T]) full(capacity int) <-chan struct{} {
	if q.length() < capacity {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.length() < capacity {
		return nil
	}
	if q.room == nil {
		q.room = make(chan struct{})
	}
	return q.room
}
