package correlator_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

func csvOf(t *testing.T, p *profiler.Profile) string {
	var b strings.Builder
	require.NoError(t, p.WriteCSV(&b))
	return b.String()
}

func TestTheProfileNamesTheActionThatSpins(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event Go {}
			event Helper { static action spin() { while true {} } }
			monitor M { action onload() { on Go() { Helper.spin(); } } }`)
		const row = "1,main,M:Helper.spin,app.mon:2,"
		h.StartProfile(0)
		h.sendInBackground("Go()")
		h.eventually(func() bool { return strings.Contains(csvOf(t, h.Profile()), row) })

		h.StopProfile()
		assert.Contains(t, csvOf(t, h.Profile()), row)
		h.eventually(func() bool {
			watch := h.WatchProfile(0)
			time.Sleep(5 * time.Millisecond)
			return strings.Contains(csvOf(t, watch.Stop()), row)
		})
	})
}

func TestTheProfileHasRowsForMethodsStreamsAndWaitingContexts(t *testing.T) {
	h := start(t, correlator.Config{}, `using com.apama.aggregates.count; event Go {} event Tick { integer n; }
		monitor M { sequence<integer> s; context other := context("other");
			action onload() {
				s.setSize(100000);
				spawn idle() to other;
				from a in all Tick() retain 1000 from b in all Tick() retain 1000 select count() as n {}
				on all Go() { send Tick(0) to other; integer i := s.indexOf(1); route Tick(i); }
			}
			action idle() { on all Tick() {} }
		}`)
	h.StartProfile(correlator.MaxProfileFrequency)
	sent := int64(0)
	h.eventually(func() bool {
		for range 20 {
			h.send("Go()")
			sent++
		}
		own := map[string]bool{}
		for _, r := range h.Profile().Summary().Rows {
			own[r.Name] = r.Own > 0
		}
		return own["sequence<integer>.indexOf"] && own["M.::stream::"] && strings.Contains(csvOf(t, h.Profile()), "2,other,runnable,")
	})
	assert.NotContains(t, csvOf(t, h.Profile()), "indexOf")

	h.StopProfile()
	h.send("Go()")
	assert.Equal(t, sent, h.Profile().Inputs())
	h.ResetProfile()
	assert.Zero(t, h.Profile().Inputs())
}

func TestAWatchGoesOnWhenTheFrequencyChanges(t *testing.T) {
	h := start(t, correlator.Config{}, `event Go {} monitor M { action onload() { on all Go() {} } }`)
	watch := h.WatchProfile(100)
	assert.Equal(t, correlator.DefaultProfileFrequency, h.ProfileFrequency())
	h.StartProfile(0)
	h.send("Go()")
	h.SetProfileFrequency(250)
	h.send("Go()")
	assert.Equal(t, 250, h.ProfileFrequency())
	assert.Equal(t, int64(1), h.Profile().Inputs())
	assert.Equal(t, int64(2), watch.Stop().Inputs())
}

func TestGarbageCollectionHasARow(t *testing.T) {
	h := start(t, correlator.Config{}, "")
	h.StartProfile(correlator.MaxProfileFrequency)
	h.eventually(func() bool {
		runtime.GC()
		return strings.Contains(csvOf(t, h.Profile()), "\n0,(engine),;GC-mark,,")
	})
}

func TestSnapshotsHaveARow(t *testing.T) {
	h := start(t, correlator.Config{}, `monitor M { action onload() { on wait(1.0) {} } }`)
	h.StartProfile(correlator.MaxProfileFrequency)
	h.eventually(func() bool {
		_, err := h.Snapshot(func() { time.Sleep(time.Millisecond) })
		return assert.NoError(t, err) && strings.Contains(csvOf(t, h.Profile()), "\n1,main,Snapshot,,")
	})
}
