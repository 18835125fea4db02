package main

import (
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
)

const (
	warmUp   = 500 * time.Millisecond
	timedRun = 2 * time.Second
	// chunk is the number of steps between looks at the time.
	chunk = 50_000
)

func workloadRow(w workload.Workload) row {
	targets := map[string][]target{
		"W1":  {{esper, 2}, {plainGo, 0.5}},
		"W1L": {{esper, 4}},
		"W2":  {{esper, 2}},
		"W3":  {{esper, 4}, {plainGo, 0.2}},
		"W4":  {{esper, 2.5}},
		"W5":  {{esper, 2}},
		"W6":  {{esper, 2}},
	}
	return row{
		name: w.Name, unit: eventRate, oneCore: true,
		contenders: []contender{
			onWeir(weir, w, throughput),
			{esper, esperTools(), func(e env) (sample, error) { return esperThroughput(e, w) }},
			onPlain(w, throughput),
		},
		targets: targets[w.Name],
	}
}

// job is a workload on an engine that is ready for its first step.
type job struct {
	workload.Workload
	in     *workload.Input
	engine workload.Engine
}

func onWeir(name string, w workload.Workload, measure func(env, job) (sample, error)) contender {
	return contender{name, nil, func(e env) (sample, error) {
		in := w.Input()
		engine, err := w.Weir(in)
		if err != nil {
			return sample{}, err
		}
		defer engine.Close()
		return measure(e, job{w, in, engine})
	}}
}

func onPlain(w workload.Workload, measure func(env, job) (sample, error)) contender {
	return contender{plainGo, nil, func(e env) (sample, error) {
		in := w.Input()
		return measure(e, job{w, in, w.Plain(in)})
	}}
}

func throughput(e env, j job) (sample, error) {
	steps := 0
	feedFor := func(span time.Duration) (events int, elapsed time.Duration, err error) {
		for start := time.Now(); err == nil && elapsed < span; elapsed = time.Since(start) {
			var n int
			n, err = j.engine.Feed(steps, steps+chunk)
			steps, events = steps+chunk, events+n
		}
		return events, elapsed, err
	}
	if _, _, err := feedFor(e.span(warmUp)); err != nil {
		return sample{}, err
	}
	before := memory().Mallocs
	events, elapsed, err := feedFor(e.span(timedRun))
	if err != nil {
		return sample{}, err
	}
	s := rate(events, elapsed)
	s.Allocs = new(float64(memory().Mallocs-before) / float64(events))
	return s, j.Verify(j.engine, j.in, steps)
}

func memory() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

func liveHeap() float64 {
	runtime.GC()
	return float64(memory().HeapAlloc)
}

const heldOrders = 1_000_000

func heapRow() row {
	orders := workload.Named("W3")
	return row{
		name: "heap", unit: bytesEach, oneCore: true,
		contenders: []contender{onWeir(weir, orders, heapPerOrder), {esper, esperTools(), esperHeap}, onPlain(orders, heapPerOrder)},
		targets:    []target{{bound: 300}},
	}
}

func heapPerOrder(e env, j job) (sample, error) {
	orders, before := e.size(heldOrders), liveHeap()
	if err := j.engine.(workload.Holder).Hold(orders); err != nil {
		return sample{}, err
	}
	s := sample{Value: (liveHeap() - before) / float64(orders)}
	got, err := j.engine.Finish()
	if err != nil {
		return s, err
	}
	return s, got.Check(workload.Tally{Timeouts: int64(orders)})
}

func parallelRow() row {
	const one = "weir, 1 context"
	return row{
		name: "parallel", unit: eventRate,
		contenders: []contender{
			onWeir("weir, 2 contexts", workload.Contexts(2, false), throughput),
			onWeir(one, workload.Contexts(1, false), throughput),
		},
		targets: []target{{one, 1.8}},
	}
}

func idleRow() row {
	return row{
		name: "idle", unit: coreShare,
		contenders: []contender{onWeir(weir, workload.Contexts(10_000, true), idleLoad)},
		targets:    []target{{bound: 1}},
	}
}

// idleLoad watches contexts that have nothing to do, and then checks that each still answers.
func idleLoad(e env, j job) (sample, error) {
	debug.FreeOSMemory() // or the runtime would tidy up after the set-up in the timed part
	start := time.Now()
	busy, err := processorTime(func() { time.Sleep(e.span(5 * time.Second)) })
	s := sample{Value: 100 * busy.Seconds() / time.Since(start).Seconds()}
	if err != nil {
		return s, err
	}
	if _, err := j.engine.Feed(0, 1); err != nil {
		return s, err
	}
	return s, j.Verify(j.engine, j.in, 1)
}

func compileRow() row {
	return row{
		name: "compile", unit: lineRate,
		contenders: []contender{{weir, nil, compileSpeed}},
		targets:    []target{{bound: 100}},
	}
}

// compileSpeed counts only the lines that hold code.
func compileSpeed(e env) (sample, error) {
	sources, want := workload.Ledgers(e.size(1000))
	lines := 0
	for _, source := range sources {
		for line := range strings.Lines(string(source.Data)) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
				lines++
			}
		}
	}
	c := correlator.New(correlator.Config{})
	defer c.Close()
	start := time.Now()
	if err := c.Inject(sources...); err != nil {
		return sample{}, err
	}
	s := sample{Value: float64(lines) / time.Since(start).Seconds() / 1000}
	got, err := workload.Report(c)
	if err != nil {
		return s, err
	}
	return s, got.Check(want)
}
