package contexts_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/restart"
)

// The model knows the whole input in advance, and says for each operator when it matches. It shares nothing with
// the automaton. Times and durations are random, so no two things happen at once unless one event causes both.

type arrival struct {
	time    float64
	kind, n int
}

// found is a match: when, and which event each template took.
type found struct {
	time  float64
	taken map[int]int
}

func (f found) with(g found) found {
	taken := maps.Clone(f.taken)
	maps.Copy(taken, g.taken)
	return found{max(f.time, g.time), taken}
}

// expression is a pattern and its meaning. Activated at a time, it has some matches; if it has none, it is dead
// from the second result on.
type expression struct {
	text string
	run  func(from float64) (matches []found, dead float64)
}

type generator struct {
	*rand.Rand
	input     []arrival
	templates int
}

const horizon = 30

var never = math.Inf(1)

func (g *generator) template() expression {
	id, kind := g.templates, g.IntN(4)
	g.templates++
	return expression{fmt.Sprintf("E(kind=%d):v%d", kind, id), func(from float64) ([]found, float64) {
		for _, e := range g.input {
			if e.time > from && e.kind == kind {
				return []found{{e.time, map[int]int{id: e.n}}}, never
			}
		}
		return nil, never
	}}
}

func (g *generator) wait() expression {
	d := 0.5 + 4*g.Float64()
	return expression{fmt.Sprintf("wait(%v)", d), func(from float64) ([]found, float64) {
		if from+d > horizon {
			return nil, never
		}
		return []found{{from + d, map[int]int{}}}, never
	}}
}

func before(limit float64, matches []found, dead float64) ([]found, float64) {
	return slices.DeleteFunc(matches, func(f found) bool { return f.time >= limit }), min(dead, limit)
}

// pattern makes an expression. Only with repeats can it contain an all, and so match more than once.
func (g *generator) pattern(depth int, repeats bool) expression {
	if depth == 0 {
		if g.IntN(5) == 0 {
			return g.wait()
		}
		return g.template()
	}
	part := func(repeats bool) expression { return g.pattern(g.IntN(depth), repeats) }
	switch choice := g.IntN(8); {
	case choice == 0:
		return within(part(repeats), 0.5+6*g.Float64())
	case choice == 1:
		return andNot(part(repeats), part(false))
	case choice == 2:
		return and(part(repeats), part(repeats))
	case choice == 3:
		return or(part(false), part(false))
	case choice >= 6 && repeats:
		return all(part(false))
	}
	return followedBy(part(repeats), part(repeats))
}

func within(x expression, d float64) expression {
	return expression{fmt.Sprintf("((%s) within(%v))", x.text, d), func(from float64) ([]found, float64) {
		matches, dead := x.run(from)
		return before(from+d, matches, dead)
	}}
}

// andNot is followed by a moment's wait, because "and not" alone stays open to a later stop under an outer "and".
func andNot(x, stop expression) expression {
	const moment = 1e-7
	return expression{fmt.Sprintf("((%s and not %s) -> wait(%v))", x.text, stop.text, moment), func(from float64) ([]found, float64) {
		matches, dead := x.run(from)
		if stops, _ := stop.run(from); len(stops) > 0 {
			matches, dead = before(stops[0].time, matches, dead)
		}
		for i := range matches {
			matches[i].time += moment
		}
		return matches, dead
	}}
}

// deathOf ignores the death of an operand that has matched.
func deathOf(matches []found, dead float64) float64 {
	if len(matches) > 0 {
		return never
	}
	return dead
}

func and(x, y expression) expression {
	return expression{fmt.Sprintf("(%s and %s)", x.text, y.text), func(from float64) (matches []found, _ float64) {
		xs, xDead := x.run(from)
		ys, yDead := y.run(from)
		for _, a := range xs {
			for _, b := range ys {
				matches = append(matches, a.with(b))
			}
		}
		return matches, min(deathOf(xs, xDead), deathOf(ys, yDead))
	}}
}

