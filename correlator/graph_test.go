package correlator_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

const shop = `event Sale { integer n; }
event Big { integer n; }
event Note { integer n; action post() { send self to "notes"; } action never() { send self to "never"; } }
monitor Front {
	action onload() {
		on all Sale(n >= 70) as s { route Big(s.n); }
		from s in all Sale() where s.n % 10 = 0 select s.n as n { any a := Note(n); emit a to "tens"; }
	}
}
monitor Back {
	action onload() {
		spawn work("even") to context("even");
		spawn work("odd") to context("odd");
		on all Big() as b { if b.n % 3 = 0 { send b to "even"; } else { send b to "odd"; } }
	}
	action work(string channel) {
		monitor.subscribe(channel);
		on all Big() as b { Note(b.n).post(); }
	}
}`

func edgesOf(g *correlator.Graph) (list []string) {
	for _, e := range g.Edges {
		text := fmt.Sprintf("%s > %s: %s %s", e.From, e.To, e.Verb, e.Event)
		if e.Channel != nil {
			text += " to " + *e.Channel
		}
		if e.Queue {
			text += ", queued"
		}
		list = append(list, fmt.Sprintf("%s, %d", text, e.Sent))
	}
	return list
}

func nodeOf(t *testing.T, g *correlator.Graph, id string) correlator.GraphNode {
	i := slices.IndexFunc(g.Nodes, func(n correlator.GraphNode) bool { return n.ID == id })
	require.GreaterOrEqual(t, i, 0, id)
	return g.Nodes[i]
}

func TestGraphCountsEqualThoseOfTheInput(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, shop)
		batch := correlator.Batch{Port: h.OpenPort(correlator.PortConfig{Node: profiler.Node{Type: "Test", Instance: "in"}})}
		h.OpenPort(correlator.PortConfig{Node: profiler.Node{Type: "Test", Instance: "out"}, Sink: true, Channels: []string{"notes"}}).Count(7, 70)
		sale, err := h.NewEvent("Sale")
		require.NoError(t, err)
		var big, thirds, tens int64
		for n := range int64(1000) {
			sale.SetInt(0, n)
			batch.Add("", sale)
			if n >= 70 {
				big++
			}
			if n >= 70 && n%3 == 0 {
				thirds++
			}
			if n%10 == 0 {
				tens++
			}
		}
		require.NoError(t, h.SendBatch(context.Background(), &batch))
		require.NoError(t, h.Settle())

		g := h.Graph()
		assert.ElementsMatch(t, []string{
			"source:Test:in > monitor:Front: input Sale, queued, 1000",
			"source:Test:in > query:Front query 1: input Sale, queued, 1000",
			fmt.Sprint("query:Front query 1 > monitor:Front: stream integer, ", tens),
			fmt.Sprint("monitor:Front > sink:Channel:tens: emit Note to tens, queued, ", tens),
			fmt.Sprint("monitor:Front > monitor:Back: route Big, ", big),
			fmt.Sprint("monitor:Back > monitor:Back: send Big to even, queued, ", thirds),
			fmt.Sprint("monitor:Back > monitor:Back: send Big to odd, queued, ", big-thirds),
			fmt.Sprint("monitor:Back > sink:Test:out: send Note to notes, queued, ", big),
		}, edgesOf(g))

		back, byContext := nodeOf(t, g, "monitor:Back"), map[string][2]int64{}
		assert.Equal(t, correlator.GraphWork{State: "idle", EventsIn: 2 * big, EventsOut: 2 * big, Instances: 3, Listeners: 3}, back.GraphWork)
		assert.Equal(t, "app.mon:10", fmt.Sprintf("%s:%d", back.File, back.Line))
		for _, c := range back.Contexts {
			byContext[c.Name] = [2]int64{c.EventsIn, c.EventsOut}
		}
		assert.Equal(t, map[string][2]int64{"main": {big, big}, "even": {thirds, thirds}, "odd": {big - thirds, big - thirds}}, byContext)
		assert.Equal(t, []string{"odd"}, back.Contexts[1].Members[0].Channels)
		query, sink := nodeOf(t, g, "query:Front query 1"), nodeOf(t, g, "sink:Test:out")
		assert.Equal(t, []int64{1000, tens, 7, 70}, []int64{query.EventsIn, query.EventsOut, sink.EventsIn, sink.BytesWritten})
	})
}

