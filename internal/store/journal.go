package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
)

const (
	// maxInHand bounds what one input, or one batch of events, can cause. It stays in memory until the input ends.
	maxInHand = 256 << 20
	// maxQueued is how much can wait for the disk before the correlator does.
	maxQueued = 8 << 20
	// MaxSenders is how many senders are remembered. The one that was silent longest is forgotten first.
	MaxSenders = 10_000
)

var errTooMuchInHand = fmt.Errorf("one input has caused more than the limit of %d MiB of output and readings", maxInHand>>20)

// ErrOvertaken is returned by an Apply whose sender is not where it says, as when it has two connections.
var ErrOvertaken = errors.New("the same sender is sending on another connection")

type waiter func(error)

// batch is a number of whole inputs with all that they caused.
type batch struct {
	inputs, outputs []byte
	count           uint64 // of outputs
	marks           marks
	waiters         []waiter
	closed          bool // it is being committed, or a snapshot follows it
	cut             *cut
}

func (b *batch) size() int { return len(b.inputs) + len(b.outputs) }

// take moves another batch to the end of this one.
func (b *batch) take(from *batch) {
	b.inputs, b.outputs = append(b.inputs, from.inputs...), append(b.outputs, from.outputs...)
	b.count, b.waiters = b.count+from.count, append(b.waiters, from.waiters...)
	from.reset()
}

func (b *batch) reset() {
	if cap(b.inputs)+cap(b.outputs) > 4*maxQueued {
		b.inputs, b.outputs = nil, nil
	}
	*b = batch{inputs: b.inputs[:0], outputs: b.outputs[:0]}
}

// recorder is the engine's Journal.
type recorder struct{ *Store }

