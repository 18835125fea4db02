package contexts

import (
	"cmp"
	"math"
	"slices"

	"github.com/weir-epl/weir/contexts/stream"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Archive saves or restores the contexts of one correlator, between inputs.
type Archive struct {
	*value.Codec
	Loaded Loaded
	// Met, if set, is told of each record that an instance reaches.
	Met func(*Instance, *value.Record)

	sites  sites
	kept   map[*state][]int // see keptNodes
	timers []savedTimer     // of the context being restored
}

// Loaded is what an Archive needs to know of the correlator's code.
type Loaded interface {
	Code
	// Monitor returns the loaded monitor of a type, or nil.
	Monitor(*types.Type) *Monitor
	// Keeps reports whether a monitor's instances are to be saved.
	Keeps(*Monitor) bool
}

// savedTimer is a timer that waits to be queued in its turn.
type savedTimer struct {
	time  float64
	age   uint64
	timer *alarm
	lane  *timer.Lane[unowned]
}

// family is the instances that work on one record of globals: nearly always just one. Only they can share values.
type family struct {
	*Archive
	context   *Context
	globals   *value.Record
	instances []*Instance
	streams   stream.Archive
	listeners map[uint64]*attempt // by number; made when a handle is first restored
}

// Context codes a context, which is new if it is being restored. shared are the SharedGlobals that it holds.
func (a *Archive) Context(c *Context, shared []*SharedGlobals) {
	c.now, c.listenerCount = a.Float(c.now), a.Uint(c.listenerCount)
	a.Require(c.now >= 0 && !math.Signbit(c.now) && c.listenerCount < 1<<62, "a context's clock or count")
	c.counts.Processed, c.counts.Routed = a.Int(c.counts.Processed), a.Int(c.counts.Routed)

	var oldestFirst []*Instance
	for in := range c.Instances {
		if a.Loaded.Keeps(in.Monitor) {
			oldestFirst = append(oldestFirst, in)
		}
	}
	slices.Reverse(oldestFirst)

	var families []*family
	numbers := map[*value.Record]int{} // of the families being saved, by their globals
	member := func(globals *value.Record) *family {
		i, known := numbers[globals]
		if !known {
			i = len(families)
		}
		if i = a.Index(i, len(families)+1); i == len(families) {
			families, numbers[globals] = append(families, &family{globals: globals}), i
		}
		return families[i]
	}
	value.CodeList(a.Codec, oldestFirst, func(in *Instance) *Instance {
		in = a.instance(c, in)
		f := member(in.globals)
		f.instances = append(f.instances, in)
		return in
	})
	holders := make([]*family, len(shared))
	for i, s := range shared {
		if a.Bool(s.record != nil) {
			holders[i] = member(s.record)
		}
	}
	for i, f := range families {
		f.Archive, f.context = a, c
		f.code()
		families[i] = nil
	}
	for i, f := range holders {
		if f != nil {
			shared[i].record = f.globals
		}
	}
	a.queueTimers(c)
}

func (a *Archive) instance(c *Context, in *Instance) *Instance {
	if !a.Restoring() {
		a.Type(in.Monitor.Code.Type)
		a.Int(in.ID)
		a.subscriptions(in.subscriptions)
		return in
	}
	in = &Instance{Monitor: a.Loaded.Monitor(a.Type(nil)), ID: a.Int(0)}
	a.Require(in.Monitor != nil, "an instance's monitor")
	in.Monitor.instances.Add(1)
	c.InstanceCreated(c.ref)
	c.adopt(in)
	if in.subscriptions = a.subscriptions(nil); len(in.subscriptions) == 0 {
		in.subscriptions = nil
	}
	for channel := range in.subscriptions {
		if increment(&c.subscriptions, channel) {
			c.Join(channel)
		}
	}
	return in
}

func (a *Archive) subscriptions(counts map[string]int) map[string]int {
	return value.CodeMap(a.Codec, counts, a.Text, func(n int) int { return a.Index(n-1, math.MaxInt) + 1 })
}

// code names every listener and stream before any value, since values hold handles to them.
func (f *family) code() {
	c := f.context
	var monitor *types.Type
	if f.globals != nil {
		monitor = f.globals.Type()
	}
	monitor = f.Type(monitor)
	f.Require(monitor.Kind == types.KindMonitor, "a record of globals")
	scope := value.Scope{Monitor: monitor, Handle: f.handle}
	if f.Met != nil && len(f.instances) > 0 {
		scope.Met = func(r *value.Record) { f.Met(cmp.Or(c.running, f.instances[0]), r) }
	}
	f.Enter(scope)
	f.streams = stream.Archive{Codec: f.Codec, Consumer: f.consumer}

	defer func() { c.running = nil }()
	for _, in := range f.instances {
		c.running = in // statements are counted by monitor
		f.RequireRuns(in.Monitor.Code.Type)
		f.nameListeners(in)
		f.nameStreams(in)
	}
	c.running = nil
	f.globals = f.Value(monitor, f.globals.Value()).Record()
	for _, in := range f.instances {
		c.running, in.globals = in, f.globals
		for at := in.attempts; at != nil; at = at.next {
			if at.state != nil {
				f.attempt(at)
			}
		}
		if s := in.streams; s != nil && s.Live() {
			f.streams.Contents(s.Network)
			if f.Bool(s.clock.timer.Active()) {
				f.timer(&s.clock.timer, &s.lane)
			}
		}
	}
}

func (f *family) nameStreams(in *Instance) {
	if !f.Bool(in.streams != nil && in.streams.Live()) {
		return
	}
	c := f.context
	f.streams.Consumers(c.streamsOf(in).Network, c.countConsumer)
	f.Require(in.streams.Live(), "a stream network")
}

// The kinds of listener and stream value.
const (
	noHandle = iota // empty, or ended, which no program can tell apart
	patternHandle
	nodeHandle
	handleKinds
)

func (f *family) handle(t *types.Type, v value.Value) value.Value {
	kind := noHandle
	if node, _ := stream.NodeOf(v); node != nil {
		kind = nodeHandle
	} else if f.context.Alive(t.Kind, v) {
		kind = patternHandle
	}
	switch f.Index(kind, handleKinds) {
	case noHandle:
		return value.Value{}
	case nodeHandle:
		return f.streams.Handle(t, v)
	}
	_, number := value.HandleParts[attempt](v)
	if number = f.Uint(number); !f.Restoring() {
		return v
	}
	first := f.listener(number)
	f.Require(first != nil && t.Kind == types.KindListener, "a listener value")
	return value.Handle(first, number)
}

// listener finds a restored on statement's first attempt.
func (f *family) listener(number uint64) *attempt {
	if f.listeners == nil {
		f.listeners = map[uint64]*attempt{}
		for _, in := range f.instances {
			for at := in.attempts; at != nil; at = at.next {
				if at.first() == at && (at.extra == nil || at.extra.source == nil) {
					f.listeners[at.listener] = at
				}
			}
		}
	}
	return f.listeners[number]
}

func (f *family) timer(t *alarm, lane *timer.Lane[unowned]) {
	if f.Restoring() {
		f.timers = append(f.timers, savedTimer{f.Float(0), f.Uint(0), t, lane})
	} else {
		f.Float(t.Time())
		f.Uint(f.context.timers.Age(t))
	}
}

func (a *Archive) queueTimers(c *Context) {
	slices.SortFunc(a.timers, func(x, y savedTimer) int { return cmp.Or(cmp.Compare(x.time, y.time), cmp.Compare(y.age, x.age)) })
	for _, t := range a.timers {
		c.timers.Add(t.timer, t.time, t.lane)
	}
	a.timers = nil
}
