package correlator

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// archive saves or restores a correlator that stands still. It is the value.Linker, and contexts.Loaded.
type archive struct {
	*value.Codec
	c              *Correlator
	contexts       contexts.Archive
	persistentOnly bool
	places         []*place // in order of first mention
	ids            map[int64]bool
}

func newArchive(c *Correlator, codec *value.Codec) *archive {
	a := &archive{Codec: codec, c: c, ids: map[int64]bool{}}
	a.contexts = contexts.Archive{Codec: codec, Loaded: a}
	codec.Linker = a
	return a
}

func (a *archive) correlator() {
	c := a.c
	a.persistentOnly = a.Bool(c.config.PersistentOnly)
	seed, now := a.Uint(c.config.Seed), a.Float(c.Now())
	a.Require(now >= 0 && now <= MaxTime, "the time")
	if a.Restoring() {
		c.config.Seed = seed
		c.clock.set(math.Abs(now))
	}
	a.catalog()
	groups := a.groupNames()
	var shared []*contexts.SharedGlobals
	for _, name := range groups {
		shared = append(shared, &c.groups.by(name).globals)
	}
	a.plugins()
	value.CodeList(a.Codec, c.livePlaces(), func(p *place) *place {
		if p == nil {
			return placeOf(a.Codec.Context(nil))
		}
		return placeOf(a.Codec.Context(&p.ref))
	})
	for i := 0; i < len(a.places); i++ { // values lead to further contexts
		if p := a.places[i]; p == c.main {
			a.place(p, shared)
		} else {
			a.place(p, nil)
		}
	}
	a.layouts(groups)
	a.channels()
	a.counts()
}

// Context implements value.Linker.
func (a *archive) Context(ref *value.Context) *value.Context {
	saved := cmp.Or(ref, &value.Context{})
	id, name, public := a.Int(saved.ID), a.Text(saved.Name), a.Bool(saved.Public)
	a.Require(!a.ids[id], "a context's id")
	a.ids[id] = true
	switch {
	case !a.Restoring():
	case id == a.c.main.ref.ID:
		ref = &a.c.main.ref
	default:
		ref = &a.c.newPlace(name, public).ref
		ref.ID = id
	}
	a.places = append(a.places, placeOf(ref))
	return ref
}

func (a *archive) place(p *place, shared []*contexts.SharedGlobals) {
	if a.Bool(p.random != nil) {
		p.Random()
		state, err := p.source.MarshalBinary()
		a.Check(err)
		a.Require(p.source.UnmarshalBinary([]byte(a.Text(string(state)))) == nil, "a random generator")
	}
	alarm := a.Float(math.Float64frombits(p.alarmTime.Load()))
	a.contexts.Context(p.state, shared)
	a.Require(alarm >= 0 && p.state.Now() <= a.c.Now(), "a context's time")
	if alarm = min(alarm, p.state.NextTimer()); a.Restoring() && alarm <= math.MaxFloat64 {
		a.c.clock.alarms.Add(&p.alarm, alarm, &a.c.clock.lane)
		p.alarmTime.Store(math.Float64bits(alarm))
	}
}

// channels codes the order in which contexts hear each channel. Their instances have subscribed already.
func (a *archive) channels() {
	ch, order := &a.c.channels, map[string][]int64{}
	for name, places := range ch.contexts {
		for _, p := range places {
			order[name] = append(order[name], p.ref.ID)
		}
	}
	order = value.CodeMap(a.Codec, order, a.Text, func(ids []int64) []int64 { return value.CodeList(a.Codec, ids, a.Int) })
	if !a.Restoring() {
		return
	}
	ch.update(func() {
		for name, places := range ch.contexts {
			turn := map[int64]int{}
			for i, id := range order[name] {
				turn[id] = i
			}
			slices.SortFunc(places, func(p, q *place) int { return turn[p.ref.ID] - turn[q.ref.ID] })
		}
	})
}

func (a *archive) counts() {
	c, t := a.c, &a.c.totals
	count := func(n *atomic.Int64) {
		if saved := a.Int(n.Load()); a.Restoring() {
			n.Store(saved)
		}
	}
	for _, n := range []*atomic.Int64{&c.lastContext, &c.lastInstance, &c.lastUnique, &t.published, &t.delivered, &t.dropped, &t.uncaught} {
		count(n)
	}
	counters := map[string]*atomic.Int64{}
	for name, n := range c.counters.Range {
		counters[name.(string)] = n.(*atomic.Int64)
	}
	counters = value.CodeMap(a.Codec, counters, a.Text, func(n *atomic.Int64) *atomic.Int64 {
		n = cmp.Or(n, new(atomic.Int64))
		count(n)
		return n
	})
	retired := &c.places.retired
	received, processed, routed := a.Int(c.serial.received), a.Int(retired.Processed), a.Int(retired.Routed)
	unheard := value.CodeMap(a.Codec, t.unheard, a.Text, a.Int)
	if !a.Restoring() {
		return
	}
	for name, n := range counters {
		c.counters.Store(name, n)
	}
	c.serial.received, retired.Processed, retired.Routed = received, processed, routed
	if len(unheard) > 0 {
		t.unheard = unheard
	}
}

// imported returns the plug-ins that have been imported, by name.
func (a *archive) imported() map[string]*plugin.Instance {
	a.c.plugins.mu.Lock()
	defer a.c.plugins.mu.Unlock()
	return maps.Clone(a.c.plugins.instances)
}

// plugin codes a reference to a plug-in.
func (a *archive) plugin(name string) *plugin.Instance {
	type pluginName string
	name = string(value.CodeShared(a.Codec, pluginName(name), func() pluginName { return pluginName(a.Text(name)) }))
	if a.c.plugin(name) == nil {
		a.Check(fmt.Errorf("the plug-in %q is not installed", name))
	}
	a.c.plugins.mu.Lock()
	defer a.c.plugins.mu.Unlock()
	return a.c.plugins.instances[name]
}

func (a *archive) plugins() {
	var names []string
	for name, in := range a.imported() {
		if !a.Restoring() && in.HasState(!a.persistentOnly) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	value.CodeList(a.Codec, names, func(name string) string {
		a.plugin(name).CodeState(a.Codec, !a.persistentOnly)
		return name
	})
}

// Chunk implements value.Linker.
func (a *archive) Chunk(chunk value.Chunk) value.Chunk {
	in := a.plugin(chunk.Owner)
	return value.Chunk{Owner: in.Methods().Name, Data: in.CodeChunk(a.Codec, chunk.Data)}
}

// PluginMethod implements value.Linker.
func (a *archive) PluginMethod(method *types.Action) *types.Action {
	owner := ""
	for name, in := range a.imported() {
		if slices.Contains(in.Methods().Methods, method) {
			owner = name
		}
	}
	in, name := a.plugin(owner).Methods(), a.Text(method.Name)
	i := slices.IndexFunc(in.Methods, func(m *types.Action) bool { return m.Name == name })
	if i < 0 {
		a.Check(fmt.Errorf("the plug-in %q has no method %q", in.Name, name))
	}
	return in.Methods[i]
}
