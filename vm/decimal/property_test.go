package decimal

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"github.com/stretchr/testify/require"
)

// generator makes finite numbers that crowd the boundaries of the format.
type generator struct{ *rand.Rand }

func (g generator) coefficient() uint64 {
	scale := pow10[g.IntN(precision)]
	switch g.IntN(8) {
	case 0:
		return g.Uint64N(10) * scale
	case 1:
		return 10*scale - 1 - g.Uint64N(3)
	case 2:
		return smallLimit - 2 + g.Uint64N(4)
	case 3:
		return 5*scale + g.Uint64N(2)
	}
	return g.Uint64N(10 * scale)
}

func (g generator) near(exp int) Decimal {
	spread := []int{0, 3, 40, maxExp - minExp}[g.IntN(4)]
	exp += g.IntN(2*spread+1) - spread
	return pack(Decimal(g.Uint64()).sign(), g.coefficient(), min(max(exp, minExp), maxExp))
}

func forPairs(count int, check func(a, b Decimal)) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range count {
		exp := []int{0, -8, minExp, minExp / 2, maxExp, maxExp / 2}[g.IntN(6)]
		check(g.near(exp), g.near(exp))
	}
}

func exact(d Decimal) *apd.Decimal {
	coef, exp := d.unpack()
	x := apd.New(int64(coef), int32(exp))
	x.Negative = d.Signbit()
	return x
}

func reference(digits uint32) *apd.Context {
	c := apd.BaseContext.WithPrecision(digits)
	c.Rounding = apd.RoundHalfEven
	return c
}

// requireRounded checks that got is the decimal64 nearest to want.
func requireRounded(t *testing.T, want *apd.Decimal, got Decimal, operands ...any) {
	t.Helper()
	var rounded apd.Decimal
	_, err := reference(precision+1).Quantize(&rounded, want, max(want.Exponent+int32(want.NumDigits())-precision, minExp))
	require.NoError(t, err)
	matches := got.IsInf()
	if new(apd.Decimal).Abs(&rounded).Cmp(exact(Max)) <= 0 {
		matches = got.IsFinite() && rounded.Cmp(exact(got)) == 0
	}
	if !matches || want.Negative != got.Signbit() {
		require.Failf(t, "wrong result", "%v: got %v, want %v", operands, got, &rounded)
	}
}

func TestArithmeticAgreesWithApd(t *testing.T) {
	const exactDigits = 800
	for name, op := range map[string]struct {
		ours   func(a, b Decimal) Decimal
		theirs func(z, a, b *apd.Decimal) (apd.Condition, error)
	}{
		"Add":  {Decimal.Add, reference(exactDigits).Add},
		"Sub":  {Decimal.Sub, reference(exactDigits).Sub},
		"Mul":  {Decimal.Mul, reference(exactDigits).Mul},
		"Div":  {Decimal.Div, reference(60).Quo},
		"Fmod": {Decimal.Fmod, reference(exactDigits).Rem},
	} {
		forPairs(20_000, func(a, b Decimal) {
			if b.IsZero() && (name == "Div" || name == "Fmod") {
				return
			}
			var want apd.Decimal
			_, err := op.theirs(&want, exact(a), exact(b))
			require.NoError(t, err)
			requireRounded(t, &want, op.ours(a, b), name, a, b)
		})
	}
}

func TestSqrtAgreesWithApd(t *testing.T) {
	forPairs(5000, func(a, _ Decimal) {
		var want apd.Decimal
		_, err := reference(50).Sqrt(&want, exact(a.Abs()))
		require.NoError(t, err)
		requireRounded(t, &want, a.Abs().Sqrt(), a)
	})
}

func TestOrderAgreesWithApd(t *testing.T) {
	forPairs(20_000, func(a, b Decimal) {
		want := exact(a).Cmp(exact(b))
		require.Equal(t, want, a.Compare(b), "%v %v", a, b)
		require.Equal(t, want, cmp.Compare(a.OrderKey(), b.OrderKey()), "%v %v", a, b)

		next := a.NextAfter(Inf)
		require.True(t, a.Less(next) && next.NextAfter(Inf.Neg()).Equal(a), "%v", a)
	})
}

func TestTextAndFloatConversions(t *testing.T) {
	forPairs(5000, func(a, b Decimal) {
		require.True(t, a.BitEquals(number(t, a.String())) || a.IsZero() && a.String() == "0", "%v", a)
		require.True(t, a.BitEquals(number(t, a.FormatScientific(precision))), "%v", a)
		require.True(t, a.BitEquals(number(t, a.FormatFixed(-minExp))), "%v", a)

		var long apd.Decimal
		_, err := reference(40).Mul(&long, exact(a), exact(b))
		require.NoError(t, err)
		requireRounded(t, &long, number(t, long.Text('e')), &long)

		want, _ := strconv.ParseFloat(exact(a).Text('e'), 64) // overflow gives an infinity
		require.Equal(t, math.Float64bits(want), math.Float64bits(a.Float()), "%v", a)
	})
}

func TestIntegerConversionsAgreeWithApd(t *testing.T) {
	for mode, convert := range map[apd.Rounder]func(Decimal) int64{
		apd.RoundDown: Decimal.Trunc, apd.RoundFloor: Decimal.Floor, apd.RoundCeiling: Decimal.Ceil, apd.RoundHalfEven: Decimal.Round,
	} {
		// With this offset added, rounding to 31 digits is rounding to an integer.
		c := reference(31)
		c.Rounding = mode
		forPairs(5000, func(a, _ Decimal) {
			offset := apd.New(2, 30)
			offset.Negative = a.Signbit()
			var whole apd.Decimal
			_, err := c.Add(&whole, exact(a), offset)
			require.NoError(t, err)
			_, err = c.Sub(&whole, &whole, offset)
			require.NoError(t, err)
			want, _ := strconv.ParseInt(whole.Text('f'), 10, 64) // clamps when out of range
			require.Equal(t, want, convert(a), "%v %v", mode, a)
		})
	}
}
