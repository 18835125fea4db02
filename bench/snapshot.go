package main

import (
	"bytes"
	"runtime"
	"time"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
)

// snapshotTimes are how long input waits for a snapshot of many open orders, and how long that takes to restore.
type snapshotTimes struct{ pause, restore time.Duration }

func snapshotRows() []row {
	timed := func(name string, bound float64, pick func(snapshotTimes) time.Duration) row {
		measure := func(e env, j job) (sample, error) {
			times, err := saveAndRestore(j.engine.(*workload.Weir), e.size(heldOrders))
			return inMilliseconds(pick(times), err)
		}
		return row{
			name: name, unit: milliseconds,
			contenders: []contender{onWeir(weir, workload.Named("W3"), measure)}, targets: []target{{bound: bound}},
		}
	}
	return []row{
		timed("snapshot/pause", 1000, func(t snapshotTimes) time.Duration { return t.pause }),
		timed("snapshot/restore", 5000, func(t snapshotTimes) time.Duration { return t.restore }),
	}
}

// saveAndRestore checks that every order times out in the restored correlator.
func saveAndRestore(engine *workload.Weir, orders int) (times snapshotTimes, err error) {
	if err := engine.Hold(orders); err != nil {
		return times, err
	}
	start := time.Now()
	snapshot, err := engine.Snapshot(func() { times.pause = time.Since(start) })
	if err != nil {
		return times, err
	}
	engine.Close()
	engine.Correlator = nil
	runtime.GC() // a restart has none of the old heap

	start = time.Now()
	if engine.Correlator, err = correlator.Restore(correlator.Config{}, bytes.NewReader(snapshot)); err != nil {
		return times, err
	}
	times.restore = time.Since(start)
	defer engine.Close()
	got, err := engine.Finish()
	if err != nil {
		return times, err
	}
	return times, got.Check(workload.Tally{Timeouts: int64(orders)})
}
