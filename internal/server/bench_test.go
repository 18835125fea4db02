package server_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/internal/client"
)

// BenchmarkSend is for profiling W1 over loopback. The client runs in the same process.
func BenchmarkSend(b *testing.B) {
	const ticks = 500_000
	r, w := start(b), workload.Named("W1")
	require.NoError(b, r.Inject(r.ctx, w.Sources()...))
	in := w.Input()
	for _, symbol := range in.Symbols {
		r.send(fmt.Sprintf("Watch(%q)", symbol))
	}
	var text []byte
	for i := range ticks {
		row := in.Row(i)
		text = fmt.Appendf(text, "Tick(%q,%.2f,%d)\n", in.Symbols[row.Symbol], row.Price, row.Volume)
	}
	for b.Loop() {
		result, err := r.Send(b.Context(), "", bytes.NewReader(text), client.SendOptions{})
		require.NoError(b, err)
		require.EqualValues(b, ticks, result.Accepted)
	}
	b.ReportMetric(float64(b.N*ticks)/b.Elapsed().Seconds()/1e6, "Mevents/s")
}
