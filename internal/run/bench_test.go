package run_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/mapping"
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

func ticks(n int) []byte { return ticksAs("", `Tick("S%d",%d.%d5,%d)`, n) }

func ticksAs(header, format string, n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte(header)
	for range n {
		text = fmt.Appendf(text, format+"\n",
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

const events = 2_000_000

func benchmarkRun(b *testing.B, source, name string, data []byte, options run.Options) {
	plan := &sources.Plan{}
	plan.AddSource("app.mon", []byte(source))
	plan.AddEvents(name, data)
	options.Stdout, options.Stderr = io.Discard, io.Discard
	if sources.FormatOf(name).ByName() {
		options.Input.Type = "Tick"
	}
	b.ReportAllocs()
	for b.Loop() {
		report, err := run.Run(b.Context(), plan, options)
		require.NoError(b, err)
		require.EqualValues(b, events, report.Status.Received)
	}
	b.ReportMetric(float64(b.N)*events/b.Elapsed().Seconds(), "events/s")
}

func BenchmarkSumBySymbol(b *testing.B) {
	for _, in := range []struct{ format, header, tick string }{
		{"evt", "", `Tick("S%d",%d.%d5,%d)`},
		{"jsonl", "", `{"symbol":"S%d","price":%d.%d5,"volume":%d}`},
		{"csv", "symbol,price,volume\n", "S%d,%d.%d5,%d"},
	} {
		b.Run(in.format, func(b *testing.B) {
			benchmarkRun(b, sumBySymbol, "in."+in.format, ticksAs(in.header, in.tick, events), run.Options{})
		})
	}
}

func BenchmarkEcho(b *testing.B) {
	for _, format := range []mapping.Format{mapping.Text, mapping.JSON, mapping.CSV} {
		b.Run(string(format), func(b *testing.B) {
			benchmarkRun(b, echo, "in.evt", ticks(events), run.Options{Flags: run.Flags{OutFormat: format}, Out: os.DevNull})
		})
	}
}
