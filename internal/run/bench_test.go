package run_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

const (
	tickType = `event Tick { string symbol; float price; integer volume; }`

	sumBySymbol = tickType + `
monitor Sum {
	float sum;
	action onload() {
		integer i := 0;
		while i < 1000 {
			on all Tick(symbol = "S" + i.toString()) as t { sum := sum + t.price; }
			i := i + 1;
		}
	}
}`

	echo = tickType + `monitor Echo { action onload() { on all Tick() as t { send t to "out"; } } }`
)

func ticks(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for range n {
		text = fmt.Appendf(text, "Tick(\"S%d\",%d.%d5,%d)\n",
			random.IntN(1000), 1+random.IntN(500), random.IntN(10), random.IntN(1000))
	}
	return text
}

func planOf(source string, events []byte) *sources.Plan {
	var plan sources.Plan
	plan.AddSource("app.mon", []byte(source))
	plan.AddEvents("in.evt", events)
	return &plan
}

func benchmarkRun(b *testing.B, source string) {
	const events = 2_000_000
	plan := planOf(source, ticks(events))
	b.ReportAllocs()
	for b.Loop() {
		report, err := run.Run(b.Context(), plan, run.Options{Stdout: io.Discard, Stderr: io.Discard})
		require.NoError(b, err)
		require.EqualValues(b, events, report.Status.Received)
	}
	b.ReportMetric(float64(b.N)*events/b.Elapsed().Seconds(), "events/s")
}

func BenchmarkSumBySymbol(b *testing.B) { benchmarkRun(b, sumBySymbol) }
func BenchmarkEcho(b *testing.B)        { benchmarkRun(b, echo) }
