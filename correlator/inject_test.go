package correlator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

func TestAnInjectionIsAllOrNothing(t *testing.T) {
	h := start(t, correlator.Config{}, "")
	good := correlator.Source{Name: "good.mon", Data: []byte(`event E {} monitor A { action onload() { print "ran"; } }`)}
	bad := correlator.Source{Name: "bad.mon", Data: []byte(`monitor B { action onload() { route E(1); } }`)}
	assert.ErrorContains(t, h.Inject(good, bad), "bad.mon:1:")
	assert.Empty(t, h.printed())
	assert.Zero(t, h.Status().EventTypes)
}

func TestDeleteRunsTheLifeCycleInEveryContext(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `
			using com.apama.exceptions.Exception;
			event E {}
			monitor M {
				event Inner {}
				action onload() { spawn work() to context("side"); work(); }
				action work() { on all E() {} }
				action ondie(optional<Exception> e, optional<string> why) { print (why.getOr("") = monitor.EPL_DELETED).toString(); }
				action onunload() { print "unloaded"; }
			}`)
		assert.EqualError(t, h.Delete(correlator.Deletion{Names: []string{"E"}}),
			"E is still used by M; delete that too, or force the deletion")
		assert.EqualError(t, h.Delete(correlator.Deletion{Names: []string{"m"}}), "nothing named m is loaded; did you mean M?")
		require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"M"}}))
		assert.Equal(t, []string{"true", "true", "unloaded"}, h.printed())
		status := h.Status()
		assert.Equal(t, []int{0, 1, 1, 0}, []int{status.Monitors, status.EventTypes, status.Contexts, status.Listeners})
	})
}

func TestAnEventOutlivesItsType(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		const source = `event E { %s n; } monitor M { action onload() { on all E() as e { print e.toString(); } } }`
		h := start(t, config, fmt.Sprintf(source, "integer"))
		old, err := h.NewEvent("E")
		require.NoError(t, err)
		old.SetInt(0, 7)

		require.NoError(t, h.Replace(sourceOf(fmt.Sprintf(source, "float"))))
		require.NoError(t, h.Send("", old))
		require.NoError(t, h.Settle())
		assert.Equal(t, []string{"E(7)"}, h.printed())

		require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"E"}, Force: true}))
		assert.ErrorContains(t, h.Send("", old), "type E was deleted")
	})
}

func TestReplaceNamesWhatPinsAType(t *testing.T) {
	h := start(t, correlator.Config{}, `event E {} monitor Other { action onload() { on all E() {} } }`)
	assert.ErrorContains(t, h.Replace(sourceOf(`event E { integer n; }`)), "E can change only if Other is replaced with it")
}

func TestReplaceMissesNoEvent(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		const count, source = 4000, `
			event N { integer n; }
			monitor M {
				action onload() { spawn work() to context("side"); }
				action work() { monitor.subscribe("in"); on all N() as e { print e.n.toString(); } }
			}`
		h := start(t, config, source)
		done := make(chan error, 1)
		go func() {
			var err error
			for n := 0; n < count && err == nil; n++ {
				err = h.SendText("in", fmt.Sprintf("N(%d)", n))
			}
			done <- err
		}()
		for len(done) == 0 {
			require.NoError(t, h.Replace(sourceOf(source)))
		}
		require.NoError(t, <-done)
		require.NoError(t, h.Settle())
		lines := h.printed()
		require.Len(t, lines, count)
		for n, line := range lines {
			require.Equal(t, fmt.Sprint(n), line)
		}
	})
}

func TestLaterCodeSeesCompletedEvents(t *testing.T) {
	h := start(t, correlator.Config{}, `event E {} monitor A { action onload() { on all E() {} } }`)
	h.send("E()")
	require.NoError(t, h.Inject(sourceOf(`monitor B { action onload() { on completed E() { print "completed"; } } }`)))
	h.send("E()")
	assert.Equal(t, []string{"completed"}, h.printed())
}

func TestTraceSaysWhyAListenerDidNotFire(t *testing.T) {
	h := start(t, correlator.Config{LogLevel: correlator.Warn}, "")
	h.SetTrace(true)
	require.NoError(t, h.Inject(sourceOf(`event A { integer n; } event B {}
monitor M { action onload() {
	on all A(n=1) -> B() within(2.0) { send B() to "out"; }
} }`)))
	h.send("A(2)", "A(1)", "B()", "A(1)")
	require.NoError(t, h.AdvanceTime(5))
	assert.Equal(t, `<trace> main: M [1] app.mon:3: listener 1 starts with 1, 2
<trace> main: A(2) matches no template: the listeners at app.mon:3 want other values, or are not at that step
<trace> main: M [1] app.mon:3: A(1) matches, and listener 1 waits for more
<trace> main: M [1] app.mon:3: B() matches, and listener 1 fires
<trace> main: M [1] app.mon:3: send B() to "out"
<trace> main: M [1] app.mon:3: A(1) matches, and listener 1 waits for more
<trace> main: M [1] app.mon:3: a timer runs out, and listener 1 abandons a match`, strings.Join(h.log(), "\n"))
}
