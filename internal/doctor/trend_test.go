package doctor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/correlator"
)

func TestADayOfReadingsShowsItsTrend(t *testing.T) {
	const day = 20_000
	var h history
	for i := range int64(day + 1) {
		h = h.with(reading{inputs: i})
	}
	assert.Len(t, h, maxReadings)
	assert.Zero(t, h[0].inputs)
	for name, c := range map[string]struct {
		level func(x float64) float64 // x runs from 0 to 1
		grows bool
	}{
		"linear":        {func(x float64) float64 { return 1e4 * x }, true},
		"late":          {func(x float64) float64 { return 100 + 1e5*max(x-0.85, 0) }, true},
		"after a start": {func(x float64) float64 { return 1e5*min(x, 0.05) + 1e4*x }, true},
		"slight":        {func(x float64) float64 { return 100 * x }, false},
		"just levelled": {func(x float64) float64 { return 1e5 * min(x, 0.95) }, false},
		"slowing":       {func(x float64) float64 { return 1e5 * math.Sqrt(x) }, false},
		"sawtooth":      {func(x float64) float64 { return 1e5 * math.Mod(x, 0.34) }, false},
		"one step":      {func(x float64) float64 { return 1e5 * math.Floor(x+0.1) }, false},
	} {
		_, grows := h.growth(func(r *reading) float64 { return c.level(float64(r.inputs) / day) })
		assert.Equal(t, c.grows, grows, name)
	}
}

func TestBottleneckWithoutFindings(t *testing.T) {
	for want, c := range map[Bottleneck]struct {
		received int64
		busy     float64
	}{None: {0, 0}, Input: {5000, 0.3}, Internal: {5000, 0.95}} {
		now := newSnapshot(c.received, correlator.Vitals{Contexts: []correlator.ContextVitals{{ID: 1}}}, nil)
		d := diagnose(&exam{history{now.reading}, now, &watch{&snapshot{}, 1, map[int64]*load{1: {busy: c.busy}}}})
		assert.Equal(t, want, d.Bottleneck)
		assert.Empty(t, d.Findings)
	}
}
