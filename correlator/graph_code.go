package correlator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

type graphBuilder struct {
	graph    Graph
	monitors map[string]*monitorDraft
	ends     []*draft // sources and sinks
	flows    map[*bytecode.Func]*bytecode.Flow
}

// draft is a node that is being put together.
type draft struct {
	GraphNode
	inputs, outputs []*flowDraft
	contexts        map[int64]*GraphContext
	unheardOnly     bool   // of a sink
	item            string // the type of what a query produces
}

type flowDraft struct {
	GraphFlow
	node   *draft
	byType map[string]int64 // of an output
	inward bool             // an output that only contexts can get
	feeder *draft           // the query that an input reads
	shared bool             // an input whose stream source is already the input of another node
}

// monitorDraft is a monitor, with the statements of all the code that it can reach.
type monitorDraft struct {
	*draft
	queries []*draft
	reached map[*bytecode.Func]bool
	flows   map[*bytecode.Site][]*flowDraft
	nodes   map[*bytecode.Site]*draft // of the queries
	hears   map[string]bool           // channels
	// hearsMore is set if it subscribes to names that it works out, and travels if it spawns to a context.
	hearsMore, travels bool
	loaded             bool
}

func newGraphBuilder() *graphBuilder {
	return &graphBuilder{monitors: map[string]*monitorDraft{}, flows: map[*bytecode.Func]*bytecode.Flow{}}
}

func monitorID(name string) string { return MonitorNode + ":" + name }

func newDraft(node GraphNode) *draft {
	return &draft{GraphNode: node, contexts: map[int64]*GraphContext{}}
}

func (b *graphBuilder) monitor(name string) *monitorDraft {
	if b.monitors[name] == nil {
		b.monitors[name] = &monitorDraft{
			draft:   newDraft(GraphNode{ID: monitorID(name), Kind: MonitorNode, Name: name}),
			reached: map[*bytecode.Func]bool{}, flows: map[*bytecode.Site][]*flowDraft{},
			nodes: map[*bytecode.Site]*draft{}, hears: map[string]bool{},
		}
	}
	return b.monitors[name]
}

func (b *graphBuilder) addCode(code *bytecode.Monitor) {
	m := b.monitor(code.Type.Name)
	m.loaded = true
	m.locate(code.Type)
	b.reach(m, code.Startup, code.OnDie, code.OnUnload)
}

func (m *monitorDraft) locate(t *types.Type) {
	m.File, m.Line = t.Declaration.Source.Name, t.Declaration.Source.Line(t.Declaration.NameSpan.Start)
}

// reach adds the statements of some functions, and of all that they lead to.
func (b *graphBuilder) reach(m *monitorDraft, pending ...*bytecode.Func) {
	for ; len(pending) > 0; pending = pending[1:] {
		fn := pending[0]
		if fn == nil || m.reached[fn] {
			continue
		}
		if m.reached[fn] = true; b.flows[fn] == nil {
			b.flows[fn] = fn.Flow()
		}
		flow := b.flows[fn]
		m.addStatements(fn, flow)
		pending = append(pending, flow.Reaches...)
	}
}

