package main

import (
	"bytes"
	"fmt"
	"runtime"
	"time"

	"quamina.net/go/quamina"

	"github.com/weir-epl/weir/bench/workload"
)

// quaminaRate matches W1's ticks as JSON text. Everything is in quamina's favour: the text is already in memory, and
// as it returns no fields, the price of a match is taken from the input's rows.
func quaminaRate(e env) (sample, error) {
	w, steps := workload.Named("W1"), e.size(fileTicks)
	in := w.Input()
	matcher, err := quamina.New()
	if err != nil {
		return sample{}, err
	}
	for i, symbol := range in.Symbols {
		if err := matcher.AddPattern(int32(i), fmt.Sprintf(`{"symbol":[%q]}`, symbol)); err != nil {
			return sample{}, err
		}
	}
	text := appendTicks(nil, jsonTick, in, steps)
	runtime.GC()

	var got workload.Tally
	step, start := 0, time.Now()
	for line := range bytes.Lines(text) {
		matches, err := matcher.MatchesForEvent(line)
		if err != nil {
			return sample{}, err
		}
		for _, symbol := range matches {
			got.Count++
			if row := in.Row(step); symbol == row.Symbol {
				got.Sum += row.Price
			}
		}
		step++
	}
	return rate(steps, time.Since(start)), got.Check(w.Expected(in, steps))
}