func (s recorder) Record(in *correlator.Input) {
	if s.replaying.Load() {
		return
	}
	if other := s.options.Engine.Journal; other != nil {
		other.Record(in)
	}
	if !s.hasRoom() {
		return
	}
	s.open.inputs = inputlog.Append(s.open.inputs, in)
	if in.Kind != correlator.InputKill {
		return
	}
	// A kill goes past the engine's queue, and its caller does not wait for the input that it interrupts.
	if in.Progress == nil {
		s.settled()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.killing = true
}

func (s *Store) hasRoom() bool {
	if s.open.size() > maxInHand {
		s.open = batch{}
		_ = s.fail(errTooMuchInHand) // Done tells the owner
	}
	return !s.stopped.Load()
}

func (s *Store) recordOutput(o correlator.Output) {
	if s.hasRoom() {
		s.open.outputs = appendOutput(s.open.outputs, o)
		s.open.count++
	}
}

// settled hands the input that has just ended to the committer.
func (s *Store) settled() {
	if s.open.size() == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.phase != sealed && len(s.queue) > 0 && s.queue[len(s.queue)-1].size() > maxQueued {
		s.changed.Wait()
	}
	if s.killing = false; s.phase == running {
		s.open.waiters, s.waiters = s.waiters, nil
	}
	if s.holding || s.phase == sealed {
		s.held.take(&s.open)
	} else {
		s.tail().take(&s.open)
	}
}

// tail returns the batch that the next commit will write.
func (s *Store) tail() *batch {
	if n := len(s.queue); n == 0 || s.queue[n-1].closed {
		if s.spare == nil {
			s.spare = &batch{}
		}
		s.queue, s.spare = append(s.queue, s.spare), nil
		s.changed.Broadcast()
	}
	return s.queue[len(s.queue)-1]
}

// WhenSafe calls fn once all input that the Engine has returned from is synced, and its output released. The error
// is not nil if that will never be. fn must not wait, and may be called before WhenSafe returns.
func (s *Store) WhenSafe(fn func(error)) {
	s.mu.Lock()
	var list *[]waiter
	var err error
	switch {
	case s.phase == sealed:
		if err = s.Err(); err == nil {
			err = ErrClosed
		}
	case s.phase == starting || s.killing:
		list = &s.waiters
	case s.held.size() > 0:
		list = &s.held.waiters
	case len(s.queue) > 0:
		list = &s.queue[len(s.queue)-1].waiters
	}
	if list != nil {
		*list = append(*list, fn)
	}
	if s.mu.Unlock(); list == nil {
		fn(err)
	}
}

// Sync waits as WhenSafe does.
func (s *Store) Sync(ctx context.Context) error {
	done := make(chan error, 1)
	s.WhenSafe(func(err error) { done <- err })
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// marks say how far senders and sinks have got.
type marks struct {
	Senders   map[string]senderMark `json:"senders,omitempty"`
	Bookmarks map[string]uint64     `json:"bookmarks,omitempty"`
	// Turn counts the changes to Senders.
	Turn uint64 `json:"turn,omitempty"`
}

type senderMark struct {
	Through uint64 `json:"through"`
	Turn    uint64 `json:"turn"`
}

func (m *marks) add(newer marks) {
	if m.Senders == nil {
		m.Senders, m.Bookmarks = map[string]senderMark{}, map[string]uint64{}
	}
	maps.Copy(m.Senders, newer.Senders)
	maps.Copy(m.Bookmarks, newer.Bookmarks)
	for m.Turn = max(m.Turn, newer.Turn); len(m.Senders) > MaxSenders; {
		oldest, turn := "", m.Turn+1
		for name, mark := range m.Senders {
			if mark.Turn <= turn {
				oldest, turn = name, mark.Turn
			}
		}
		delete(m.Senders, oldest)
	}
}

// Taken returns the number that a sender's input has been applied through. It is 0 for an unknown sender.
func (s *Store) Taken(sender string) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.marks.Senders[sender].Through
}

// Apply calls give, which hands the Engine a sender's input with the numbers above after and up to through. A crash
// keeps both that input and the number, or neither, so a sender that skips what is Taken makes no duplicates. The
// number moves on whatever give returns, unless the correlator has closed.
func (s *Store) Apply(sender string, after, through uint64, give func() error) error {
	s.intake.Lock()
	defer s.intake.Unlock()
	if err := s.hold(sender, after); err != nil {
		return err
	}
	err := give()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == sealed || errors.Is(err, correlator.ErrClosed) {
		return correlator.ErrClosed
	}
	s.holding = false
	s.tail().take(&s.held)
	turn := s.marks.Turn + 1
	s.mark(marks{Senders: map[string]senderMark{sender: {through, turn}}, Turn: turn})
	return err
}

func (s *Store) hold(sender string, after uint64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == sealed || s.holding { // an earlier Apply was cut short
		return correlator.ErrClosed
	}
	if mark, known := s.marks.Senders[sender]; known && mark.Through != after {
		return ErrOvertaken
	}
	s.holding = true
	return nil
}

func (s *Store) mark(change marks) {
	s.marks.add(change)
	s.tail().marks.add(change)
}

// Bookmark returns the sequence number that was last set under a name, or 0.
func (s *Store) Bookmark(name string) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.marks.Bookmarks[name]
}

// SetBookmark notes the last output that a sink has delivered. It does not wait for the disk, so after a crash the
// sink may be taken back a little. Bookmarks are never forgotten, so their names should come from a configuration.
func (s *Store) SetBookmark(name string, sequence uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase != sealed {
		s.mark(marks{Bookmarks: map[string]uint64{name: sequence}})
	}
}

// abandon tells all who wait that they do so in vain.
func (s *Store) abandon() {
	s.mu.Lock()
	waiters := slices.Concat(s.held.waiters, s.waiters)
	for _, b := range s.queue {
		waiters = append(waiters, b.waiters...)
	}
	s.queue, s.held, s.waiters = nil, batch{}, nil
	s.mu.Unlock()
	for _, fn := range waiters {
		fn(s.Err())
	}
}
