package correlator

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
)

// DefaultProfileFrequency is the profiler's usual rate, in ticks a second.
const DefaultProfileFrequency = 1000

// profile is the sampler. On each tick it interrupts the busy contexts, and each charges the ticks that have
// passed to what it is doing when it next polls: at a jump, a call, a return, after a method, or between steps of
// matching. A context that is waiting is read without its help.
type profile struct {
	recorder atomic.Pointer[profiler.Recorder]

	mu        sync.Mutex
	frequency int
	stop      chan struct{} // nil while the profiler is off
	stopped   chan struct{}
}

// StartProfile starts sampling at the given frequency, or the default if that is 0. It adds to the samples taken
// so far, unless the frequency differs. The sampler needs a thread of its own: when all of GOMAXPROCS are busy
// with contexts, the totals stay right but the samples are few.
func (c *Correlator) StartProfile(frequency int) {
	if frequency <= 0 {
		frequency = DefaultProfileFrequency
	}
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	p.halt()
	if frequency != p.frequency {
		p.frequency = frequency
		p.recorder.Store(profiler.NewRecorder(frequency))
	}
	p.stop, p.stopped = make(chan struct{}), make(chan struct{})
	go c.sample(time.Second/time.Duration(frequency), p.stop, p.stopped)
}

// StopProfile stops sampling, and keeps the samples.
func (c *Correlator) StopProfile() {
	c.profile.mu.Lock()
	defer c.profile.mu.Unlock()
	c.profile.halt()
}

func (p *profile) halt() {
	if p.stop != nil {
		close(p.stop)
		<-p.stopped
		p.stop = nil
	}
}

// ResetProfile discards the samples.
func (c *Correlator) ResetProfile() {
	if r := c.profile.recorder.Load(); r != nil {
		r.Reset()
	}
}

// Profile returns the samples so far.
func (c *Correlator) Profile() *profiler.Profile {
	r := c.profile.recorder.Load()
	if r == nil {
		r = profiler.NewRecorder(DefaultProfileFrequency)
	}
	var infos []profiler.ContextInfo
	c.visitAll(func(p *place) {
		infos = append(infos, profiler.ContextInfo{ID: p.ref.ID, Name: p.ref.Name, Empty: p.state.Counts().Instances == 0})
	})
	return r.Snapshot(infos)
}

func (c *Correlator) sample(period time.Duration, stop <-chan struct{}, stopped chan<- struct{}) {
	defer close(stopped)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	start, counted := time.Now(), int64(0)
	for {
		select {
		case <-ticker.C:
		case <-stop:
			return
		case <-c.closed:
			return
		}
		ticks := int64(time.Since(start)/period) - counted
		if ticks == 0 {
			continue
		}
		counted += ticks
		c.profile.recorder.Load().Elapse(ticks)
		for _, r := range c.scheduler.busyRunners() {
			if !r.mu.TryLock() {
				r.ticks.Add(ticks)
				r.machine.Interrupt()
				continue
			}
			if r.parked {
				c.profile.charge(r, ticks)
			}
			r.mu.Unlock()
		}
	}
}

// charge records what a runner is doing. The caller holds its lock.
func (p *profile) charge(r *runner, ticks int64) {
	at := r.current
	sample := profiler.Sample{ContextID: at.ref.ID, ContextName: at.ref.Name, Stack: r.frames[:0]}
	for f := range r.machine.Stack {
		fn := f.Func
		sample.Stack = append(sample.Stack, profiler.Frame{
			Owner: fn.Owner.Name, Action: fn.Name, File: fn.File, StartLine: fn.Line, Line: f.Line,
		})
	}
	r.frames = sample.Stack
	if method := r.machine.Method; r.parked {
		sample.State = r.state
	} else if method != nil && method.Origin == types.External {
		sample.State = profiler.Plugin
	}
	switch running, matching, ticking := at.state.Activity(); {
	case running != nil:
		sample.Monitor = running.Monitor.Name()
	case matching != nil:
		sample.Activity = matching.Name + ":Event"
	case ticking:
		sample.Activity = "Timers"
	case sample.State == profiler.Running:
		sample.Activity = "Input"
	}
	p.recorder.Load().Add(sample, ticks)
}
