// Package timer holds a context's pending timers, and the calendar behind at(...).
//
// The timers of one statement nearly always have the same duration, so they arrive in time order. Each is
// linked behind the one before it, and only the heads of these runs are kept in a heap:
//
//	heap    [ 3.0 | 4.5 ]
//	           |     |
//	          3.0   4.5 - 4.6 <- lane B
//	           |
//	          3.1 - 3.2 - 3.4 <- lane A
//
// A timer earlier than its lane's last starts a new run. Adding and removing take constant time in the
// usual case, and logarithmic time for random durations. Nothing here is safe for concurrent use.
package timer

import "math"

// Timer is one place in a Queue. The caller allocates it and may reuse it once removed. It must not be
// moved or copied while active.
type Timer[T any] struct {
	Owner T
	Tag   uint16 // the caller's

	// The mark is 48 bits: the heap position of a run's head, and the serial number of any other timer.
	markHigh uint16
	markLow  uint32

	time float64
	next *Timer[T]
	prev *Timer[T] // itself at the head of a run; nil when inactive
}

// Active reports whether the timer is in a queue.
func (t *Timer[T]) Active() bool { return t.prev != nil }

// Time returns the time that the timer was last added with.
func (t *Timer[T]) Time() float64 { return t.time }

// Serial numbers use the top 48 bits of a word, so that their differences survive wrapping around.
const serialStep = 1 << 16

func (t *Timer[T]) serial() uint64 { return uint64(t.markHigh)<<48 | uint64(t.markLow)<<16 }

// Lane remembers the last of a series of timers that tend to be added in time order. It serves one queue.
// The zero value is ready to use.
type Lane[T any] struct{ last *Timer[T] }

// Queue orders timers by time, and then by when they were added. The zero value is an empty queue.
type Queue[T any] struct {
	runs   []run[T] // a heap
	count  int
	serial uint64
}

// Len returns the number of active timers.
func (q *Queue[T]) Len() int { return q.count }

// First returns the timer that is due first, or nil.
func (q *Queue[T]) First() *Timer[T] {
	if len(q.runs) == 0 {
		return nil
	}
	return q.runs[0].head
}

// Add queues an inactive timer. A time that is NaN counts as infinitely late.
func (q *Queue[T]) Add(t *Timer[T], time float64, lane *Lane[T]) {
	q.count++
	q.serial += serialStep
	last := lane.last
	lane.last = t
	if last != nil && time >= last.time {
		t.time, t.markHigh, t.markLow = time, uint16(q.serial>>48), uint32(q.serial>>16)
		t.prev, last.next = last, t
		return
	}
	if math.IsNaN(time) {
		time = math.Inf(1)
	}
	t.time, t.prev = time, t
	q.push(run[T]{time, q.serial, t})
}

// Remove takes out a timer, given the lane that it was added with. It ignores an inactive one.
func (q *Queue[T]) Remove(t *Timer[T], lane *Lane[T]) {
	prev, next := t.prev, t.next
	if prev == nil {
		return
	}
	q.count--
	t.prev, t.next = nil, nil
	switch {
	case prev != t:
		prev.next = next
		if next != nil {
			next.prev = prev
		} else if lane.last == t {
			lane.last = prev
		}
	case next != nil:
		next.prev = next
		q.sink(int(t.markLow), run[T]{next.time, next.serial(), next})
	default:
		if lane.last == t {
			lane.last = nil
		}
		q.drop(int(t.markLow))
	}
}
