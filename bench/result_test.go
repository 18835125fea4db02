package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSummarise(t *testing.T) {
	samples := []sample{{Value: 9}, {Value: 1}, {Value: 4}, {Value: 2}}
	assert.Equal(t, figure{Contender: weir, Median: 3, Min: 1, Max: 9}, summarise(weir, samples, nil))
	assert.Equal(t, figure{Contender: weir, Median: 2, Min: 1, Max: 4}, summarise(weir, []sample{{Value: 4}, {Value: 1}, {Value: 2}}, nil))
	assert.Equal(t, figure{Contender: weir, Error: "wrong result"}, summarise(weir, samples, errors.New("wrong result")))
	assert.Equal(t, figure{Contender: esper, LeftOut: "left out: no jars"}, summarise(esper, nil, fmt.Errorf("%w: no jars", errAbsent)))
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		unit       unit
		target     target
		ours, peer figure
		want       string
	}{
		{eventRate, target{esper, 2}, figure{Median: 8}, figure{Median: 4}, met},
		{eventRate, target{esper, 2}, figure{Median: 7.9}, figure{Median: 4}, missed},
		{milliseconds, target{esper, 2}, figure{Median: 4}, figure{Median: 8}, met},
		{milliseconds, target{esper, 2}, figure{Median: 8}, figure{Median: 4}, missed},
		{bytesEach, target{bound: 300}, figure{Median: 300}, figure{Median: 1}, met},
		{bytesEach, target{bound: 300}, figure{Median: 301}, figure{Median: 1}, missed},
		{lineRate, target{bound: 100}, figure{Median: 99}, figure{Median: 1}, missed},
		{eventRate, target{esper, 2}, figure{Median: 8}, figure{LeftOut: "left out"}, unmeasured},
		{bytesEach, target{bound: 300}, figure{Error: "wrong result"}, figure{Median: 1}, unmeasured},
	} {
		c.peer.Contender = esper
		r := judge(row{unit: c.unit, targets: []target{c.target}}, []figure{c.ours, c.peer})
		assert.Equal(t, c.want, r.Targets[0].Outcome, "%+v", c)
	}
}

func TestKernelMean(t *testing.T) {
	var results []result
	for _, ms := range []float64{1, 2, 4, 8, 16} {
		results = append(results, result{Row: kernelPrefix + "x", Figures: []figure{{Contender: weir, Median: ms}, {Contender: lua, Median: 12}}})
	}
	assert.Len(t, withKernelMean(results[:4:4]), 4)
	mean := withKernelMean(results)[5]
	assert.InDelta(t, 4, mean.Figures[0].Median, 1e-9)
	assert.InDelta(t, 3, mean.Figures[1].Ratio, 1e-9)
}

func TestEveryTargetNamesAContender(t *testing.T) {
	for _, r := range allRows(true) {
		names := []string{""}
		for _, c := range r.contenders[1:] {
			names = append(names, c.name)
		}
		require.NotEmpty(t, r.targets, r.name)
		for _, target := range r.targets {
			assert.Contains(t, names, target.peer, r.name)
			assert.Positive(t, target.bound, r.name)
		}
	}
}

func TestTable(t *testing.T) {
	r := judge(row{name: "W1", unit: eventRate, targets: []target{{esper, 2}, {plainGo, 0.5}}}, []figure{
		{Contender: weir, Median: 10, Min: 9, Max: 11, Allocs: new(0.0)},
		{Contender: esper, LeftOut: "left out: no jars"},
		{Contender: plainGo, Median: 25},
	})
	var text strings.Builder
	require.NoError(t, writeTable(&text, report{Pinned: true, Results: []result{r}}))
	assert.Regexp(t, `W1 +weir +10.00 M events/s +20% +0.00 *\n`, text.String())
	assert.Regexp(t, `esper +left out +2x: not measured\n`, text.String())
	assert.Regexp(t, `go +25.00 M events/s +0.40x +0.5x: MISSED\n`, text.String())
	assert.Contains(t, text.String(), "esper is left out: no jars\n")
}
