package correlator_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

func TestAChangeThatIsGivenUpHasNoEffect(t *testing.T) {
	h := start(t, correlator.Config{Parallel: true}, `event Go {} event Ask {}
		monitor Spin { action onload() { on Go() { while true {} } } }
		monitor Kept { action onload() { on Ask() { print "kept"; } } }`)
	require.NoError(t, h.SendText("", "Go()"))
	late := sourceOf(`monitor Late { action onload() { print "late"; } }`)
	for _, change := range []func(context.Context) error{
		func(ctx context.Context) error { return h.InjectContext(ctx, late) },
		func(ctx context.Context) error { return h.ReplaceContext(ctx, late) },
		func(ctx context.Context) error {
			return h.DeleteContext(ctx, correlator.Deletion{Names: []string{"Kept"}})
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		require.ErrorIs(t, change(ctx), context.DeadlineExceeded)
		cancel()
	}
	require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"Spin"}, Kill: true}))
	require.NoError(t, h.SendText("", "Ask()"))
	require.NoError(t, h.Settle())
	assert.Equal(t, []string{"kept"}, h.printed())
}

func TestSettleEachFile(t *testing.T) {
	h := start(t, correlator.Config{Parallel: true, SettleEachFile: true}, "")
	require.NoError(t, h.Inject(
		sourceOf(`monitor A {
			action onload() { spawn count() to context("slow"); }
			action count() { integer i := 0; while i < 5000000 { i := i + 1; } print "a"; }
		}`),
		sourceOf(`monitor B { action onload() { print "b"; } }`)))
	assert.Equal(t, []string{"a", "b"}, h.printed())
}

type eventCount int

func (n *eventCount) Record(in *correlator.Input) {
	if in.Kind == correlator.InputEvent {
		*n++
	}
}

func TestAJournalTakesNoStringThatItCouldNotReplay(t *testing.T) {
	var recorded eventCount
	h := start(t, correlator.Config{Journal: &recorded}, `event S { string s; } monitor M { action onload() { on all S() as e { print e.s; } } }`)
	event, err := h.NewEvent("S")
	require.NoError(t, err)
	for _, bad := range []string{"a\x00b", "\xff"} {
		event.SetStr(0, bad)
		require.ErrorContains(t, h.Send("", event), "field s of S: a string must be UTF-8")
	}
	event.SetStr(0, "é")
	require.NoError(t, h.Send("", event))
	assert.Equal(t, []string{"é"}, h.printed())
	assert.EqualValues(t, 1, recorded)
}
