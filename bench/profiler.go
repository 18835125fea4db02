package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"time"

	"github.com/weir-epl/weir/bench/kernel"
	"github.com/weir-epl/weir/bench/workload"
	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

const profilerOn, profilerOff = "weir, profiler on", "weir, profiler off"

func profilerRows(quick bool) (rows []row) {
	cheap := []target{{profilerOff, 0.97}}
	for _, name := range []string{"W1", "W3"} {
		w := workload.Named(name)
		rows = append(rows, row{
			name: "profiler/" + name, unit: eventRate, targets: cheap,
			contenders: []contender{onWeir(profilerOn, w, profiledThroughput), onWeir(profilerOff, w, throughput)},
		})
	}
	for _, k := range kernel.All(quick) {
		rows = append(rows, row{name: "profiler/" + k.Name, unit: milliseconds, targets: cheap, contenders: []contender{
			{profilerOn, nil, func(env) (sample, error) { return inMilliseconds(k.WeirProfiled()) }},
			{profilerOff, nil, func(env) (sample, error) { return inMilliseconds(k.Weir()) }},
		}})
	}
	for _, s := range splits() {
		rows = append(rows,
			s.row("attribution/", percentagePoints, 3, worstError),
			s.row("sampling/", sampleRate, 600, (*profiler.Profile).AchievedRate))
	}
	return rows
}

func profiledThroughput(e env, j job) (sample, error) {
	c := j.engine.(*workload.Weir)
	c.StartProfile(correlator.DefaultProfileFrequency)
	s, err := throughput(e, j)
	if err == nil && c.Profile().AchievedRate() == 0 {
		err = errors.New("the profiler took no samples")
	}
	return s, err
}

// split is a program whose three actions do 7, 2 and 1 tenths of the work for each event.
type split struct {
	name     string
	contexts int
	batch    int // events sent between looks at the time
	body     func(tenths int) string
}

func tenths() []int { return []int{7, 2, 1} }

func splits() []split {
	return []split{
		// Loop-free: all three together take under a microsecond.
		{"short", 1, 1024, func(n int) string {
			return "integer x := total; " + strings.Repeat("x := x * x + 1; ", 20*n) + "total := x;"
		}},
		{"builtin", 1, 64, func(n int) string { return fmt.Sprintf("total := zeros%d.indexOf(1);", n) }},
		{"contexts", 4 * runtime.NumCPU(), 16, func(n int) string {
			return fmt.Sprintf("integer i := 0; while i < %d { total := total * 3 + i; i := i + 1; }", 1000*n)
		}},
	}
}

func (s split) source() correlator.Source {
	var members, start strings.Builder
	for _, n := range tenths() {
		fmt.Fprintf(&members, "sequence<integer> zeros%d;\naction part%d() { %s }\n", n, n, s.body(n))
		fmt.Fprintf(&start, "zeros%d.setSize(%d); on all Tick() { part%d(); }\n", n, 2000*n, n)
	}
	return correlator.Source{Name: "split.mon", Data: fmt.Appendf(nil, `event Tick {}
		monitor Split {
			integer total;
			%s
			action onload() { integer i := 0; while i < %d { spawn start() to context("worker", true); i := i + 1; } }
			action start() { %s }
		}`, &members, s.contexts, &start)}
}

func (s split) row(prefix string, u unit, bound float64, read func(*profiler.Profile) float64) row {
	measure := func(e env) (sample, error) {
		p, err := s.profile(e.span(8 * time.Second))
		if err != nil {
			return sample{}, err
		}
		return sample{Value: read(p)}, nil
	}
	return row{name: prefix + s.name, unit: u, contenders: []contender{{weir, nil, measure}}, targets: []target{{bound: bound}}}
}

// profile keeps the contexts' queues full for a while, with a thread to spare as weir serve has.
func (s split) profile(span time.Duration) (*profiler.Profile, error) {
	runtime.GOMAXPROCS(runtime.NumCPU() + 1)
	c := correlator.New(correlator.Config{Parallel: true, InputQueueSize: 16 * s.batch})
	defer c.Close()
	if err := errors.Join(c.Inject(s.source()), c.Settle()); err != nil {
		return nil, err
	}
	tick, err := c.NewDecoder().Decode([]byte("Tick()"))
	if err != nil {
		return nil, err
	}
	c.StartProfile(correlator.DefaultProfileFrequency)
	var batch correlator.Batch
	for start := time.Now(); err == nil && time.Since(start) < span; {
		for range s.batch {
			batch.Add(correlator.DefaultChannel, tick)
		}
		err = c.SendBatch(context.Background(), &batch)
	}
	err = errors.Join(err, c.Settle())
	p := c.Profile()
	if err == nil && p.Summary().CPU == 0 {
		err = errors.New("the profiler took no samples")
	}
	return p, err
}

// worstError returns how far the share of any of the three actions is from its share of the work.
func worstError(p *profiler.Profile) (points float64) {
	spent, total := map[string]float64{}, 0.0
	for _, r := range p.Summary().Rows {
		if strings.HasPrefix(r.Name, "Split.part") {
			spent[r.Name] = float64(r.Cumulative)
			total += spent[r.Name]
		}
	}
	for _, n := range tenths() {
		points = max(points, math.Abs(100*spent[fmt.Sprint("Split.part", n)]/max(total, 1)-10*float64(n)))
	}
	return points
}
