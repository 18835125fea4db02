package correlator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/weir-epl/weir/lang/types"
)

// wiring draws the edges of a graph.
type wiring struct {
	*graphBuilder
	takers map[string][]*taker // by event type
	fed    map[string]bool     // the types that have an edge to a taker
	drawn  map[edgeKey]int     // places in Edges
}

// taker is a node with inputs for one event type.
type taker struct {
	node    *draft
	monitor *monitorDraft
	matched int64
}

type edgeKey struct {
	from, to, event, verb, channel string
	named                          bool
}

func (b *graphBuilder) connect(monitors []*monitorDraft) {
	b.graph.Edges = []GraphEdge{}
	w := wiring{b, map[string][]*taker{}, map[string]bool{}, map[edgeKey]int{}}
	shareChannels(monitors)
	for _, m := range monitors {
		for _, node := range append([]*draft{m.draft}, m.queries...) {
			w.addTaker(m, node)
		}
	}
	for _, d := range slices.Clone(b.ends) {
		w.drawOutputs(d)
	}
	for _, m := range monitors {
		w.drawOutputs(m.draft)
	}
	// What nobody is known to send can only come from outside.
	for _, event := range slices.Sorted(maps.Keys(w.takers)) {
		if !w.fed[event] {
			source := b.end(SourceNode, InputNode, "input", "")
			source.addInput(event, 0)
			w.drawOutput(source, source.outputs[len(source.outputs)-1], event)
		}
	}
}

// shareChannels works out who hears what. A subscription holds for a whole context, so those of the monitors that
// never leave the main one hold for them all.
func shareChannels(monitors []*monitorDraft) {
	main := map[string]bool{}
	for _, m := range monitors {
		for _, channel := range m.Channels {
			if m.hears[channel] = true; !m.travels {
				main[channel] = true
			}
		}
	}
	for _, m := range monitors {
		if m.hears[DefaultChannel] = true; !m.travels {
			maps.Copy(m.hears, main)
		}
	}
}

// end returns a source or sink that only the code implies.
func (b *graphBuilder) end(kind, id, name, detail string) *draft {
	if i := slices.IndexFunc(b.ends, func(d *draft) bool { return d.ID == id }); i >= 0 {
		return b.ends[i]
	}
	d := newDraft(GraphNode{ID: id, Kind: kind, Name: name, Detail: detail, GraphWork: GraphWork{State: StateOpen}})
	b.ends = append(b.ends, d)
	return d
}

func (w *wiring) addTaker(m *monitorDraft, node *draft) {
	for _, input := range node.inputs {
		if input.feeder != nil {
			w.draw(GraphEdge{From: input.feeder.ID, To: node.ID, Event: input.Events[0], Verb: VerbStream, Sent: input.Count, Matched: input.Count})
			continue
		}
		if input.Verb == "from" && !input.shared {
			w.drawStoredStream(m, input)
			continue
		}
		for _, event := range input.Events {
			list := w.takers[event]
			if len(list) == 0 || list[len(list)-1].node != node {
				list = append(list, &taker{node: node, monitor: m})
			}
			list[len(list)-1].matched += input.Count
			w.takers[event] = list
		}
	}
}

// drawStoredStream connects an input whose stream comes from a variable or a call. Only its type says whose it is.
func (w *wiring) drawStoredStream(m *monitorDraft, input *flowDraft) {
	edge := GraphEdge{From: m.ID, To: input.node.ID, Event: input.Events[0], Verb: VerbStream, Sent: input.Count, Matched: input.Count}
	found := false
	for _, q := range m.queries {
		if q != input.node && q.item == edge.Event {
			edge.From, found = q.ID, true
			w.draw(edge)
		}
	}
	if !found && input.node != m.draft {
		w.draw(edge)
	}
}

func (w *wiring) drawOutputs(from *draft) {
	for _, output := range from.outputs {
		if len(output.byType) > 0 { // an any has shown what it holds
			output.Events = slices.Sorted(maps.Keys(output.byType))
		}
		for _, event := range output.Events {
			w.drawOutput(from, output, event)
		}
	}
}

func (w *wiring) drawOutput(from *draft, output *flowDraft, event string) {
	edge := GraphEdge{
		From: from.ID, Event: event, Verb: output.Verb, Channel: output.Channel,
		Queue: output.Verb != "route", Sent: output.byType[event],
	}
	channel, heard := output.Channel, false
	takers := w.takers[event]
	if event != types.Any.Name {
		takers = slices.Concat(takers, w.takers[types.Any.Name])
	}
	for _, t := range takers {
		if output.Verb != "emit" && (channel == nil || t.monitor.hearsMore || t.monitor.hears[*channel]) {
			edge.To, edge.Matched = t.node.ID, t.matched
			w.draw(edge)
			w.fed[event], heard = true, heard || channel != nil && t.monitor.hears[*channel]
		}
	}
	if output.inward {
		return
	}
	edge.Matched, edge.To = 0, ""
	for _, sink := range w.ends {
		if sink.takes(channel, heard) {
			edge.To = sink.ID
			w.draw(edge)
		}
	}
	if edge.To == "" && !heard {
		name := *cmp.Or(channel, new("(computed)"))
		edge.To = w.end(SinkNode, SinkNode+":"+channelSink+":"+name, name, channelSink).ID
		w.draw(edge)
	}
}

// channelSink is the Detail of a sink that stands for a channel that nothing is known to take.
const channelSink = "Channel"

// takes reports whether a node is a sink for a channel, which is nil if the program works it out.
func (d *draft) takes(channel *string, heard bool) bool {
	switch {
	case d.Kind != SinkNode || d.Detail == channelSink:
		return false
	case len(d.Channels) > 0:
		return channel == nil || slices.Contains(d.Channels, *channel)
	}
	return !d.unheardOnly || !heard
}

// draw adds an edge, or adds to the one that another statement has drawn.
func (w *wiring) draw(e GraphEdge) {
	key := edgeKey{e.From, e.To, e.Event, e.Verb, *cmp.Or(e.Channel, new(string)), e.Channel != nil}
	switch i, known := w.drawn[key]; {
	case known:
		w.graph.Edges[i].Sent += e.Sent
	case len(w.graph.Edges) == maxGraphEdges:
		w.graph.EdgesLeftOut++
	default:
		w.drawn[key], w.graph.Edges = len(w.graph.Edges), append(w.graph.Edges, e)
	}
}
