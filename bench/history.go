package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/history/review"
)

func historyRow() row {
	const plain = "weir, without"
	needs := []tool{weirCommand()}
	return row{
		name: "run/history", unit: eventRate,
		contenders: []contender{{"weir, recorded", needs, recordedRate}, {plain, needs, eventFileRate}},
		targets:    []target{{plain, 0.91}},
	}
}

func recordedRate(e env) (sample, error) {
	w, steps, folder := workload.Named("W1"), e.size(fileTicks), filepath.Join(e.scratch, "runs")
	in := w.Input()
	cmd, err := e.weirRun(w.Sources(), w1Events(in, steps), "--history", folder, "--data-profile")
	if err != nil {
		return sample{}, err
	}
	measured, err := tallyRate(cmd, steps, w.Expected(in, steps))
	if err != nil {
		return sample{}, err
	}
	return measured, checkProfiled(folder, steps)
}

// checkProfiled checks that the data profile has every tick.
func checkProfiled(folder string, ticks int) error {
	from, err := location.Open(folder)
	if err != nil {
		return err
	}
	runs, err := history.List(context.Background(), from)
	if err != nil {
		return err
	}
	record, err := review.Load(context.Background(), from, runs, review.Latest)
	if err != nil {
		return err
	}
	if record.Data != nil {
		for _, set := range record.Data.Sets {
			if set.Type == "Tick" && set.Count == int64(ticks) {
				return nil
			}
		}
	}
	return fmt.Errorf("wrong result: the data profile does not have %d ticks", ticks)
}
