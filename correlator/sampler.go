package correlator

import (
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/bytecode"
)

// The names of what a context does outside EPL code. Matching is named after the event's type.
const (
	matchingSuffix   = ":Event"
	timersActivity   = "Timers"
	inputActivity    = "Input"
	snapshotActivity = "Snapshot"
	streamAction     = "::stream::"
)

// sample is the sampler. On each tick it interrupts the busy contexts, and each charges the ticks that have passed
// to what it is doing when it next polls: at a jump, a call, a return, around a method, or between steps of
// matching and of a stream network. A context that is waiting is read without its help.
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

func (p *profile) add(sample profiler.Sample, ticks int64) {
	for _, recorder := range p.recorders() {
		recorder.Add(sample, ticks)
	}
}

// charge records what a runner is doing. The caller holds its lock.
func (p *profile) charge(r *runner, ticks int64) {
	at := r.current
	sample := profiler.Sample{ContextID: at.ref.ID, ContextName: at.ref.Name, Stack: r.frames[:0]}
	if method := r.machine.Method; method != nil {
		frame := profiler.Frame{Owner: "(plug-in)", Action: method.Name, Method: true}
		if method.Origin == types.External {
			sample.State = profiler.Plugin
		} else if frame.Owner = ""; method.Owner != nil {
			frame.Owner = method.Owner.Name
		}
		sample.Stack = append(sample.Stack, frame)
	}
	if r.parked {
		sample.State = r.state
	}
	for f := range r.machine.Stack {
		sample.Stack = append(sample.Stack, frameOf(f.Func, f.Line))
	}
	running, matching, ticking := at.state.Activity()
	if in, site := at.state.Streaming(); in != nil {
		running = in
		sample.Stack = append(sample.Stack, profiler.Frame{
			Owner: site.In.Owner.Name, Action: streamAction, File: site.In.File, StartLine: site.Line, Line: site.Line,
		})
	}
	r.frames = sample.Stack
	switch {
	case running != nil:
		sample.Monitor = running.Monitor.Name()
	case matching != nil:
		sample.Activity = matching.Name + matchingSuffix
	case ticking:
		sample.Activity = timersActivity
	case sample.State == profiler.Running:
		sample.Activity = inputActivity
	}
	p.add(sample, ticks)
	if s := at.c.serial; s != nil && len(s.waiting)+s.inHand > 0 {
		p.chargeQueued(at, ticks)
	}
}

func frameOf(fn *bytecode.Func, line int) profiler.Frame {
	return profiler.Frame{Owner: fn.Owner.Name, Action: fn.Name, File: fn.File, StartLine: fn.Line, Line: line}
}

// contextsPerTick bounds the cost of chargeQueued. With more contexts than this, it looks less often.
const contextsPerTick = 32

// chargeQueued charges the contexts of a deterministic correlator that wait for the running one.
func (p *profile) chargeQueued(running *place, ticks int64) {
	all := &running.c.places
	all.mu.Lock()
	defer all.mu.Unlock()
	if p.queuedTicks += ticks; p.queuedTicks*contextsPerTick < int64(len(all.live)) {
		return
	}
	for at := range all.live {
		if at != running && at.queue.length() > 0 {
			p.add(profiler.Sample{ContextID: at.ref.ID, ContextName: at.ref.Name, State: profiler.Runnable}, p.queuedTicks)
		}
	}
	p.queuedTicks = 0
}

// charging gives work that the engine does on a context, such as measuring or saving it, a row of its own in the
// profile. The caller holds the context's runner.
func (p *place) charging(activity string, work func()) {
	earlier := p.runner.ticks.Swap(0)
	work()
	p.c.profile.add(profiler.Sample{ContextID: p.ref.ID, ContextName: p.ref.Name, Activity: activity}, p.runner.ticks.Swap(earlier))
}
