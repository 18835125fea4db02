package correlator

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/value"
)

// maxPorts bounds the graph, since clients come and go. Further ports are added up by kind.
const maxPorts = 200

// Tap is asked for an observer of the events that a node of the Graph reads or sends, perhaps several times for one
// node. An observer is given one or more events of one type. It only borrows them, must not change them, and can be
// called from several goroutines.
type Tap func(node string) (observer func(events []*value.Record))

// PortConfig describes a source or sink. Ports with the same Sink and Node are one node of the Graph.
type PortConfig struct {
	// Node is also the name under which it reports to the Timekeeper.
	Node profiler.Node
	Sink bool
	// Channels are those that a sink takes. None means all, or with UnheardOnly all that no context subscribes to.
	Channels    []string
	UnheardOnly bool
}

// Port counts the traffic of a source or sink for the Graph. It is safe for concurrent use, and a nil one ignores
// everything.
type Port struct {
	id      string
	observe func([]*value.Record)

	mu            sync.Mutex
	config        PortConfig
	users         int
	opened        time.Time
	wall          time.Duration // before it was last opened
	events, bytes int64
	byType        map[string]int64 // of a source
}

type ports struct {
	mu    sync.Mutex
	list  []*Port
	input *Port // for input without one, if there is a Tap
}

// OpenPort adds a source or sink to the Graph. A source then sets Batch.Port, and a sink calls Count.
func (c *Correlator) OpenPort(config PortConfig) *Port {
	all := &c.ports
	all.mu.Lock()
	defer all.mu.Unlock()
	find := func() int { return slices.IndexFunc(all.list, func(p *Port) bool { return p.id == config.id() }) }
	if find() < 0 && len(all.list) >= maxPorts {
		config.Node.File, config.Node.Instance = "", "(others)"
	}
	if find() < 0 {
		all.list = append(all.list, c.newPort(config.id(), config))
	}
	p := all.list[find()]
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(config.Channels) == 0 || len(p.config.Channels) == 0 {
		p.config.Channels = nil
	} else {
		p.config.Channels = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.config.Channels, config.Channels))))
	}
	if p.users++; p.users == 1 {
		p.opened = time.Now()
	}
	return p
}

func (config *PortConfig) kind() string {
	if config.Sink {
		return SinkNode
	}
	return SourceNode
}

func (config *PortConfig) id() string {
	return config.kind() + ":" + config.Node.Type + ":" + config.Node.Instance
}

func (c *Correlator) newPort(id string, config PortConfig) *Port {
	p := &Port{id: id, config: config, byType: map[string]int64{}}
	if c.config.Tap != nil && !config.Sink {
		p.observe = c.config.Tap(id)
	}
	return p
}

// Close undoes one OpenPort. The counts stay.
func (p *Port) Close() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users--; p.users == 0 {
		p.wall += time.Since(p.opened)
	}
}

// Count adds to the events that a sink has taken, and to the bytes that have been read or written.
func (p *Port) Count(events, bytes int) {
	if p != nil {
		p.count(events, bytes)
	}
}

func (p *Port) count(events, bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events += int64(events)
	p.bytes += int64(bytes)
}

// admit counts some of a source's events, all of one type.
func (p *Port) admit(t *types.Type, events int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events += int64(events)
	p.byType[t.Name] += int64(events)
}

// admitBatch tells a batch's port of its events, and shows them to the Tap.
func (c *Correlator) admitBatch(b *Batch) {
	port := cmp.Or(b.Port, c.ports.input)
	for rest := b.entries; port != nil && len(rest) > 0; {
		t, n := rest[0].event.Type(), 1
		for n < len(rest) && rest[n].event.Type() == t {
			n++
		}
		if port.admit(t, n); port.observe != nil {
			records := slices.Grow(b.records[:0], n)[:n]
			for i := range records {
				records[i] = rest[i].event
			}
			port.observe(records)
			clear(records)
			b.records = records
		}
		rest = rest[n:]
	}
}

// admitOne is admitBatch for an event that comes alone.
func (c *Correlator) admitOne(event *value.Record) {
	if c.ports.input != nil {
		c.ports.input.admitOne(event)
	}
}

func (p *Port) admitOne(event *value.Record) {
	p.admit(event.Type(), 1)
	p.observe([]*value.Record{event})
}

// startTap comes before the first context is made.
func (c *Correlator) startTap() {
	if c.config.Tap != nil {
		c.ports.input = c.newPort(InputNode, PortConfig{})
	}
}

// tap shows a context's Tap what its monitors send.
func (c *Correlator) tap(context *contexts.Context) {
	if c.config.Tap == nil {
		return
	}
	context.Tap = func(m *contexts.Monitor) func([]*value.Record) { return c.config.Tap(monitorID(m.Name())) }
}