func (m *monitorDraft) addStatements(fn *bytecode.Func, flow *bytecode.Flow) {
	m.Channels = append(m.Channels, flow.Subscribes...)
	m.hearsMore = m.hearsMore || flow.SubscribesMore
	readers := map[*bytecode.Site]*draft{}
	for _, c := range fn.Consumers { // a query comes after those that it reads
		node := m.draft
		if c.Query != nil {
			node = m.addQuery(c)
		}
		for i, feeder := range flow.Feeders[c] {
			if feeder != nil && m.nodes[feeder] == nil {
				readers[feeder] = cmp.Or(readers[feeder], node)
				if readers[feeder] == node {
					continue
				}
			}
			input := m.addFlow(node, &node.inputs, &c.Site, c.Inputs[i].Type.Name)
			input.feeder, input.shared = m.nodes[feeder], feeder != nil && m.nodes[feeder] == nil
		}
	}
	for _, l := range fn.Listeners {
		var events []string
		for i := range l.Nodes {
			if n := &l.Nodes[i]; n.Op == ir.Match {
				events = append(events, cmp.Or(n.Event, types.Any).Name)
			}
		}
		if node := cmp.Or(readers[&l.Site], m.draft); len(events) > 0 {
			m.addFlow(node, &node.inputs, &l.Site, slices.Compact(slices.Sorted(slices.Values(events)))...)
		}
	}
	for _, s := range fn.Senders {
		if s.Value.Kind == types.KindAction {
			m.travels = m.travels || s.To != nil
			continue
		}
		output := m.addFlow(m.draft, &m.outputs, &s.Site, s.Value.Name)
		output.inward = s.To != types.String && s.To != types.Channel
		if channel, constant := flow.Channels[s]; constant {
			output.Channel = &channel
		}
	}
}

func (m *monitorDraft) addQuery(c *bytecode.Consumer) *draft {
	name := fmt.Sprintf("%s query %d", m.Name, len(m.queries)+1)
	node := newDraft(GraphNode{ID: QueryNode + ":" + name, Kind: QueryNode, Name: name, Parent: m.ID, File: c.In.File, Line: c.Line})
	node.item = c.Item.Name
	m.queries, m.nodes[&c.Site] = append(m.queries, node), node
	return node
}

func (m *monitorDraft) addFlow(node *draft, list *[]*flowDraft, site *bytecode.Site, events ...string) *flowDraft {
	flow := &flowDraft{
		GraphFlow: GraphFlow{Verb: site.Word, Events: events, File: site.In.File, Line: site.Line},
		node:      node, byType: map[string]int64{},
	}
	*list, m.flows[site] = append(*list, flow), append(m.flows[site], flow)
	return flow
}

// finish draws the edges, and puts everything in order.
func (b *graphBuilder) finish() *Graph {
	var monitors []*monitorDraft
	for _, name := range slices.Sorted(maps.Keys(b.monitors)) {
		monitors = append(monitors, b.monitors[name])
	}
	b.connect(monitors)
	addEnds := func(kind string) {
		for _, d := range b.ends {
			if d.Kind == kind {
				b.addNode(d)
			}
		}
	}
	b.graph.Nodes = []GraphNode{}
	addEnds(SourceNode)
	for _, m := range monitors {
		b.addNode(m.draft)
		for _, q := range m.queries {
			b.addNode(q)
		}
	}
	addEnds(SinkNode)
	return &b.graph
}

func (b *graphBuilder) addNode(d *draft) {
	node := d.GraphNode
	if !b.graph.Live {
		node.State = StateCompiled
	}
	node.State = cmp.Or(node.State, StateEnded)
	node.Inputs, node.Outputs = listFlows(d.inputs), listFlows(d.outputs)
	node.Channels = slices.Compact(slices.Sorted(slices.Values(node.Channels)))
	for _, c := range d.contexts {
		c.State = cmp.Or(c.State, StateEnded)
		node.Contexts = append(node.Contexts, *c)
	}
	slices.SortFunc(node.Contexts, func(a, b GraphContext) int {
		return cmp.Or(cmp.Compare(b.EventsIn, a.EventsIn), cmp.Compare(a.ID, b.ID))
	})
	node.ContextsLeftOut = max(len(node.Contexts)-maxGraphContexts, 0)
	node.Contexts = node.Contexts[:len(node.Contexts)-node.ContextsLeftOut]
	b.graph.Nodes = append(b.graph.Nodes, node)
}

func listFlows(drafts []*flowDraft) (list []GraphFlow) {
	for _, f := range drafts {
		list = append(list, f.GraphFlow)
	}
	slices.SortStableFunc(list, func(a, b GraphFlow) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return list
}
