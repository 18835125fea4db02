package correlator

import (
	"cmp"
	"slices"

	"github.com/weir-epl/weir/lang/types"
)

// Inventory is what a correlator holds. Its lists are in order of name or id.
type Inventory struct {
	Monitors   []MonitorInfo
	EventTypes []EventTypeInfo
	Aggregates []string
	Contexts   []ContextInfo
	Receivers  []ReceiverInfo
	Listeners  []ListenerInfo
	// The pending timers, by kind.
	WaitTimers, WithinTimers, AtTimers, StreamTimers int
}

// MonitorInfo describes a monitor.
type MonitorInfo struct {
	Name, File string
	Instances  int
}

// EventTypeInfo describes an event type.
type EventTypeInfo struct {
	Name, File string
	Fields     []FieldInfo
	Templates  int // active, in all contexts
}

// FieldInfo describes a field of an event.
type FieldInfo struct{ Name, Type string }

// ContextInfo describes a running context.
type ContextInfo struct {
	ID               int64
	Name             string
	Public           bool
	Instances, Queue int
	Channels         []string
}

// ReceiverInfo describes a Receiver.
type ReceiverInfo struct {
	ReceiverConfig
	ID    int64
	Queue int
	Slow  bool
}

// ListenerInfo describes what an on statement has done in one context.
type ListenerInfo struct {
	Context             int64
	Owner, Action, File string
	Line                int
	Alive               int
	Created, Fired      int64
}

// Inspect lists what the correlator holds. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Inspect() Inventory {
	var v Inventory
	templates := map[*types.Type]int{}
	c.visitAll(func(p *place) {
		v.addContext(p)
		for t, n := range p.state.Templates {
			templates[t] += n
		}
	})
	slices.SortFunc(v.Listeners, func(a, b ListenerInfo) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(b.Created, a.Created))
	})
	for _, name := range c.catalog.names() {
		switch t, m := c.catalog.lookup(name), c.catalog.monitor(name); {
		case m != nil:
			v.Monitors = append(v.Monitors, MonitorInfo{name, m.Code.Type.Declaration.Source.Name, m.Instances()})
		case t == nil:
		case t.Kind == types.KindAggregate:
			v.Aggregates = append(v.Aggregates, name)
		case t.Kind == types.KindEvent:
			info := EventTypeInfo{Name: name, File: t.Declaration.Source.Name, Templates: templates[t]}
			for _, f := range t.Fields {
				info.Fields = append(info.Fields, FieldInfo{f.Name, f.Type.Name})
			}
			v.EventTypes = append(v.EventTypes, info)
		}
	}
	for _, r := range c.receivers() {
		v.Receivers = append(v.Receivers, ReceiverInfo{r.ReceiverConfig, r.ID, r.Len(), r.Slow()})
	}
	return v
}

func (v *Inventory) addContext(p *place) {
	counts := p.state.Counts()
	v.Contexts = append(v.Contexts, ContextInfo{p.ref.ID, p.ref.Name, p.ref.Public, counts.Instances, p.queue.length(), p.state.Channels()})
	wait, within, at := p.state.PatternTimers()
	v.WaitTimers += wait
	v.WithinTimers += within
	v.AtTimers += at
	v.StreamTimers += counts.Timers - wait - within - at
	for monitor, n := range p.state.ListenCounts {
		if n.Alive == 0 && p.c.catalog.gone(monitor.Code.Type) { // a sweep has yet to drop it
			continue
		}
		in := n.Listener.In
		v.Listeners = append(v.Listeners, ListenerInfo{p.ref.ID, in.Owner.Name, in.Name, in.File, n.Listener.Line, n.Alive, n.Created, n.Fired})
	}
}
