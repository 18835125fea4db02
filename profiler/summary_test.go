package profiler

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSummarySurvivesAFile(t *testing.T) {
	p := shopProfile()
	read, err := ReadSummary(written(t, p.WritePprof))
	require.NoError(t, err)
	assert.Equal(t, p.Summary(), read)
	assert.Equal(t, `82ms of processor time in 100ms, for 40 input events (2.05ms each)

OWN   OWN%   CUM   CUM%   NAME                           HOTTEST LINE
67ms  81.7%  67ms  81.7%  shop.Order.total               order.mon:5
10ms  12.2%  77ms  93.9%  shop.Till.::listenerAction::3  till.mon:12
and 1 more
`, read.Table(2))

	for _, other := range []io.Reader{strings.NewReader(""), written(t, p.WriteCSV), written(t, shopHeap("a").WritePprof)} {
		_, err := ReadSummary(other)
		assert.ErrorIs(t, err, errNotCPUProfile)
	}
}

func TestDiffIsPerInputEvent(t *testing.T) {
	run := func(inputs, total, listener int64) *Summary {
		r := NewRecorder(1000)
		r.AddInputs(inputs)
		r.Add(inMain(Running, totalAt(5), listenerAt(11)), total)
		r.Add(inMain(Running, listenerAt(12)), listener)
		return r.Snapshot(nil).Summary()
	}
	assert.Equal(t, `Own time for each input event

BEFORE  AFTER  CHANGE  NAME                           HOTTEST LINE
100µs   19µs   -81.0%  (total)
90µs    9µs    -90.0%  shop.Order.total               order.mon:5
10µs    10µs   +0.0%   shop.Till.::listenerAction::3  till.mon:12
`, Compare(run(1000, 90, 10), run(10_000, 90, 100)).Table(20))
	assert.False(t, Compare(run(0, 1, 1), run(5, 1, 1)).PerEvent)
}

func TestAMethodIsALeafOnlyInPprof(t *testing.T) {
	r := NewRecorder(1000)
	r.Add(inMain(Running, Frame{Owner: "string", Action: "find", Method: true}, totalAt(5)), 4)
	p := r.Snapshot(nil)
	assert.Equal(t, SummaryRow{"string.find", "order.mon", 5, 4 * time.Millisecond, 4 * time.Millisecond}, p.Summary().Rows[0])
	assert.Equal(t, []string{"shop.Till:shop.Order.total", "order.mon:4", "4", "4"}, readCSV(t, p)[1][2:6])
}

func shopHeap(text string) *Heap {
	key := HeapKey{Monitor: text, ContextID: 1, ContextName: text, Instance: 2, Variable: "orders", File: "till.mon", Line: 3, Type: text}
	other := key
	other.Variable = "(on)"
	return &Heap{
		Monitors: []HeapMonitor{{Name: text, Instances: 1, Listeners: 2, Objects: 7, Bytes: 700, Overhead: 90}},
		Rows:     []HeapRow{{HeapKey: key, Objects: 5, Bytes: 500}, {HeapKey: other, Objects: 2, Bytes: 200}},
	}
}

func TestHeapReportsAgreeAndKeepTextAsText(t *testing.T) {
	h := shopHeap("=a")
	rows := func(write func(io.Writer) error) []string { return strings.Split(written(t, write).String(), "\n")[2:] }
	assert.Equal(t, []string{"'=a,1,7,2,700,90", ""}, rows(h.WriteOverview))
	assert.Equal(t, []string{"'=a,false,'=a,7,700", ""}, rows(func(w io.Writer) error { return h.WriteMonitorDetail(w, "") }))
	assert.Equal(t, []string{"'=a,false,'=a,'=a,1,2,7,700", ""}, rows(func(w io.Writer) error { return h.WriteInstanceDetail(w, "=a") }))
	assert.Equal(t, []string{""}, rows(func(w io.Writer) error { return h.WriteMonitorDetail(w, "b") }))

	parsed, err := profile.Parse(written(t, h.WritePprof))
	require.NoError(t, err)
	assert.Equal(t, int64(700), parsed.Sample[0].Value[1]+parsed.Sample[1].Value[1])
}

func TestNodeLogs(t *testing.T) {
	log := NodeLog{}
	log.Add(NodeEntry{Execute, Node{"@M", "-a.mon", "+one"}}, NodeCost{1500 * time.Microsecond, 2})
	log.Add(NodeEntry{Execute, Node{"@M", "-a.mon", "=two"}}, NodeCost{time.Second, 3})
	log.Add(NodeEntry{Prepare, Node{"N", "b.mon", "n"}}, NodeCost{0, 1})
	assert.Equal(t, "OPERATION,NODE TYPE,TIME,ENTRIES\nPR,N,0.000,1\nNX,'@M,1001.500,5\n", written(t, log.WriteByType).String())
	assert.Equal(t, "OPERATION,FILENAME,NODE INSTANCE,TIME,ENTRIES\nPR,b.mon,n,0.000,1\nNX,'-a.mon,'+one,1.500,2\nNX,'-a.mon,'=two,1000.000,3\n",
		written(t, log.WriteByInstance).String())
}
