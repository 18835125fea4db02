package correlator

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
)

// The profiler's usual and highest rates, in ticks a second.
const (
	DefaultProfileFrequency = 1000
	MaxProfileFrequency     = 10_000
)

// profile is the sampler. On each tick it interrupts the busy contexts, and each charges the ticks that have
// passed to what it is doing when it next polls: at a jump, a call, a return, after a method, or between steps of
// matching. A context that is waiting is read without its help.
type profile struct {
	recording atomic.Pointer[[]*profiler.Recorder] // the sampler runs while there are any

	mu            sync.Mutex
	main          *profiler.Recorder // the one that StartProfile switches on
	mainFrequency int
	frequency     int // of the sampler
	stop, stopped chan struct{}
}

func (p *profile) recorders() []*profiler.Recorder {
	if list := p.recording.Load(); list != nil {
		return *list
	}
	return nil
}

// rate returns the frequency that a new recorder gets. There is one sampler, so it is that of any others.
func (p *profile) rate(wanted int) int {
	if len(p.recorders()) > 0 {
		return p.frequency
	}
	if wanted <= 0 {
		return DefaultProfileFrequency
	}
	return min(wanted, MaxProfileFrequency)
}

func (c *Correlator) attach(r *profiler.Recorder, frequency int) {
	p := &c.profile
	list := append(slices.Clip(p.recorders()), r)
	if p.recording.Store(&list); len(list) == 1 {
		p.frequency, p.stop, p.stopped = frequency, make(chan struct{}), make(chan struct{})
		go c.sample(time.Second/time.Duration(frequency), p.stop, p.stopped)
	}
}

func (p *profile) detach(r *profiler.Recorder) {
	before := p.recorders()
	list := without(before, r)
	if p.recording.Store(&list); len(before) > 0 && len(list) == 0 {
		close(p.stop)
		<-p.stopped
	}
}

// StartProfile starts sampling at the given frequency, or the default if that is 0. It adds to the samples taken
// so far, unless the frequency differs. The sampler needs a thread of its own: when all of GOMAXPROCS are busy
// with contexts, the totals stay right but the samples are few.
func (c *Correlator) StartProfile(frequency int) {
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	p.detach(p.main)
	if frequency = p.rate(frequency); frequency != p.mainFrequency {
		p.main, p.mainFrequency = profiler.NewRecorder(frequency), frequency
	}
	c.attach(p.main, frequency)
}

// StopProfile stops sampling, and keeps the samples.
func (c *Correlator) StopProfile() {
	c.profile.mu.Lock()
	defer c.profile.mu.Unlock()
	c.profile.detach(c.profile.main)
}

func (p *profile) mainRecorder() *profiler.Recorder {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.main == nil {
		return profiler.NewRecorder(DefaultProfileFrequency)
	}
	return p.main
}

// ResetProfile discards the samples.
func (c *Correlator) ResetProfile() { c.profile.mainRecorder().Reset() }

// Profile returns the samples so far.
func (c *Correlator) Profile() *profiler.Profile { return c.snapshot(c.profile.mainRecorder()) }

func (c *Correlator) snapshot(r *profiler.Recorder) *profiler.Profile {
	var infos []profiler.ContextInfo
	c.visitAll(func(p *place) {
		infos = append(infos, profiler.ContextInfo{ID: p.ref.ID, Name: p.ref.Name, Empty: p.state.Counts().Instances == 0})
	})
	return r.Snapshot(infos)
}

// ProfileWatch is a profile of one interval, which neither affects nor is affected by StartProfile and the rest.
type ProfileWatch struct {
	c        *Correlator
	recorder *profiler.Recorder
}

// WatchProfile starts a ProfileWatch. If a profile is already being taken, it has that one's frequency.
func (c *Correlator) WatchProfile(frequency int) *ProfileWatch {
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	frequency = p.rate(frequency)
	w := &ProfileWatch{c, profiler.NewRecorder(frequency)}
	c.attach(w.recorder, frequency)
	return w
}

// Stop ends the interval and returns its samples.
func (w *ProfileWatch) Stop() *profiler.Profile {
	p := &w.c.profile
	p.mu.Lock()
	p.detach(w.recorder)
	p.mu.Unlock()
	return w.c.snapshot(w.recorder)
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
		for _, r := range c.profile.recorders() {
			r.Elapse(ticks)
		}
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
	for _, recorder := range p.recorders() {
		recorder.Add(sample, ticks)
	}
}
