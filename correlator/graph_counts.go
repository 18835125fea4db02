package correlator

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/profiler"
)

// update changes a node's totals, and its part in one context.
func (d *draft) update(id int64, name string, change func(*GraphWork)) *GraphContext {
	if d.contexts[id] == nil {
		d.contexts[id] = &GraphContext{ID: id, Name: name}
	}
	change(&d.GraphWork)
	change(&d.contexts[id].GraphWork)
	return d.contexts[id]
}

func (b *graphBuilder) addCounts(s *Statement) {
	m := b.monitor(s.Monitor)
	if s.Unloaded && m.loaded { // an earlier monitor of the same name
		return
	}
	// The monitor may have ended, or have come by this code through an action value.
	if b.reach(m, s.Site.In); m.File == "" && s.Owner == s.Monitor {
		m.locate(s.Site.In.Owner)
	}
	update := func(node *draft, change func(*GraphWork)) { node.update(s.Context, s.ContextName, change) }
	if query := m.nodes[s.Site]; query != nil {
		update(query, func(w *GraphWork) {
			if w.Instances += s.Alive; s.Alive > 0 {
				w.State = StateIdle
			}
		})
	} else if s.Sender == nil {
		update(m.draft, func(w *GraphWork) { w.Listeners += s.Alive })
	}
	for i, f := range m.flows[s.Site] {
		if f.Count += s.Fired + s.Total; s.Sender != nil {
			update(f.node, func(w *GraphWork) { w.EventsOut += s.Total })
			for name, n := range s.ByType {
				f.byType[name] += n
			}
			continue
		}
		if i == 0 { // the two sides of a join share their activations
			update(f.node, func(w *GraphWork) { w.EventsIn += s.Fired })
		}
		if f.feeder != nil {
			update(f.feeder, func(w *GraphWork) { w.EventsOut += s.Fired })
		}
	}
}

// busier returns the state that says more.
func busier(a, b string) string {
	order := []string{StateIdle, StateRunning, StateBlocked}
	if slices.Index(order, a) > slices.Index(order, b) {
		return a
	}
	return b
}

func (b *graphBuilder) addContext(p *place) {
	parts := map[*contexts.Monitor]*GraphContext{}
	for in := range p.state.Instances {
		part := parts[in.Monitor]
		if part == nil {
			part = &GraphContext{}
			parts[in.Monitor] = part
		}
		if part.Instances++; part.Instances <= maxGraphInstances {
			member := GraphInstance{ID: in.ID, Channels: in.Channels()}
			member.Listeners, member.MoreListeners = in.Listeners(maxGraphListeners)
			part.Members = append(part.Members, member)
		}
	}
	running, _, _ := p.state.Activity()
	channels := p.state.Channels()
	for monitor, part := range parts {
		state := StateIdle
		if r := p.runner; r.parked && r.current == p && running != nil && running.Monitor == monitor {
			if state = StateRunning; r.state == profiler.Blocked {
				state = StateBlocked
			}
		}
		m := b.monitor(monitor.Name())
		context := m.update(p.ref.ID, p.ref.Name, func(w *GraphWork) {
			w.Instances += part.Instances
			w.State = busier(w.State, state)
		})
		slices.Reverse(part.Members)
		context.Queue, context.Members, context.InstancesLeftOut = p.queue.length(), part.Members, part.Instances-len(part.Members)
		for _, channel := range channels {
			m.hears[channel] = true
		}
	}
}

func (b *graphBuilder) addPorts(c *Correlator) {
	c.ports.mu.Lock()
	list := slices.Clone(c.ports.list)
	c.ports.mu.Unlock()
	times, unclaimed := c.Timekeeper().Log(), c.received()
	for _, p := range list {
		d := p.draft(times)
		b.ends, unclaimed = append(b.ends, d), unclaimed-d.EventsOut
	}
	if p := c.ports.input; p != nil {
		if d := p.draft(nil); d.EventsOut > 0 {
			d.Name, d.State = "input", StateOpen
			b.ends = append(b.ends, d)
		}
	} else if unclaimed > 0 {
		b.end(SourceNode, InputNode, "input", "").EventsOut = unclaimed
	}
}

