package correlator_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/plugin"
)

// These are habits of Apama that public test suites rely on, and that a conformance case cannot see.

func TestContextsStartInTheOrderThatTheyGotWork(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	h := start(t, correlator.Config{Parallel: true, Workers: 3}, `
		monitor M {
			action onload() {
				string name;
				for name in ["a", "b", "c"] { spawn greet() to context(name); }
			}
			action greet() { print context.current().getName(); }
		}`)
	assert.Equal(t, []string{"a", "b", "c"}, h.printed())
}

func TestJournalLeavesOutEventsThatNobodyReceives(t *testing.T) {
	var recorded tape
	h := start(t, correlator.Config{Journal: &recorded}, `
		event E {}
		monitor M { action onload() { monitor.subscribe("heard"); on all E() {} } }`)
	for _, channel := range []string{"heard", "unheard", correlator.DefaultChannel} {
		require.NoError(t, h.SendText(channel, "E()"))
	}
	var channels []string
	for _, in := range recorded {
		if in.Kind == correlator.InputEvent {
			channels = append(channels, in.Channel)
		}
	}
	assert.Equal(t, []string{"heard", correlator.DefaultChannel}, channels)
}

func TestRealTicksAreWholeIntervalsApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// A slow listener holds the ticker up for an odd time.
		h := start(t, correlator.Config{RealClock: true, Plugins: []*plugin.Plugin{
			plugin.New("Slow").Func("pause", func() { time.Sleep(130 * time.Millisecond) }),
		}}, `monitor M { import "Slow" as slow; action onload() { on wait(0.05) { slow.pause(); } on wait(9.0) {} } }`)
		begun := h.Now()
		time.Sleep(250 * time.Millisecond)
		assert.InDelta(t, 0.2, h.Now()-begun, 1e-6)
	})
}

func TestRemovalsCanBeLeftOutOfTheLog(t *testing.T) {
	const brief = `monitor M { action onload() {} }`
	assert.Equal(t, []string{"Added monitor M", "Removed monitor M"}, start(t, correlator.Config{}, brief).log())
	assert.Equal(t, []string{"Added monitor M"}, start(t, correlator.Config{QuietRemovals: true}, brief).log())
}

func TestInterningLinesAreBounded(t *testing.T) {
	h := start(t, correlator.Config{}, `
		monitor M { action onload() { integer i := 0; while i < 10001 { string s := i.toString().intern(); i := i + 1; } } }`)
	assert.Len(t, slices.DeleteFunc(h.log(), func(line string) bool { return !strings.HasPrefix(line, "Interning ") }), 10_000)
}
