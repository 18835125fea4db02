package workload_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
)

// steadyState is enough steps to fill every window, and for orders to time out.
const steadyState = 150_000

func startWeir(tb testing.TB, w workload.Workload, in *workload.Input) workload.Engine {
	tb.Helper()
	engine, err := w.Weir(in)
	require.NoError(tb, err)
	tb.Cleanup(engine.Close)
	return engine
}

func startPlain(_ testing.TB, w workload.Workload, in *workload.Input) workload.Engine {
	return w.Plain(in)
}

type starter func(testing.TB, workload.Workload, *workload.Input) workload.Engine

func feed(tb testing.TB, engine workload.Engine, from, to int) int {
	events, err := engine.Feed(from, to)
	if err != nil {
		tb.Fatal(err)
	}
	return events
}

func TestResults(t *testing.T) {
	for _, w := range workload.All() {
		in := w.Input()
		for name, start := range map[string]starter{"weir": startWeir, "go": startPlain} {
			t.Run(w.Name+"/"+name, func(t *testing.T) {
				engine := start(t, w, in)
				feed(t, engine, 0, 1234)
				feed(t, engine, 1234, steadyState+3)
				require.NoError(t, w.Verify(engine, in, steadyState+3))
			})
		}
	}
}

func TestParallelContexts(t *testing.T) {
	for _, realClock := range []bool{false, true} {
		w := workload.Contexts(3, realClock)
		in := w.Input()
		engine := startWeir(t, w, in)
		assert.Equal(t, 3*2500, feed(t, engine, 0, 2500))
		require.NoError(t, w.Verify(engine, in, 2500))
	}
}

func TestHeldOrdersAllTimeOut(t *testing.T) {
	w := workload.Named("W3")
	in := w.Input()
	for _, start := range []starter{startWeir, startPlain} {
		engine := start(t, w, in).(workload.Holder)
		require.NoError(t, engine.Hold(500))
		got, err := engine.Finish()
		require.NoError(t, err)
		assert.Equal(t, workload.Tally{Timeouts: 500}, got)
	}
}

func TestLedgers(t *testing.T) {
	c := correlator.New(correlator.Config{})
	defer c.Close()
	sources, want := workload.Ledgers(3)
	require.NoError(t, c.Inject(sources...))
	got, err := workload.Report(c)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAMissedStepIsNoticed(t *testing.T) {
	for _, w := range workload.All() {
		in := w.Input()
		engine := w.Plain(in)
		feed(t, engine, 1, 1000)
		assert.ErrorContains(t, w.Verify(engine, in, 1000), "wrong result", w.Name)
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	for _, name := range []string{"W1", "W2", "W3", "W6"} {
		t.Run(name, func(t *testing.T) {
			// The mean is rounded down, which forgives a pool that grows now and then.
			const stepsPerRun = 100
			w := workload.Named(name)
			engine, next := startWeir(t, w, w.Input()), steadyState
			feed(t, engine, 0, next)
			assert.Zero(t, testing.AllocsPerRun(200, func() {
				feed(t, engine, next, next+stepsPerRun)
				next += stepsPerRun
			}), "allocations in %d steps", stepsPerRun)
		})
	}
}

// benchmark takes one step for each operation.
func benchmark(b *testing.B, w workload.Workload, start starter) {
	in := w.Input()
	engine := start(b, w, in)
	feed(b, engine, 0, steadyState)
	b.ReportAllocs()
	b.ResetTimer()
	events := feed(b, engine, steadyState, steadyState+b.N)
	b.StopTimer()
	b.ReportMetric(float64(events)/b.Elapsed().Seconds()/1e6, "Mevents/s")
	require.NoError(b, w.Verify(engine, in, steadyState+b.N))
}

func BenchmarkW1(b *testing.B)  { benchmark(b, workload.Named("W1"), startWeir) }
func BenchmarkW1L(b *testing.B) { benchmark(b, workload.Named("W1L"), startWeir) }
func BenchmarkW2(b *testing.B)  { benchmark(b, workload.Named("W2"), startWeir) }
func BenchmarkW3(b *testing.B)  { benchmark(b, workload.Named("W3"), startWeir) }
func BenchmarkW4(b *testing.B)  { benchmark(b, workload.Named("W4"), startWeir) }
func BenchmarkW5(b *testing.B)  { benchmark(b, workload.Named("W5"), startWeir) }
func BenchmarkW6(b *testing.B)  { benchmark(b, workload.Named("W6"), startWeir) }
