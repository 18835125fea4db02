package correlator_test

import (
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/plugin"
)

// tape is a journal in memory.
type tape []*correlator.Input

func (t *tape) Record(in *correlator.Input) {
	kept := *in
	if in.Kind == correlator.InputEvent {
		kept.Event, kept.Text = correlator.Event{}, in.Event.String()
	}
	*t = append(*t, &kept)
}

func (t *tape) next() (in *correlator.Input, err error) {
	if len(*t) == 0 {
		return nil, io.EOF
	}
	in, *t = (*t)[0], (*t)[1:]
	return in, nil
}

func outside(first int64) []*plugin.Plugin {
	return []*plugin.Plugin{plugin.New("Outside").Func("read", func() int64 { first++; return first })}
}

func TestReplayRepeatsARun(t *testing.T) {
	var recorded tape
	h := start(t, correlator.Config{Journal: &recorded, Seed: 7, Plugins: outside(100)}, `
		event Go {} event Spin {} event Step {}
		monitor Spinner { action onload() { on Spin() { print "spinning"; while true { route Step(); integer.getUnique(); } } } }
		monitor M {
			import "Outside" as outside;
			integer steps;
			action onload() {
				on all Step() { steps := steps + 1; }
				on all Go() { print ", ".join([outside.read().toString(), 1000.rand().toString(), currentTime.toString(),
					steps.toString(), integer.getUnique().toString()]); }
				on all wait(5.0) { print "timer"; }
			}
		}`)
	h.send("Go()")
	for _, now := range []float64{1, 2, 6, 7} {
		require.NoError(t, h.AdvanceTime(now))
	}
	require.NoError(t, h.Flush(t.Context()))
	done := h.sendInBackground("Spin()")
	h.awaitPrinted("spinning")
	require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"Spinner"}, Kill: true}))
	require.NoError(t, <-done)
	h.send("Go()")

	again := start(t, correlator.Config{Seed: 7, Plugins: outside(500)}, "")
	require.NoError(t, again.Replay(recorded.next))
	assert.Len(t, again.printed(), 4)
	assert.Equal(t, h.printed(), again.printed())
}

func TestReplayKillsALoopAfterTheSameCallsOfPlugins(t *testing.T) {
	for name, options := range map[string][]plugin.Option{"recorded": nil, "repeatable": {plugin.Repeatable}} {
		t.Run(name, func(t *testing.T) {
			counting := func(calls *atomic.Int64) []*plugin.Plugin {
				return []*plugin.Plugin{plugin.New("Counter").Func("next", func() int64 { return calls.Add(1) }, options...)}
			}
			var recorded tape
			var calls atomic.Int64
			h := start(t, correlator.Config{Journal: &recorded, Plugins: counting(&calls)}, `
				event Go {} event Spin {}
				monitor Spinner { import "Counter" as counter; action onload() { on Spin() { while counter.next() > 0 {} } } }
				monitor M { import "Counter" as counter; action onload() { on all Go() { print counter.next().toString(); } } }`)
			done := h.sendInBackground("Spin()")
			h.eventually(func() bool { return calls.Load() > 100 })
			require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"Spinner"}, Kill: true}))
			require.NoError(t, <-done)
			h.send("Go()")

			again := start(t, correlator.Config{Plugins: counting(new(atomic.Int64))}, "")
			require.NoError(t, again.Replay(recorded.next))
			assert.Len(t, again.printed(), 1)
			assert.Equal(t, h.printed(), again.printed())
		})
	}
}

func TestReplaySaysWhenItLeavesTheRecord(t *testing.T) {
	recorded := tape{{Kind: correlator.InputInject, Sources: []correlator.Source{sourceOf(
		`monitor M { import "Outside" as outside; action onload() { print outside.read().toString(); } }`)}}}
	h := start(t, correlator.Config{Plugins: outside(0)}, "")
	assert.ErrorContains(t, h.Replay(recorded.next), "the replay has left the recorded run")
}
