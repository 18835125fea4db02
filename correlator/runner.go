package correlator

import (
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm"
)

// runner is a machine and the right to use it. A parallel context has its own, and the contexts of a
// deterministic correlator share one. Whoever holds mu may touch those contexts. The goroutine that runs them
// lets go whenever it waits, and whenever it is interrupted for a visitor, so no program can keep others out.
type runner struct {
	mu      sync.Mutex
	machine vm.Machine
	current *place // the context that the machine works for

	parked  bool           // work is under way, but waiting
	state   profiler.State // what it waits for
	resumed sync.Cond

	gate    sync.Mutex // held by the one visitor
	visited atomic.Bool
	overdue atomic.Bool      // its time slice is over
	effects int64            // see Progress
	ticks   atomic.Int64     // that the profiler wants charged
	frames  []profiler.Frame // a buffer for doing so
	steps   stepCounter
}

func newRunner() *runner {
	r := &runner{}
	r.resumed.L = &r.mu
	return r
}

// begin takes the runner for a piece of work, and end gives it back.
func (r *runner) begin() {
	r.mu.Lock()
	for r.parked {
		r.resumed.Wait()
	}
}

func (r *runner) end() { r.mu.Unlock() }

// park lets visitors in while the work waits.
func (r *runner) park(state profiler.State, wait func()) {
	r.parked, r.state = true, state
	r.mu.Unlock()
	wait()
	r.mu.Lock()
	r.parked = false
	r.resumed.Broadcast()
}

// visit calls fn while the runner's contexts stand still, perhaps in the middle of an action.
func (r *runner) visit(fn func()) {
	r.gate.Lock()
	defer r.gate.Unlock()
	r.visited.Store(true)
	r.machine.Interrupt()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.visited.Store(false)
	fn()
	if r.parked && r.state != profiler.Running {
		r.machine.Interrupt() // so that the work notices a kill
	}
}

// admitVisitor is the other half of visit, for the goroutine that was interrupted.
func (r *runner) admitVisitor() {
	if r.visited.Load() {
		r.park(profiler.Running, func() {
			r.gate.Lock()
			defer r.gate.Unlock()
		})
	}
}