func (p *Port) draft(times profiler.NodeLog) *draft {
	p.mu.Lock()
	defer p.mu.Unlock()
	node := p.config.Node
	d := newDraft(GraphNode{ID: p.id, Kind: p.config.kind(), Name: node.Instance, Detail: node.Type, File: node.File, Channels: p.config.Channels})
	d.Wall, d.CPU = p.wall, times[profiler.NodeEntry{Operation: profiler.Execute, Node: node}].Time
	if d.Instances = p.users; p.users > 0 {
		d.State, d.Wall = StateOpen, p.wall+time.Since(p.opened)
	}
	if p.config.Sink {
		d.EventsIn, d.BytesWritten, d.unheardOnly = p.events, p.bytes, p.config.UnheardOnly
		return d
	}
	d.EventsOut, d.BytesRead = p.events, p.bytes
	for _, name := range slices.Sorted(maps.Keys(p.byType)) {
		d.addInput(name, p.byType[name])
	}
	return d
}

// addInput gives a source a type of event that it reads.
func (d *draft) addInput(event string, count int64) {
	d.outputs = append(d.outputs, &flowDraft{
		GraphFlow: GraphFlow{Verb: VerbInput, Events: []string{event}, Count: count},
		byType:    map[string]int64{event: count}, inward: true,
	})
}

// graphFrequency is low, since the graph is timed for as long as the correlator runs.
const graphFrequency = 100

// TimeGraph starts sampling the times of the Graph, unless that has been done. They are 0 until then. A source
// or sink is timed if it connects afterwards.
func (c *Correlator) TimeGraph() {
	c.timing.Do(func() {
		c.profile.timekeeper.CompareAndSwap(nil, profiler.NewTimekeeper())
		c.profile.graph.Store(c.WatchProfile(graphFrequency).recorder)
	})
}

// onlyTimesGraph reports whether the sampler is free to take another frequency.
func (p *profile) onlyTimesGraph() bool {
	list := p.recorders()
	return len(list) == 1 && list[0] == p.graph.Load()
}

// GraphProfile returns the samples since TimeGraph and the time that one tick stands for, or nil.
func (c *Correlator) GraphProfile() (*profiler.Profile, time.Duration) {
	p := &c.profile
	recorder := p.graph.Load()
	if recorder == nil {
		return nil, 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c.readTotals()
	return c.snapshot(recorder), time.Second / time.Duration(p.frequency)
}

func (b *graphBuilder) addTimes(c *Correlator) {
	profile, tick := c.GraphProfile()
	if profile == nil {
		return
	}
	b.graph.Timed = time.Duration(profile.Ticks()) * tick
	for sample, ticks := range profile.Samples {
		var cpu time.Duration
		wall := time.Duration(ticks) * tick
		if sample.State == profiler.Running || sample.State == profiler.Plugin {
			cpu = wall
		}
		if sample.Monitor == "" {
			b.graph.EngineCPU += cpu
			continue
		}
		m := b.monitor(sample.Monitor)
		node, id, name := m.charged(sample.Stack), sample.ContextID, sample.ContextName
		if node.contexts[id] == nil { // the time goes where the counts have gone
			id, name = EndedContexts, "(ended)"
		}
		node.update(id, name, func(w *GraphWork) { w.Wall, w.CPU = w.Wall+wall, w.CPU+cpu })
	}
}

// charged returns the query that a stack works for, or else the monitor.
func (m *monitorDraft) charged(stack []profiler.Frame) *draft {
	if n := len(stack); n > 0 && stack[n-1].Action == streamAction {
		root := stack[n-1]
		if n > 1 && strings.HasPrefix(stack[n-2].Action, "::listenerAction::") { // a query and its listener can share a line
			return m.draft
		}
		for _, q := range m.queries {
			if q.File == root.File && q.Line == root.Line {
				return q
			}
		}
	}
	return m.draft
}
