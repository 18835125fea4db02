package correlator_test

import (
	"bytes"
	"fmt"
	"testing"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

func (h *harness) statements() (lines []string) {
	for _, s := range h.Statements() {
		lines = append(lines, fmt.Sprintf("%d %s %s:%d %s %v %d/%d/%d/%d",
			s.Context, s.Monitor, s.Owner, s.Line, s.Site.Word, s.Events, s.Alive, s.Created, s.Fired, s.Total))
	}
	return lines
}

const countedProgram = `using com.apama.aggregates.sum; event A { integer n; } event B {}
	event Shared { static action watch() { on all A() { route B(); } } }
	monitor One { action onload() { Shared.watch(); from a in all A() retain 2 select sum(a.n) as n {} } }
	monitor Two { action onload() { Shared.watch(); Shared.watch(); on all A() { spawn once() to context("c"); } }
		action once() { any b := B(); send b to "out"; } }`

func TestStatementsAreCountedForTheMonitorThatRunsThem(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, countedProgram)
		h.send("A(1)", "A(2)", "A(3)")
		assert.ElementsMatch(t, []string{
			"0 Two Two:5 send [B] 0/0/0/3",
			"1 One Shared:2 on [A] 1/1/3/0", "1 One Shared:2 route [B] 0/0/0/3",
			"1 Two Shared:2 on [A] 2/2/6/0", "1 Two Shared:2 route [B] 0/0/0/6",
			"1 One One:3 all [A] 1/1/3/0", "1 One One:3 from [A] 1/1/3/0", "1 One One:3 from [integer] 1/1/3/0",
			"1 Two Two:4 on [A] 1/1/3/0", "1 Two Two:4 spawn [] 0/0/0/3",
		}, h.statements())

		require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"One"}}))
		require.NoError(t, h.Settle())
		assert.Subset(t, h.statements(), []string{"0 One Shared:2 on [A] 0/1/3/0", "0 One One:3 from [A] 0/1/3/0"})
		assert.Len(t, h.statements(), 10)
	})
}

func TestStatementsAreReadFromAStuckContext(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event Go {} monitor M { action onload() { on Go() { print "in"; while true {} } } }`)
		h.sendInBackground("Go()")
		h.awaitPrinted("in")
		assert.Equal(t, []string{"1 M M:1 on [Go] 0/1/1/0"}, h.statements())
	})
}

func TestCountProfilesNameEachStatement(t *testing.T) {
	h := start(t, correlator.Config{}, countedProgram)
	h.send("A(1)", "A(2)")
	byStatement := func(counts *profiler.Counts) map[string]int64 {
		var data bytes.Buffer
		require.NoError(t, counts.WritePprof(&data))
		p, err := pprof.Parse(&data)
		require.NoError(t, err)
		sums := map[string]int64{}
		for _, s := range p.Sample {
			sums[s.Location[0].Line[0].Function.Name] += s.Value[len(s.Value)-1]
		}
		return sums
	}
	assert.Equal(t, map[string]int64{"route B at app.mon:2": 6}, byStatement(h.RoutedProfile()))
	assert.Equal(t, map[string]int64{"send B at app.mon:5": 2}, byStatement(h.SentProfile()))
	assert.Equal(t, int64(3), byStatement(h.ListenerProfile())["on A at app.mon:2"])
}

func TestNodeLogEntriesAreExact(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, "")
		watch := h.WatchNodes()
		require.NoError(t, h.Inject(sourceOf(countedProgram)))
		h.send("A(1)", "A(2)")
		entries := map[string]int64{}
		for e, cost := range watch.Stop() {
			if cost.Entries > 0 {
				entries[e.Operation.String()+" "+e.Instance] = cost.Entries
			}
		}
		assert.Equal(t, map[string]int64{
			"PR (types)": 1, "PR One in main (1)": 1, "PR Two in main (1)": 1, "PX One in main (1)": 1, "PX Two in main (1)": 1,
			"NX One in main (1)": 4, "NX Two in main (1)": 6, "NX (engine)": 8,
		}, entries)
	})
}

func TestInspectLeavesOutTheListenersOfUnloadedMonitors(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event A {} monitor Once { action onload() { on A() {} } } monitor Ever { action onload() { on all A() {} } }`)
		h.send("A()")
		listeners := h.Inspect().Listeners
		require.Len(t, listeners, 1)
		assert.Equal(t, "Ever", listeners[0].Owner)
	})
}
