package correlator_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

// heap returns the rows by "variable:line type".
func (h *harness) heap() map[string]profiler.HeapRow {
	heap, err := h.Heap(h.t.Context(), false)
	require.NoError(h.t, err)
	rows := map[string]profiler.HeapRow{}
	for _, r := range heap.Rows {
		rows[fmt.Sprintf("%s:%d %s", r.Variable, r.Line, r.Type)] = r
	}
	return rows
}

func TestTheHeapCountsEachObjectOnce(t *testing.T) {
	h := start(t, correlator.Config{}, `event A { integer n; } event B {} event Link { optional<Link> next; }
		monitor M {
			dictionary<integer, A> byKey;
			sequence<A> aliases;
			Link chain;
			action onload() {
				integer i := 0;
				while i < 100 { byKey[i] := A(i); aliases.append(byKey[i]); i := i + 1; }
				while i < 100099 { chain := Link(chain); i := i + 1; }
				aliases.append(A(0));
				byKey.remove(7);
				sequence<float> local := [1.0, 2.0, 3.0];
				on all B() { print local.toString() + aliases.size().toString(); }
				on all A() as a -> B() { print a.toString(); }
			}
		}`)
	h.send("A(1)", "A(2)")
	rows := h.heap()
	assert.Equal(t, int64(99), rows["byKey:3 dictionary<integer,A>"].Elements)
	assert.Equal(t, int64(99), rows["byKey:3 A"].Objects)
	assert.Equal(t, int64(99*32), rows["byKey:3 A"].Bytes)
	assert.Equal(t, int64(2), rows["aliases:4 A"].Objects)
	assert.Equal(t, int64(100_000), rows["chain:5 Link"].Objects)
	assert.Equal(t, int64(3), rows["(on):13 sequence<float>"].Elements)
	assert.Equal(t, int64(2), rows["(on):14 A"].Objects)
}

func TestTheHeapCoversStreams(t *testing.T) {
	h := start(t, correlator.Config{}, `using com.apama.aggregates.mean; using com.apama.aggregates.first; using com.apama.aggregates.last;
		event A { integer n; string s; } aggregate bounded joined(string s) returns integer { sequence<string> kept;
			action add(string s) { kept.append(s); } action remove(string s) { kept.remove(0); } action value() returns integer { return 0; } }
		monitor M { action onload() {
			from a in all A() retain 3 select rstream a as old { print old.s; }
			from a in all A() partition by a.n retain 2 group by a.n select mean(a.n.toFloat()) as m {}
			from a in all A() retain 4 from b in all A() retain 1 select a.s + b.s as s {}
			from a in all A() retain 5 select joined(a.s + "!") as n {}
			from a in all A() retain 10 every 10 select last(a.s) as s {}
			from a in all A() retain 2 with unique a.s group by a.s + "k" select first(a.s + "?") as s {}
		} }`)
	for i := range 6 {
		h.send(fmt.Sprintf(`A(%d,"text %d")`, i%2, i))
	}
	rows := h.heap()
	assert.Equal(t, int64(3), rows["(from):5 A"].Objects)
	assert.Equal(t, int64(4), rows["(from):6 (window)"].Elements)
	assert.Equal(t, int64(5), rows["(from):7 (join)"].Elements)
	assert.Equal(t, int64(5), rows["(from):7 A"].Objects)
	assert.Equal(t, int64(5), rows["(from):8 sequence<string>"].Elements)
	assert.Equal(t, int64(6), rows["(from):9 (window)"].Elements)
	assert.Positive(t, rows["(from):10 string"].Bytes)
}

func TestTheHeapIsMeasuredWhileAProgramChangesIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event Go {} monitor M { dictionary<integer, string> d; sequence<any> s;
			action onload() { on Go() { print "in"; integer i := 0; while true {
				d[i] := i.toString(); s.append([i]); i := i + 1;
				if i % 30000 = 0 { d.clear(); s.clear(); }
			} } } }`)
		h.sendInBackground("Go()")
		h.awaitPrinted("in")
		h.eventually(func() bool { return h.heap()["s:1 sequence<integer>"].Objects > 20_000 })

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := h.Heap(cancelled, true)
		assert.ErrorIs(t, err, context.Canceled)
	})
}
