package correlator

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/profiler"
)

const (
	// timeSlice is how long a context keeps a worker slot that others are waiting for.
	timeSlice = 10 * time.Millisecond
	// stride is how many entries a context handles between updates of its queue's length.
	stride = 64
)

// parallel is the scheduler that runs contexts at the same time. A context with work has a goroutine, which
// runs only while it holds one of the worker slots. An idle context has none, and costs nothing.
type parallel struct {
	c        *Correlator
	slots    chan struct{}
	runQueue atomic.Int64 // contexts that wait for a slot

	mu      sync.Mutex
	busy    map[*place]int // goroutines; the last of one spell can overlap the first of the next
	woken   []*place       // oldest first; each awaits one of the goroutines that have been started
	idle    sync.Cond
	slicing bool
	warned  bool // of a deadlock avoided, since the correlator was last idle
}

func newParallel(c *Correlator) *parallel {
	s := &parallel{c: c, slots: make(chan struct{}, c.config.Workers), busy: map[*place]int{}}
	s.idle.L = &s.mu
	return s
}

func (s *parallel) newRunner() *runner { return newRunner() }
func (s *parallel) beginInput()        {}
func (s *parallel) endInput()          {}

func (s *parallel) settle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.busy) > 0 {
		s.idle.Wait()
	}
}

func (s *parallel) busyRunners() []*runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	runners := make([]*runner, 0, len(s.busy))
	for p := range s.busy {
		runners = append(runners, p.runner)
	}
	return runners
}

func (s *parallel) post(to *place, e entry) { s.postAll(to, e) }

func (s *parallel) postAll(to *place, entries ...entry) {
	if to.queue.push(entries...) {
		s.mu.Lock()
		s.busy[to]++
		s.woken = append(s.woken, to)
		s.mu.Unlock()
		go s.work()
	}
}

// nextWoken lets contexts start in the order in which they got work, as in Apama. Go starts its newest goroutine first.
func (s *parallel) nextWoken() *place {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.woken[0]
	s.woken[0], s.woken = nil, s.woken[1:]
	return p
}

func (s *parallel) await(ctx context.Context, in []*place, fn func(*place)) error {
	done := make(chan struct{}, len(in))
	for _, p := range in {
		s.post(p, entry{time: s.c.Now(), control: func(p *place) {
			fn(p)
			done <- struct{}{}
		}})
	}
	for range in {
		if err := s.c.wait(ctx, done); err != nil {
			return err
		}
	}
	return nil
}

// admit waits for room in a full queue, unless that could never come.
func (s *parallel) admit(from, to *place) error {
	room := to.queue.full(s.c.config.InputQueueSize)
	if room == nil || !s.mayWait(from, to) {
		return nil
	}
	var err error
	s.block(from, func() {
		if s.c.wait(context.Background(), room) != nil {
			err = contexts.ErrStopped
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		from.waitingOn = nil
	})
	return err
}

// mayWait records that one context waits for another, unless that would close a cycle. Then the queue must grow.
func (s *parallel) mayWait(from, to *place) bool {
	s.mu.Lock()
	p := to
	for p != nil && p != from {
		p = p.waitingOn
	}
	warn := p != nil && !s.warned
	if p == nil {
		from.waitingOn = to
	} else {
		s.warned = true
	}
	s.mu.Unlock()
	if warn {
		s.c.logf(Warn, "Context %s would deadlock waiting for room in the input queue of %s, so that queue grows past its %d entries",
			from, to, s.c.config.InputQueueSize)
	}
	return p == nil
}

func (p *place) String() string { return fmt.Sprintf("%q (%d)", p.ref.Name, p.ref.ID) }

// work is the goroutine of a context that has entries.
func (s *parallel) work() {
	p := s.nextWoken()
	r := p.runner
	r.begin()
	s.acquire(p)
	for batch := p.queue.take(); batch != nil; batch = p.queue.take() {
		s.handle(p, batch)
		p.setAlarm()
	}
	r.machine.Rest()
	s.release()
	r.end()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy[p]--; s.busy[p] == 0 {
		delete(s.busy, p)
	}
	if len(s.busy) == 0 {
		s.warned = false
		s.idle.Broadcast()
	}
}

func (s *parallel) handle(p *place, batch []entry) {
	for len(batch) > 0 {
		part := batch[:min(stride, len(batch))]
		for i := range part {
			if !s.c.stopped.Load() {
				p.handle(&part[i])
			}
		}
		clear(part)
		p.queue.done(len(part), s.c.config.InputQueueSize)
		batch = batch[len(part):]
	}
}

func (s *parallel) block(p *place, wait func()) {
	if p == nil {
		wait()
		return
	}
	s.release()
	p.runner.park(profiler.Blocked, wait)
	s.acquire(p)
}

func (s *parallel) acquire(p *place) {
	select {
	case s.slots <- struct{}{}:
	default:
		s.runQueue.Add(1)
		s.mu.Lock()
		if !s.slicing {
			s.slicing = true
			go s.slice()
		}
		s.mu.Unlock()
		p.runner.park(profiler.Runnable, func() { s.slots <- struct{}{} })
		s.runQueue.Add(-1)
	}
	p.runner.overdue.Store(false)
}

func (s *parallel) release() { <-s.slots }

// slice ends the turns of running contexts, for as long as others wait.
func (s *parallel) slice() {
	for {
		time.Sleep(timeSlice)
		s.mu.Lock()
		if s.slicing = s.runQueue.Load() > 0; !s.slicing {
			s.mu.Unlock()
			return
		}
		for p := range s.busy {
			p.runner.overdue.Store(true)
			p.runner.machine.Interrupt()
		}
		s.mu.Unlock()
	}
}

func (s *parallel) share(p *place) {
	if p.runner.overdue.Load() {
		s.release()
		s.acquire(p)
	}
}
