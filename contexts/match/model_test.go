package match

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// The fields of the test event.
const (
	symbol = iota
	price
	volume
	amount
	firm
	area
	venue
)

func eventType() *types.Type {
	t := types.Declare(types.KindEvent, "Tick", nil)
	t.Fields = []types.Field{
		{Name: "symbol", Type: types.String}, {Name: "price", Type: types.Float},
		{Name: "volume", Type: types.Integer}, {Name: "amount", Type: types.Decimal},
		{Name: "firm", Type: types.Boolean}, {Name: "area", Type: types.Location},
		{Name: "venue", Type: types.String},
	}
	return t
}

func location(corners ...float64) value.Value {
	r := value.NewRecord(types.Location)
	for i, c := range corners {
		*r.Field(i) = value.Float(c)
	}
	return r.Value()
}

// template is the model of an entry.
type template struct {
	entry    Entry
	group    *Group
	tests    []Test
	operands []value.Value
}

// generator draws from few enough values that they often meet.
type generator struct {
	*rand.Rand
	spread int
}

func pick[V any](g generator, values ...V) V { return values[g.IntN(len(values))] }

func (g generator) float() float64 {
	if g.IntN(8) == 0 {
		return pick(g, math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 5e-324, -5e-324)
	}
	return float64(g.IntN(g.spread)-g.spread/2) / 2
}

func (g generator) value(field int) value.Value {
	switch field {
	case price:
		return value.Float(g.float())
	case volume:
		if g.IntN(5) == 0 {
			return value.Int(pick[int64](g, math.MinInt64, math.MinInt64+1, math.MaxInt64-1, math.MaxInt64))
		}
		return value.Int(int64(g.IntN(g.spread) - 2))
	case amount:
		d := decimal.FromFloat(g.float())
		if g.IntN(4) == 0 {
			d, _ = decimal.Parse(pick(g, "1", "1.0", "1.000", "0.00", "-0.0", "0.50"))
		}
		return value.Decimal(d)
	case firm:
		return value.Bool(g.IntN(2) == 0)
	case area:
		return location(g.float(), g.float(), g.float(), g.float())
	}
	n := g.IntN(g.spread)
	return value.String(strings.Repeat("a", n/3%24) + []string{"", "\x00", "é"}[n%3])
}

func (g generator) tests() (tests []Test) {
	for _, field := range g.Perm(venue + 1)[:g.IntN(4)] {
		t := Test{Field: field, Equal: true}
		if ends := g.IntN(5); ends < 3 && field != firm && field != area {
			t = Test{field, false, ends != 0, ends != 1, g.IntN(2) == 0, g.IntN(2) == 0}
		}
		tests = append(tests, t)
	}
	return tests
}

// operands also reports whether one of them is NaN.
func (g generator) operands(tests []Test) (operands []value.Value, nan bool) {
	for _, t := range tests {
		for _, needed := range []bool{t.Equal, t.Low, t.High} {
			if needed {
				v := g.value(t.Field)
				operands, nan = append(operands, v), nan || isNaN(t.Field, v)
			}
		}
	}
	return operands, nan
}

func isNaN(field int, v value.Value) bool {
	if field == area {
		return slices.ContainsFunc(v.Record().Fields(), func(c value.Value) bool { return isNaN(price, c) })
	}
	return field == price && math.IsNaN(v.Float()) || field == amount && v.Decimal().IsNaN()
}

func compare(field int, a, b value.Value) int {
	switch field {
	case symbol, venue:
		return cmp.Compare(a.Str(), b.Str())
	case price:
		return cmp.Compare(a.Float(), b.Float())
	case amount:
		return a.Decimal().Compare(b.Decimal())
	}
	return cmp.Compare(a.Int(), b.Int())
}

func intersect(a, b []value.Value) bool {
	for i := range 2 {
		a1, a2, b1, b2 := a[i].Float(), a[i+2].Float(), b[i].Float(), b[i+2].Float()
		if max(a1, a2) < min(b1, b2) || max(b1, b2) < min(a1, a2) {
			return false
		}
	}
	return true
}

func passes(t Test, v, low, high value.Value) bool {
	switch {
	case isNaN(t.Field, v):
		return false
	case t.Field == area:
		return intersect(v.Record().Fields(), low.Record().Fields())
	case t.Equal:
		return compare(t.Field, v, low) == 0
	case compare(t.Field, low, high) > 0:
		low, high = high, low
	}
	above, below := compare(t.Field, v, low), compare(t.Field, high, v)
	return (!t.Low || above > 0 || above == 0 && !t.LowOpen) && (!t.High || below > 0 || below == 0 && !t.HighOpen)
}

func (m *template) matches(event *value.Record) bool {
	operands := m.operands
	for _, t := range m.tests {
		last := 0
		if t.Low && t.High {
			last = 1
		}
		if !passes(t, *event.Field(t.Field), operands[0], operands[last]) {
			return false
		}
		operands = operands[last+1:]
	}
	return true
}

// checkMatch compares the index with testing each of the templates, which are oldest first.
func checkMatch(t *testing.T, x *Index, live []*template, event *value.Record) {
	hits := x.Match(event, nil)
	positions := map[*Entry]int{}
	for i, e := range hits {
		positions[e] = i
	}
	count, latestTwin := 0, map[*value.Value]int{}
	for _, m := range live {
		position, hit := positions[&m.entry]
		if hit != m.matches(event) {
			require.Failf(t, "wrong match", "hit is %v for %+v with %v on %v", hit, m.tests, m.operands, event.Fields())
		}
		if hit {
			count++
			original := &m.operands[:1][0]
			if position < latestTwin[original] {
				require.Fail(t, "twins are out of order")
			}
			latestTwin[original] = position
		}
	}
	require.Len(t, hits, count)
}

func TestIndexAgreesWithTestingEveryTemplate(t *testing.T) {
	typ := eventType()
	for seed := range uint64(150) {
		g := generator{rand.New(rand.NewPCG(seed, 0)), []int{4, 12, 300}[seed%3]}
		x := NewIndex(typ)
		statements := make([]template, 1+seed%5)
		for i := range statements {
			statements[i].tests = g.tests()
			statements[i].group = x.Group(statements[i].tests)
		}
		var live []*template
		m := &template{}
		for step := 0; step < 400 || len(live) > 0; step++ {
			switch choice := g.IntN(10); {
			case len(live) > 0 && (choice < 2 || step >= 400 && choice < 8):
				i := g.IntN(len(live))
				m = live[i]
				m.group.Remove(&m.entry)
				require.False(t, m.entry.Active())
				require.Zero(t, m.entry.key)
				live = slices.Delete(live, i, i+1)
			case len(live) > 0 && choice == 9:
				original := pick(g, live...)
				m.group, m.tests, m.operands = original.group, original.tests, original.operands
				m.group.AddLike(&m.entry, &original.entry)
			default:
				statement := pick(g, statements...)
				operands, nan := g.operands(statement.tests)
				m.group, m.tests, m.operands = statement.group, statement.tests, slices.Grow(operands, 1)
				require.Equal(t, nan, m.group.Add(&m.entry, operands) != nil)
				require.Equal(t, !nan, m.entry.Active())
			}
			if m.entry.Active() {
				live, m = append(live, m), &template{}
			}
			require.Equal(t, len(live), x.Len())
			event := value.NewRecord(typ)
			for field := range typ.Fields {
				*event.Field(field) = g.value(field)
			}
			checkMatch(t, x, live, event)
		}
		require.Empty(t, x.occupied)
	}
}
