package correlator

import (
	"cmp"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/profiler"
)

// The profiler's usual and highest rates, in ticks a second.
const (
	DefaultProfileFrequency = 1000
	MaxProfileFrequency     = 10_000
)

// profile is the recorders that the sampler feeds.
type profile struct {
	recording   atomic.Pointer[[]*profiler.Recorder] // the sampler runs while there are any
	timekeeper  atomic.Pointer[profiler.Timekeeper]
	graph       atomic.Pointer[profiler.Recorder] // that of TimeGraph
	queuedTicks int64                             // that chargeQueued has put off; guarded by places.mu

	mu            sync.Mutex
	main          *profiler.Recorder // the one that StartProfile switches on
	frequency     int                // of the sampler
	chosen        int                // by SetProfileFrequency, or 0
	stop, stopped chan struct{}
	// How far the recorders have been told of the totals that are read instead of sampled.
	inputs     int64
	collection float64 // in seconds
}

func (p *profile) recorders() []*profiler.Recorder {
	if list := p.recording.Load(); list != nil {
		return *list
	}
	return nil
}

func (p *profile) rate() int { return cmp.Or(p.chosen, DefaultProfileFrequency) }

func (c *Correlator) startSampler() {
	p := &c.profile
	p.stop, p.stopped = make(chan struct{}), make(chan struct{})
	go c.sample(time.Second/time.Duration(p.frequency), p.stop, p.stopped)
}

func (p *profile) stopSampler() {
	close(p.stop)
	<-p.stopped
}

func (c *Correlator) attach(r *profiler.Recorder) {
	p := &c.profile
	c.readTotals()
	list := append(slices.Clip(p.recorders()), r)
	if p.recording.Store(&list); len(list) == 1 {
		c.startSampler()
	}
}

// readTotals tells the recorders of the input and the garbage collection since it was last called.
func (c *Correlator) readTotals() {
	p := &c.profile
	inputs, ticks := c.received(), int64((collectionSeconds()-p.collection)*float64(p.frequency))
	for _, r := range p.recorders() {
		r.AddInputs(inputs - p.inputs)
	}
	p.add(profiler.Sample{ContextID: profiler.Engine, Activity: ";GC-mark"}, ticks)
	p.inputs, p.collection = inputs, p.collection+float64(ticks)/float64(p.frequency)
}

func (c *Correlator) received() (n int64) {
	if s := c.serial; s != nil {
		s.visit(func() { n = s.received })
	}
	return n + c.totals.received.Load()
}

// collectionSeconds returns the processor time of the process's background collectors. The rest of the collector's
// work is done by whoever allocates, and is sampled there.
func collectionSeconds() float64 {
	samples := []metrics.Sample{{Name: "/cpu/classes/gc/mark/dedicated:cpu-seconds"}, {Name: "/cpu/classes/gc/mark/idle:cpu-seconds"}}
	metrics.Read(samples)
	return samples[0].Value.Float64() + samples[1].Value.Float64()
}

func (c *Correlator) detach(r *profiler.Recorder) {
	p := &c.profile
	before := p.recorders()
	if !slices.Contains(before, r) {
		return
	}
	c.readTotals()
	list := without(before, r)
	if p.recording.Store(&list); len(list) == 0 {
		p.stopSampler()
	}
}

// ProfileFrequency returns how many samples are taken a second while profiling.
func (c *Correlator) ProfileFrequency() int {
	c.profile.mu.Lock()
	defer c.profile.mu.Unlock()
	return c.profile.rate()
}

// SetProfileFrequency changes that, up to MaxProfileFrequency; 0 leaves it. A change discards the samples of
// StartProfile.
func (c *Correlator) SetProfileFrequency(frequency int) {
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	if frequency = min(frequency, MaxProfileFrequency); frequency <= 0 || frequency == p.rate() {
		return
	}
	p.chosen = frequency
	if slices.Contains(p.recorders(), p.main) {
		c.retime(frequency)
	}
	if p.main != nil {
		p.main.Reset()
		p.main.Retime(frequency)
	}
}

// retime changes the frequency of the sampler, and so of all that it feeds.
func (c *Correlator) retime(frequency int) {
	p := &c.profile
	if len(p.recorders()) > 0 && frequency != p.frequency {
		c.readTotals()
		p.stopSampler()
		for _, r := range p.recorders() {
			r.Retime(frequency)
		}
		defer c.startSampler()
	}
	p.frequency = frequency
}

// StartProfile calls SetProfileFrequency and starts sampling, which adds to the samples taken so far. The sampler
// needs a thread of its own: when all of GOMAXPROCS are busy, the totals stay right but the samples are few.
func (c *Correlator) StartProfile(frequency int) {
	c.SetProfileFrequency(frequency)
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.main == nil {
		p.main = profiler.NewRecorder(p.rate())
	}
	if !slices.Contains(p.recorders(), p.main) {
		c.retime(p.rate())
		c.attach(p.main)
	}
}

// StopProfile stops sampling, and keeps the samples.
func (c *Correlator) StopProfile() {
	c.profile.mu.Lock()
	defer c.profile.mu.Unlock()
	c.detach(c.profile.main)
}

// mainRecorder returns the recorder of StartProfile, brought up to date.
func (c *Correlator) mainRecorder() *profiler.Recorder {
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.recorders()) > 0 {
		c.readTotals()
	}
	if p.main == nil {
		return profiler.NewRecorder(p.rate())
	}
	return p.main
}

// ResetProfile discards the samples.
func (c *Correlator) ResetProfile() { c.mainRecorder().Reset() }

// Profile returns the samples so far.
func (c *Correlator) Profile() *profiler.Profile { return c.snapshot(c.mainRecorder()) }

func (c *Correlator) snapshot(r *profiler.Recorder) *profiler.Profile {
	var infos []profiler.ContextInfo
	c.visitAll(func(p *place) {
		infos = append(infos, profiler.ContextInfo{ID: p.ref.ID, Name: p.ref.Name, Empty: p.state.Counts().Instances == 0})
	})
	return r.Snapshot(infos)
}

// ProfileWatch is a profile of one interval, which StartProfile and the rest leave alone.
type ProfileWatch struct {
	c        *Correlator
	recorder *profiler.Recorder
}

// WatchProfile starts a ProfileWatch, at ProfileFrequency if frequency is 0. There is one sampler, so while
// another profile is being taken the watch has that one's frequency.
func (c *Correlator) WatchProfile(frequency int) *ProfileWatch {
	p := &c.profile
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.recorders()) == 0 || p.onlyTimesGraph() {
		c.retime(cmp.Or(min(max(frequency, 0), MaxProfileFrequency), p.rate()))
	}
	w := &ProfileWatch{c, profiler.NewRecorder(p.frequency)}
	c.attach(w.recorder)
	return w
}

// Stop ends the interval and returns its samples.
func (w *ProfileWatch) Stop() *profiler.Profile {
	p := &w.c.profile
	p.mu.Lock()
	w.c.detach(w.recorder)
	p.mu.Unlock()
	return w.c.snapshot(w.recorder)
}