func TestGraphOfSourcesAlone(t *testing.T) {
	const source = `event A {} event B {} event C {}
monitor Sender {
	constant string OUT := "out";
	stream<A> kept;
	action onload() {
		string name := "x";
		on all A() { send B() to "heard"; send B() to OUT; send C() to name; action<> later := other; later(); }
		kept := from a in all A() select a;
		read();
	}
	action other() { enqueue C(); }
	action read() { from a in kept retain 2 select count() as n {} }
	action unused() { route C(); }
}
monitor Hearer { action onload() { spawn go() to context("c"); } action go() { monitor.subscribe("heard"); on all B() {} } }
monitor Deaf { action onload() { on all (B() or C()) {} } }`
	for _, plain := range []bool{false, true} {
		g, err := start(t, correlator.Config{Unoptimised: plain}, "").GraphOf(sourceOf("using com.apama.aggregates.count; " + source))
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{
			"source:input > monitor:Sender: input A, queued, 0",
			"source:input > query:Sender query 1: input A, queued, 0",
			"query:Sender query 1 > query:Sender query 2: stream A, 0",
			"query:Sender query 2 > monitor:Sender: stream integer, 0",
			"monitor:Sender > monitor:Hearer: send B to heard, queued, 0",
			"monitor:Sender > sink:Channel:out: send B to out, queued, 0",
			"monitor:Sender > monitor:Deaf: send C, queued, 0",
			"monitor:Sender > sink:Channel:(computed): send C, queued, 0",
			"monitor:Sender > monitor:Deaf: enqueue C, queued, 0",
		}, edgesOf(g))
		assert.Equal(t, correlator.StateCompiled, nodeOf(t, g, "monitor:Deaf").State)
	}
}

func TestGraphSaysWhatItLeavesOut(t *testing.T) {
	h := start(t, correlator.Config{}, `event A {}
monitor Many {
	action onload() {
		integer i := 0;
		while i < 70 { spawn hear() to context(i.toString()); spawn hear(); i := i + 1; }
	}
	action hear() { on all A() {} }
}
monitor Brief { action onload() { route A(); } }`)
	g := h.Graph()
	many := nodeOf(t, g, "monitor:Many")
	assert.Equal(t, []int{140, 64, 7}, []int{many.Instances, len(many.Contexts), many.ContextsLeftOut})
	main := many.Contexts[0]
	assert.Equal(t, []int{70, 16, 54, 1}, []int{main.Instances, len(main.Members), main.InstancesLeftOut, main.Members[0].Listeners})
	assert.Equal(t, correlator.StateEnded, nodeOf(t, g, "monitor:Brief").State)
	assert.Equal(t, []string{"monitor:Brief > monitor:Many: route A, 1"}, edgesOf(g))
}

func TestGraphTimesAMonitorThatIsStuck(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event Go {} monitor Spin { action onload() { on Go() { print "stuck"; while true {} } } }
			monitor Calm { action onload() { on all wait(1000.0) {} } }`)
		h.TimeGraph()
		h.sendInBackground("Go()")
		h.awaitPrinted("stuck")
		h.eventually(func() bool { return nodeOf(t, h.Graph(), "monitor:Spin").CPU > 0 })
		g := h.Graph()
		assert.Equal(t, correlator.StateRunning, nodeOf(t, g, "monitor:Spin").State)
		assert.Equal(t, correlator.GraphWork{State: "idle", Instances: 1, Listeners: 1}, nodeOf(t, g, "monitor:Calm").GraphWork)
		assert.EqualValues(t, 1, nodeOf(t, g, correlator.InputNode).EventsOut)
	})
}
