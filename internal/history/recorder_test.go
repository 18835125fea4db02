package history_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
)

// rig is a recorded correlator, whose folder can be made to fail or hang.
type rig struct {
	history.Location
	t        *testing.T
	engine   *correlator.Correlator
	recorder *history.Recorder
	fault    atomic.Pointer[func() error]
	readings atomic.Int64

	mu       sync.Mutex
	warnings []string
}

func (r *rig) Write(ctx context.Context, id, part string, text []byte) error {
	if fault := r.fault.Load(); fault != nil {
		return (*fault)()
	}
	if part == history.MetricsPart {
		defer r.readings.Add(1)
	}
	return r.Location.Write(ctx, id, part, text)
}

func start(t *testing.T, settings history.Settings, fault func() error) *rig {
	folder, err := location.Open(t.TempDir())
	require.NoError(t, err)
	r := &rig{Location: folder, t: t}
	if fault != nil {
		r.fault.Store(&fault)
	}
	settings.DelaySecs, settings.IntervalSecs = new(0.0), 0.01
	r.recorder = history.NewRecorder(history.Setup{To: r, Settings: settings})
	config := correlator.Config{Log: r.recorder.Log}
	r.recorder.Configure(&config)
	r.engine = correlator.New(config)
	t.Cleanup(r.engine.Close)
	require.NoError(t, r.engine.Inject(correlator.Source{Name: "a.mon", Data: []byte(
		`event E { integer n; } monitor M { action onload() { on all E() as e { log e.toString() at INFO; } } }`)}))
	r.recorder.Start(r.engine, func(warning string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.warnings = append(r.warnings, warning)
	})
	return r
}

func (r *rig) send(events int) {
	for n := range events {
		require.NoError(r.t, r.engine.SendText("", fmt.Sprintf("E(%d)", n)))
	}
}

func (r *rig) warned() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.warnings)
}

func (r *rig) await(condition func() bool) {
	require.Eventually(r.t, condition, time.Minute, time.Millisecond)
}

func (r *rig) run() history.Run {
	runs, err := history.List(r.t.Context(), r)
	if assert.NoError(r.t, err); len(runs) == 0 {
		return history.Run{}
	}
	return runs[0]
}

func TestRunCanBeFollowedAndIsBounded(t *testing.T) {
	r := start(t, history.Settings{Rows: 3, TimeoutSecs: 60}, nil)
	r.await(func() bool { return r.readings.Load() > 0 })
	r.send(10)
	r.await(func() bool { return r.run().Latest.Received == 10 && r.readings.Load() > 6 })
	assert.Equal(t, history.Running, r.run().Outcome)
	r.recorder.Close(errors.New("cannot reach mqtt://me:hunter2@localhost"), false)

	run := r.run()
	assert.Equal(t, []any{history.Failed, "cannot reach mqtt://me:***@localhost", int64(9)}, []any{run.Outcome, run.Error, run.LogLinesLeftOut})
	log, err := history.ReadLines[history.LogLine](t.Context(), r, run.ID, history.LogPart)
	require.NoError(t, err)
	require.Len(t, log, 3)
	assert.Equal(t, []string{"E(7)", "E(8)", "E(9)"}, []string{log[0].Text, log[1].Text, log[2].Text})
	metrics, err := history.ReadLines[history.Metric](t.Context(), r, run.ID, history.MetricsPart)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(metrics), 3)
	assert.Zero(t, metrics[0].Received, "the first row stays")
	assert.Equal(t, run.Latest, metrics[len(metrics)-1])
	assert.Empty(t, r.warned())
}

func TestFailingLocationIsReportedOnceAndCaughtUp(t *testing.T) {
	var attempts atomic.Int64
	r := start(t, history.Settings{TimeoutSecs: 60}, func() error { return fmt.Errorf("failure %d", attempts.Add(1)) })
	r.send(5)
	r.await(func() bool { return attempts.Load() > 3 })
	r.fault.Store(nil)
	r.await(func() bool { return len(r.warned()) > 1 })
	r.recorder.Close(nil, false)
	require.Len(t, r.warned(), 2)
	assert.Contains(t, r.warned()[0], "the run goes on without it: failure 1")
	assert.Contains(t, r.warned()[1], "again")
	run := r.run()
	assert.Equal(t, []any{history.Succeeded, int64(5)}, []any{run.Outcome, run.Latest.Received})
	_, err := r.Read(t.Context(), run.ID, run.Sources[0].Part)
	assert.NoError(t, err)
}

func TestLocationThatHasLostTheRunGetsItsSourcesAgain(t *testing.T) {
	r := start(t, history.Settings{TimeoutSecs: 60}, nil)
	r.await(func() bool { return r.readings.Load() > 0 })
	r.fault.Store(new(func() error { return errors.New("down") }))
	r.await(func() bool { return len(r.warned()) > 0 })
	require.NoError(t, r.Delete(t.Context(), r.recorder.ID()))
	r.fault.Store(nil)
	r.await(func() bool { return len(r.warned()) > 1 })
	r.recorder.Close(nil, false)
	run := r.run()
	_, err := r.Read(t.Context(), run.ID, run.Sources[0].Part)
	assert.NoError(t, err)
}

func TestHangingLocationHoldsNothingUp(t *testing.T) {
	ended := t.Context()
	r := start(t, history.Settings{TimeoutSecs: 0.05}, func() error {
		<-ended.Done() // like a file system, it ignores the request's own deadline
		return ended.Err()
	})
	r.await(func() bool { return len(r.warned()) > 0 })
	r.send(5000)
	r.recorder.Close(nil, false)
	require.Len(t, r.warned(), 2)
	assert.Contains(t, r.warned()[0], "did not answer within 50ms")
	assert.Contains(t, r.warned()[1], "is not complete")
}
