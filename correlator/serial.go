package correlator

import (
	"context"

	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/value"
)

// scheduler decides when contexts run.
type scheduler interface {
	newRunner() *runner
	// beginInput and endInput enclose the posting of work from outside.
	beginInput()
	endInput()
	// admit makes a context wait until it may post to another.
	admit(from, to *place) error
	// post queues an entry for a context, whether there is room or not.
	post(to *place, e entry)
	// await runs fn in each context, behind what is already in its queue. It is called from within input.
	await(ctx context.Context, in []*place, fn func(*place)) error
	// block makes a context, or with nil a sender from outside, wait for something outside.
	block(p *place, wait func())
	// share gives other contexts a turn, if they have waited long for one.
	share(p *place)
	settle()
	busyRunners() []*runner
}

// maxInTransit is how many entries can wait between the contexts of a deterministic correlator.
const maxInTransit = 10_000_000

var errTooManyInTransit = value.Throw(value.MemoryAllocationException,
	"more than 10,000,000 events are waiting between contexts")

// serial is the deterministic scheduler. All contexts share one runner and one queue, which is emptied after
// each input.
type serial struct {
	*runner
	waiting, spare []posted
	inHand         int // what is left of the batch being handled

	recent   audience // of the latest input
	received int64
	types    typeCheck
	settled  func() // nil unless the embedder wants to know
}

type posted struct {
	to *place
	entry
}

func newSerial() *serial { return &serial{runner: newRunner()} }

func (s *serial) newRunner() *runner     { return s.runner }
func (s *serial) busyRunners() []*runner { return []*runner{s.runner} }
func (s *serial) share(*place)           {}

func (s *serial) block(_ *place, wait func()) { s.park(profiler.Blocked, wait) }

func (s *serial) beginInput() {
	s.begin()
	s.effects = 0
}

func (s *serial) endInput() {
	defer s.end()
	if s.drain(); s.settled != nil {
		s.settled()
	}
}

func (s *serial) settle() {
	s.begin()
	defer s.end()
	s.machine.Rest()
}

func (s *serial) admit(_, _ *place) error {
	if len(s.waiting)+s.inHand >= maxInTransit {
		return errTooManyInTransit
	}
	return nil
}

func (s *serial) await(_ context.Context, in []*place, fn func(*place)) error {
	for _, p := range in {
		s.post(p, entry{time: p.c.Now(), control: fn})
	}
	s.drain()
	return nil
}

func (s *serial) post(to *place, e entry) {
	s.waiting = append(s.waiting, posted{to, e})
	to.queue.size.Add(1)
}

func (s *serial) drain() {
	for len(s.waiting) > 0 {
		batch := s.waiting
		s.waiting = s.spare
		for i := range batch {
			p := batch[i].to
			s.inHand = len(batch) - i - 1
			p.queue.size.Add(-1)
			if !p.c.stopped.Load() {
				p.handle(&batch[i].entry)
				p.setAlarm()
			}
			batch[i] = posted{}
		}
		if s.spare = nil; cap(batch) <= idleCapacity {
			s.spare = batch[:0]
		}
	}
}
