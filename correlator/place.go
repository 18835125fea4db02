package correlator

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// place is a context as the correlator sees it: its queue, its runner and its standing among the others. It is
// the context's contexts.Host.
type place struct {
	c      *Correlator
	ref    value.Context
	runner *runner
	state  *contexts.Context
	queue  queue[entry]
	random *rand.Rand
	source *rand.PCG // of random
	posted int64     // entries that it has put in queues
	recent audience  // of the channel that it last sent to

	// tenants counts its instances and the spawns on their way to it. With none, it hears nothing.
	tenants   atomic.Int64
	alarm     timer.Timer[*place] // in clock.alarms
	alarmTime atomic.Uint64       // float bits; infinity while it has none
	waitingOn *place              // whose queue it needs room in; guarded by parallel.mu
	endings   int                 // how often it has lost its last tenant
}

// places are the contexts that have tenants, and the main one.
type places struct {
	mu      sync.Mutex
	live    map[*place]struct{}
	retired contexts.Counts // the totals of the others
	ledger  ledger
}

// entry is an item of a context's input queue. With nothing but a time, it is a clock tick.
type entry struct {
	time    float64
	event   *value.Record
	spawn   *contexts.Spawn
	control func(*place)
}

func (c *Correlator) newPlace(name string, public bool) *place {
	p := &place{c: c, runner: c.scheduler.newRunner()}
	p.ref = value.Context{ID: c.lastContext.Add(1), Name: name, Public: public, State: p}
	p.state = contexts.New(&p.ref, p, &p.runner.machine, c.Now())
	c.tap(p.state)
	if p.runner.current == nil {
		p.resume(0)
	}
	p.alarm.Owner = p
	p.alarmTime.Store(math.Float64bits(math.Inf(1)))
	return p
}

func placeOf(ref *value.Context) *place { return ref.State.(*place) }

func (p *place) retain() {
	all := &p.c.places
	all.mu.Lock()
	defer all.mu.Unlock()
	if p.tenants.Add(1) > 1 {
		return
	}
	if all.live == nil {
		all.live = map[*place]struct{}{}
	}
	all.live[p] = struct{}{}
	if p.ref.Public {
		p.Join(DefaultChannel)
	}
}

// InstanceCreated implements contexts.Host, as do the other exported methods of place.
func (p *place) InstanceCreated(in *value.Context) int64 {
	p.effect()
	placeOf(in).retain()
	return p.c.lastInstance.Add(1)
}

func (p *place) InstanceEnded() {
	all := &p.c.places
	all.mu.Lock()
	defer all.mu.Unlock()
	if p.tenants.Add(-1) > 0 {
		return
	}
	delete(all.live, p)
	if p.ref.Public {
		p.Leave(DefaultChannel)
	}
	processed, routed := p.state.TakeTotals()
	all.retired.Processed += processed
	all.retired.Routed += routed
	p.state.TakeTallies(all.ledger.add)
	p.endings++
}

// livePlaces returns the contexts that are running, in order of creation.
func (c *Correlator) livePlaces() []*place {
	c.places.mu.Lock()
	defer c.places.mu.Unlock()
	return slices.SortedFunc(maps.Keys(c.places.live), byID)
}

func byID(a, b *place) int { return cmp.Compare(a.ref.ID, b.ref.ID) }

// resume readies the context for an input of the given time. The caller has begun p.runner.
func (p *place) resume(time float64) {
	if p.runner.current != p || time > p.state.Now() {
		p.catchUp(time)
	}
}

func (p *place) catchUp(time float64) {
	if r := p.runner; r.current != p {
		r.current = p
		p.state.Resume()
	}
	if time > p.state.Now() { // it is only ticked when a timer is due, so its clock may be behind
		p.state.Advance(time)
	}
}

// handle gives the context an entry of its queue.
func (p *place) handle(e *entry) {
	p.effect()
	switch {
	case e.event != nil:
		p.resume(e.time)
		if p.tenants.Load() > 0 {
			p.state.Process(e.event, e.event.External())
		} else {
			p.c.totals.dropped.Add(1)
		}
		p.runner.machine.Events.Put(e.event)
	case e.spawn != nil:
		p.resume(e.time)
		p.state.SetTracing(p.c.tracing.Load())
		p.state.Start(e.spawn)
	case e.control != nil:
		p.resume(e.time)
		e.control(p)
	default:
		p.resume(0)
		p.state.Advance(e.time)
	}
}

func (p *place) Attend() error {
	r := p.runner
	if ticks := r.ticks.Swap(0); ticks > 0 {
		p.c.profile.charge(r, ticks)
	}
	r.admitVisitor()
	if r.steps.allowance > 0 {
		p.countStep()
	}
	p.c.replayKills()
	p.c.scheduler.share(p)
	if p.c.stopped.Load() {
		return contexts.ErrStopped
	}
	return nil
}

func (p *place) NewContext(name string, public bool) *value.Context {
	p.effect()
	return &p.c.newPlace(name, public).ref
}

func (p *place) QueueSize(ref *value.Context) int {
	if ref == nil {
		return 0
	}
	return placeOf(ref).queue.length()
}

// Random returns the context's own generator, so that parallel contexts do not disturb each other's numbers.
func (p *place) Random() *rand.Rand {
	p.effect()
	if p.random == nil {
		p.source = rand.NewPCG(p.c.config.Seed, uint64(p.ref.ID))
		p.random = rand.New(p.source)
	}
	return p.random
}

func (p *place) UniqueID() int64 {
	p.effect()
	return p.c.lastUnique.Add(1)
}

func (p *place) IncrementCounter(name string) int64 {
	p.effect()
	counter, ok := p.c.counters.Load(name)
	if !ok {
		counter, _ = p.c.counters.LoadOrStore(name, new(atomic.Int64))
	}
	return counter.(*atomic.Int64).Add(1)
}

func (p *place) Zone() *time.Location               { return p.c.config.Zone }
func (p *place) LookupType(name string) *types.Type { return p.c.catalog.event(name) }
func (p *place) Completes(t *types.Type) bool       { return p.c.catalog.completes(t) }
func (p *place) Injections() uint64                 { return p.c.catalog.version.Load() }