func or(x, y expression) expression {
	return expression{fmt.Sprintf("(%s or %s)", x.text, y.text), func(from float64) ([]found, float64) {
		xs, xDead := x.run(from)
		ys, yDead := y.run(from)
		switch {
		case len(xs) == 0 || len(ys) > 0 && ys[0].time < xs[0].time:
			return ys, max(xDead, yDead)
		case len(ys) == 0 || xs[0].time < ys[0].time:
			return xs, never
		}
		return []found{xs[0].with(ys[0])}, never
	}}
}

func followedBy(x, y expression) expression {
	return expression{fmt.Sprintf("(%s -> %s)", x.text, y.text), func(from float64) (matches []found, dead float64) {
		xs, dead := x.run(from)
		for _, a := range xs {
			var ys []found
			ys, dead = y.run(a.time)
			for _, b := range ys {
				matches = append(matches, a.with(b))
			}
		}
		return matches, dead
	}}
}

func all(x expression) expression {
	return expression{fmt.Sprintf("(all %s)", x.text), func(from float64) (matches []found, _ float64) {
		for from < horizon {
			xs, dead := x.run(from)
			if from = dead; len(xs) > 0 {
				matches, from = append(matches, xs[0]), xs[0].time
			}
		}
		return matches, never
	}}
}

func TestPatternsAgreeWithTheModel(t *testing.T) {
	fired := 0
	for seed := range uint64(600) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		for now := g.Float64(); now < horizon-1; now += 0.01 + 2*g.Float64() {
			g.input = append(g.input, arrival{now, g.IntN(4), len(g.input) + 1})
		}
		e := g.pattern(4, true)
		if strings.Count(e.text, "wait(1e-07)") > 1 && strings.Contains(e.text, " or ") {
			continue // two such waits could end together, which the model does not order
		}
		var want []string
		matches, _ := e.run(0)
		for _, m := range matches {
			line := fmt.Sprintf("%.4f", m.time)
			for id := range g.templates {
				line += fmt.Sprint(" ", m.taken[id])
			}
			want = append(want, line)
		}
		got := g.observe(t, e)
		slices.Sort(want)
		slices.Sort(got)
		require.Equal(t, want, got, "seed %d: on %s\n%v", seed, e.text, g.input)
		fired += len(want)
	}
	require.Greater(t, fired, 800)
}

func (g *generator) observe(t *testing.T, e expression) (lines []string) {
	var locals, shown string
	for id := range g.templates {
		locals += fmt.Sprintf("E v%d := new E; ", id)
		shown += fmt.Sprintf(` + " " + v%d.n.toString()`, id)
	}
	config := correlator.Config{VerifyBytecode: true, Print: func(line string) { lines = append(lines, line) }}
	c := correlator.New(config)
	defer func() { c.Close() }()
	require.NoError(t, c.Inject(correlator.Source{Name: "app.mon", Data: fmt.Appendf(nil,
		`event E { integer kind; integer n; } event Stop {}
		monitor M { action onload() { %s listener l := on %s { print currentTime.formatFixed(4) %s; } on Stop() { l.quit(); on Stop() {} } } }`,
		locals, e.text, shown)}))
	for _, a := range g.input {
		require.NoError(t, c.AdvanceTime(a.time))
		require.NoError(t, c.SendText("", fmt.Sprintf("E(%d,%d)", a.kind, a.n)))
		if a.n%4 == 0 { // a restart now and then must change nothing
			restored, err := restart.Flipped(c, &config)
			require.NoError(t, err, e.text)
			c = restored
		}
	}
	require.NoError(t, c.AdvanceTime(horizon))

	require.NoError(t, c.SendText("", "Stop()"))
	status := c.Status()
	require.Equal(t, []int{1, 1, 0, 0}, []int{status.Listeners, status.SubListeners, status.Timers, c.Inspect().EventTypes[0].Templates},
		"quit left something of %s", e.text)
	return lines
}
