package stream_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// reading is an item. As a decimal, x has the value of its shortest text.
type reading struct {
	key       int
	x, weight float64
}

func text(x float64) string {
	return strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(strconv.FormatFloat(x, 'g', -1, 64))
}

// model works out each aggregate from scratch, in rational numbers.
type model struct {
	items   []reading
	decimal bool
}

func (m model) exact(x float64) *big.Rat {
	if m.decimal {
		r, _ := new(big.Rat).SetString(text(x))
		return r
	}
	return new(big.Rat).SetFloat64(x)
}

func rounded(r *big.Rat) float64 {
	x, _ := r.Float64()
	return x
}

func (m model) numbers() (sorted []float64) {
	for _, r := range m.items {
		if !math.IsNaN(r.x) {
			sorted = append(sorted, r.x)
		}
	}
	slices.Sort(sorted)
	return sorted
}

// total returns the weighted sum, or its quotient by the sum of the weights.
func (m model) total(weighted, divided bool) float64 {
	sum, weights, infinities := new(big.Rat), new(big.Rat), 0.0
	for _, r := range m.items {
		if !weighted {
			r.weight = 1
		}
		switch {
		case math.IsInf(r.x, 0):
			infinities += r.x
		case !math.IsNaN(r.x):
			sum.Add(sum, new(big.Rat).Mul(m.exact(r.x), m.exact(r.weight)))
			weights.Add(weights, m.exact(r.weight))
		}
	}
	switch {
	case infinities != 0:
		return infinities
	case !divided:
		return rounded(sum)
	case weights.Sign() == 0:
		return math.NaN()
	}
	return rounded(sum.Quo(sum, weights))
}

func (m model) deviation(lost int) float64 {
	xs := m.numbers()
	if len(xs) <= lost || math.IsInf(xs[0], 0) || math.IsInf(xs[len(xs)-1], 0) {
		return math.NaN()
	}
	mean, squares := new(big.Rat), new(big.Rat)
	for _, x := range xs {
		mean.Add(mean, m.exact(x))
	}
	mean.Quo(mean, big.NewRat(int64(len(xs)), 1))
	for _, x := range xs {
		distance := new(big.Rat).Sub(m.exact(x), mean)
		squares.Add(squares, distance.Mul(distance, distance))
	}
	return math.Sqrt(rounded(squares.Quo(squares, big.NewRat(int64(len(xs)-lost), 1))))
}

func (m model) ranked(fraction float64) float64 {
	xs := m.numbers()
	if xs == nil {
		return math.NaN()
	}
	return xs[int(math.Round(fraction*float64(len(xs)-1)))]
}

func (m model) at(i int) float64 {
	if i < 0 || i >= len(m.items) {
		return math.NaN()
	}
	return m.items[i].x
}

func (m model) distinct() float64 {
	seen := map[int]bool{}
	for _, r := range m.items {
		seen[r.key] = true
	}
	return float64(len(seen))
}

var aggregates = []struct {
	call string
	want func(model) float64
}{
	{"count()", func(m model) float64 { return float64(len(m.items)) }},
	{"count(r.x)", func(m model) float64 { return float64(len(m.numbers())) }},
	{"count(not r.x.isNaN())", func(m model) float64 { return float64(len(m.numbers())) }},
	{"countUnique(r.key.toString())", model.distinct},
	{"sum(r.x)", func(m model) float64 { return m.total(false, false) }},
	{"mean(r.x)", func(m model) float64 { return m.total(false, true) }},
	{"wavg(r.x, r.weight)", func(m model) float64 { return m.total(true, true) }},
	{"stddev(r.x)", func(m model) float64 { return m.deviation(0) }},
	{"stddev2(r.x)", func(m model) float64 { return m.deviation(1) }},
	{"min(r.x)", func(m model) float64 { return m.ranked(0) }},
	{"max(r.x)", func(m model) float64 { return m.ranked(1) }},
	{"percentile(r.x, 25.0)", func(m model) float64 { return m.ranked(0.25) }},
	{"first(r.x)", func(m model) float64 { return m.at(0) }},
	{"last(r.x)", func(m model) float64 { return m.at(len(m.items) - 1) }},
	{"nth(r.x, 2)", func(m model) float64 { return m.at(2) }},
	{"nth(r.x, -2)", func(m model) float64 { return m.at(len(m.items) - 2) }},
	{"prior(r.x, 3)", func(m model) float64 { return m.at(len(m.items) - 4) }},
}

