package workload

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir-epl/weir/correlator"
)

const (
	rescanWindow = 100
	batchSize    = 1000
)

// Contexts returns a workload, for weir alone, in which each of n parallel contexts handles every tick.
// A tick counts as one event for each context.
func Contexts(n int, realClock bool) Workload {
	return Workload{
		Name:     "contexts",
		Symbols:  1000,
		program:  "contexts",
		config:   correlator.Config{Parallel: true, RealClock: realClock},
		weir:     func(w *Weir) error { return w.startContexts(n) },
		expected: func(in *Input, steps int) Tally { return expectRescans(in, steps, n) },
	}
}

func (w *Weir) startContexts(n int) error {
	tick, err := w.NewEvent("Tick")
	var batch correlator.Batch
	w.feed = func(from, to int) (int, error) {
		for i := from; i < to; i++ {
			w.in.fillTick(tick, i)
			batch.Add(correlator.DefaultChannel, tick)
			if batch.Len() == batchSize || i == to-1 {
				if err := w.SendBatch(context.Background(), &batch); err != nil {
					return 0, err
				}
			}
		}
		return n * (to - from), w.Settle()
	}
	return errors.Join(err, w.SendText(correlator.DefaultChannel, fmt.Sprintf("StartContexts(%d)", n)), w.Settle())
}

// expectRescans counts each price once for every window that holds it.
func expectRescans(in *Input, steps, contexts int) Tally {
	want := Tally{Count: int64(contexts * steps)}
	for i := range steps {
		want.Sum += in.Row(i).Price * float64(contexts*min(steps-i, rescanWindow))
	}
	return want
}
