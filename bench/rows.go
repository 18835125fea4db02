package main

import (
	"time"

	"github.com/weir-epl/weir/bench/kernel"
	"github.com/weir-epl/weir/bench/workload"
)

// row is one comparison. Its first contender is the one that the targets judge.
type row struct {
	name       string
	unit       unit
	oneCore    bool
	contenders []contender
	targets    []target
}

// contender is one way to do a row's work.
type contender struct {
	name  string
	needs []tool
	// measure runs in a process of its own. It fails unless the work gave the right result.
	measure func(env) (sample, error)
}

// sample is one measurement, in its row's unit.
type sample struct {
	Value float64
	// Allocs is the number of allocations for each event, if they were counted.
	Allocs *float64
}

// target asks to be at least bound times as good as a peer. With no peer, it asks for a value as good as bound.
type target struct {
	peer  string
	bound float64
}

type unit string

const (
	eventRate        unit = "M events/s"
	lineRate         unit = "k lines/s"
	milliseconds     unit = "ms"
	bytesEach        unit = "B"
	coreShare        unit = "% of a core"
	sampleRate       unit = "samples/s"
	percentagePoints unit = "points"
)

// advantage returns how many times as good a is as b.
func (u unit) advantage(a, b float64) float64 {
	if u == eventRate || u == lineRate || u == sampleRate {
		return a / b
	}
	return b / a
}

// The contenders that several rows have.
const (
	weir      = "weir"
	plainGo   = "go"
	esper     = "esper"
	lua       = "lua5.4"
	gopherLua = "gopher-lua"
)

func allRows(quick bool) []row {
	var rows []row
	for _, k := range kernel.All(quick) {
		rows = append(rows, kernelRow(k))
	}
	for _, w := range workload.All() {
		rows = append(rows, workloadRow(w))
	}
	rows = append(rows, heapRow(), startRow(), compileRow(), eventFileRow(), jsonRow(), csvRow(), echoRow(), historyRow(),
		loopbackRow(), dataRow(), latencyRow(), parallelRow(), idleRow())
	rows = append(rows, snapshotRows()...)
	return append(rows, profilerRows(quick)...)
}

// env is what a measurement is given.
type env struct {
	quick bool
	// built holds the tools' programs, and scratch is an empty folder.
	built, scratch string
}

// size returns the amount of work to do, given the full amount.
func (e env) size(full int) int {
	if e.quick {
		return full / 50
	}
	return full
}

// span returns how long to run, given the full time.
func (e env) span(full time.Duration) time.Duration {
	return time.Duration(e.size(int(full.Milliseconds()))) * time.Millisecond
}

func inMilliseconds(elapsed time.Duration, err error) (sample, error) {
	return sample{Value: elapsed.Seconds() * 1000}, err
}

func rate(events int, elapsed time.Duration) sample {
	return sample{Value: float64(events) / elapsed.Seconds() / 1e6}
}