func loadAggregates(t require.TestingT, decimal bool, window string) *program {
	calls := make([]string, len(aggregates))
	for i, a := range aggregates {
		calls[i] = a.call + ".toString()"
	}
	number := "float"
	if decimal {
		number = "decimal"
	}
	return load(t, false, fmt.Sprintf("event R { integer key; %s x; %[1]s weight; }", number),
		fmt.Sprintf(`from r in all R() %s select [%s] as all_ { print " ".join(all_); }`, window, strings.Join(calls, ", ")))
}

func (m model) check(t require.TestingT, lines []string) {
	require.Len(t, lines, 1)
	results := strings.Fields(lines[0])
	require.Len(t, results, len(aggregates), lines[0])
	for i, a := range aggregates {
		got, err := strconv.ParseFloat(results[i], 64)
		require.NoError(t, err)
		want := a.want(m)
		if text(got) != text(want) && !(math.Abs(got-want) <= 1e-15*math.Abs(want) && !math.IsInf(want, 0)) {
			require.Failf(t, "wrong aggregate", "%s of %v is %v, not %v", a.call, m.items, got, want)
		}
	}
}

// Partitions make items leave out of order.
func TestAggregatesAgainstModel(t *testing.T) {
	awkward := []float64{0, 0.1, -0.3, 1e9 + 0.1, 1e9 + 0.2, 1e100, -1e100, 1e50, 1e-40, math.NaN(), math.Inf(1), math.Inf(-1)}
	ordinary := rapid.Map(rapid.IntRange(-2000, 2000), func(n int) float64 { return float64(n) / 100 })
	rapid.Check(t, func(t *rapid.T) {
		m, retain := model{decimal: rapid.Bool().Draw(t, "decimal")}, rapid.IntRange(0, 4).Draw(t, "retain")
		window := fmt.Sprintf("partition by r.key retain %d", retain)
		if retain == 0 {
			window, retain = "retain all", math.MaxInt
		}
		p := loadAggregates(t, m.decimal, window)
		defer func() { p.Close() }()
		held := map[int]int{}
		for range 30 {
			r := reading{
				rapid.IntRange(0, 2).Draw(t, "key"),
				rapid.OneOf(ordinary, ordinary, rapid.SampledFrom(awkward)).Draw(t, "x"),
				float64(rapid.IntRange(1, 30).Draw(t, "weight")) / 10,
			}
			if held[r.key]++; held[r.key] > retain {
				oldest := slices.IndexFunc(m.items, func(o reading) bool { return o.key == r.key })
				m.items = slices.Delete(m.items, oldest, oldest+1)
			}
			m.items = append(m.items, r)
			p.send("R(%d,%s,%s)", r.key, text(r.x), text(r.weight))
			p.mayRestart(t)
			m.check(t, p.take())
		}
	})
}

func TestALongRunLeavesNoTrace(t *testing.T) {
	for decimal, steps := range map[bool]int{false: 5000, true: 300} {
		p := loadAggregates(t, decimal, "retain 5")
		random := rand.New(rand.NewPCG(1, 2))
		for range steps {
			p.send("R(0,%.12e,%.3e)", random.NormFloat64()*math.Pow(10, float64(random.IntN(600)-300)), random.Float64())
		}
		for _, x := range []float64{math.MaxFloat64, math.MaxFloat64, math.Inf(1), math.NaN(), math.Inf(-1)} {
			p.send("R(0,%s,2)", text(x))
		}
		m := model{decimal: decimal}
		for _, x := range []float64{1e-9, 2e-9, 3e-9, 4e-9, 7e-9} {
			m.items = append(m.items, reading{0, x, 0.7})
			p.take()
			p.send("R(0,%s,0.7)", text(x))
		}
		m.check(t, p.take())
		p.Close()
	}
}

func TestAMeanDoesNotOverflow(t *testing.T) {
	p := load(t, false, "event R { float x; }", `from r in all R() retain 2 select [sum(r.x), mean(r.x)] as s { print s.toString(); }`)
	defer p.Close()
	for _, x := range []string{"1.5e308", "1.5e308", "-1.5e308", "1"} {
		p.send("R(%s)", x)
	}
	require.Equal(t, []string{"[1.5e+308,1.5e+308]", "[Infinity,1.5e+308]", "[0,0]", "[-1.5e+308,-7.5e+307]"}, p.lines)
}
