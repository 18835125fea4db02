// Package workload defines the event workloads: their input, their expected results, and their implementations
// on weir and in plain Go.
//
// A workload is an endless series of steps. A step is one tick, or in W3 one millisecond: a move of the clock,
// an order, and the fills that are due.
package workload

import (
	"fmt"
	"math"

	"github.com/weir-epl/weir/correlator"
)

// Workload is one job for an event engine.
type Workload struct {
	Name string
	// Symbols is the number of different symbols in the input.
	Symbols int

	program  string
	config   correlator.Config
	weir     func(*Weir) error
	plain    func(*Input) Engine
	expected func(in *Input, steps int) Tally
}

// All returns the numbered workloads, in order. They run on a deterministic correlator.
func All() []Workload {
	return []Workload{
		{Name: "W1", Symbols: 1000, program: "symbols", weir: (*Weir).watchSymbols, plain: plainSymbols, expected: expectPrices},
		{Name: "W1L", Symbols: 100_000, program: "symbols", weir: (*Weir).watchSymbols, plain: plainSymbols, expected: expectPrices},
		{Name: "W2", Symbols: 100, program: "bands", weir: (*Weir).watchBands, plain: plainBands, expected: expectPrices},
		{Name: "W3", Symbols: 1, program: "orders", weir: (*Weir).useOrders, plain: plainOrders, expected: expectOrders},
		{Name: "W4", Symbols: 1000, program: "means", weir: (*Weir).useTicks, plain: plainMeans, expected: expectMeans},
		{Name: "W5", Symbols: 1000, program: "volumes", weir: (*Weir).useTimedTicks, plain: plainVolumes, expected: expectVolumes},
		{Name: "W6", Symbols: 1000, program: "stages", weir: (*Weir).useTicks, plain: plainStages, expected: expectStages},
	}
}

// Named returns a workload. An unknown name is a bug in the caller, and panics.
func Named(name string) Workload {
	for _, w := range All() {
		if w.Name == name {
			return w
		}
	}
	panic("no workload is named " + name)
}

// The workloads' parameters. The EPL and the Esper harness state the same.
const (
	bands         = 10
	bandWidth     = 10.0
	orderTimeout  = 30_000 // milliseconds
	meanWindow    = 100    // ticks
	volumeWindow  = 10_000 // milliseconds
	ticksPerMilli = 10
	stages        = 8
)

// Engine is an implementation of one workload, ready for its first step.
type Engine interface {
	// Feed takes the steps from up to but excluding to, and returns how many events it sent.
	Feed(from, to int) (events int, err error)
	// Finish lets every timer and time window run out, and returns the result.
	Finish() (Tally, error)
}

// Tally is the result of a workload: how often its final listeners ran, and the sum of what they saw.
type Tally struct {
	Count    int64
	Timeouts int64
	Sum      float64
}

// Check returns an error unless t is want. Sums may differ by rounding.
func (t Tally) Check(want Tally) error {
	if t.Count == want.Count && t.Timeouts == want.Timeouts && math.Abs(t.Sum-want.Sum) <= 1e-9*want.Sum {
		return nil
	}
	return fmt.Errorf("wrong result: got %+v, want %+v", t, want)
}

func (t *Tally) add(value float64) {
	t.Count++
	t.Sum += value
}

// Plain returns the workload as a Go program of maps and structs, which allocates one event for each input.
func (w Workload) Plain(in *Input) Engine { return w.plain(in) }

// Expected returns the result of the first steps, worked out from the input alone.
func (w Workload) Expected(in *Input, steps int) Tally { return w.expected(in, steps) }

// Verify finishes an engine that has taken the given steps, and checks its result.
func (w Workload) Verify(engine Engine, in *Input, steps int) error {
	got, err := engine.Finish()
	if err != nil {
		return err
	}
	return got.Check(w.Expected(in, steps))
}
