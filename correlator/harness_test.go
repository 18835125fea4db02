package correlator_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

// harness is a correlator that keeps what it prints and logs.
type harness struct {
	*correlator.Correlator
	t *testing.T

	mu            sync.Mutex
	lines, logged []string
}

func start(t *testing.T, config correlator.Config, source string) *harness {
	t.Helper()
	h := &harness{t: t}
	config.VerifyBytecode = true
	config.Print = func(line string) { h.keep(&h.lines, line) }
	config.Log = func(e correlator.LogEntry) { h.keep(&h.logged, e.Message()) }
	h.Correlator = correlator.New(config)
	t.Cleanup(h.Close)
	if source != "" {
		require.NoError(t, h.Inject(sourceOf(source)))
		require.NoError(t, h.Settle())
	}
	return h
}

func sourceOf(text string) correlator.Source {
	return correlator.Source{Name: "app.mon", Data: []byte(text)}
}

// inBothModes runs a test on a deterministic correlator and on a parallel one.
func inBothModes(t *testing.T, test func(*testing.T, correlator.Config)) {
	t.Run("deterministic", func(t *testing.T) { test(t, correlator.Config{}) })
	t.Run("parallel", func(t *testing.T) { test(t, correlator.Config{Parallel: true, Workers: 2}) })
}

func (h *harness) keep(list *[]string, line string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	*list = append(*list, line)
}

func (h *harness) printed() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.lines)
}

func (h *harness) log() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.logged)
}

func (h *harness) send(events ...string) {
	h.t.Helper()
	for _, e := range events {
		require.NoError(h.t, h.SendText("", e))
	}
	require.NoError(h.t, h.Settle())
}

// sendInBackground sends an event that may never finish.
func (h *harness) sendInBackground(event string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- h.SendText("", event) }()
	return done
}

func (h *harness) eventually(condition func() bool) {
	h.t.Helper()
	require.Eventually(h.t, condition, time.Minute, time.Millisecond)
}

func (h *harness) awaitPrinted(line string) {
	h.t.Helper()
	h.eventually(func() bool { return slices.Contains(h.printed(), line) })
}
