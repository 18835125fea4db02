package stream

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// decimalDigits is the precision of EPL's decimal.
const decimalDigits = 16

// decimalMoments is sum, mean, wavg, stddev and stddev2 on decimals. It skips NaN. Its totals have as many digits
// as they need, and only the result is rounded.
//
// apd's errors are dropped: exponents stay far inside its range, and a divisor is never zero.
type decimalMoments struct {
	fn ir.AggregateFunc
	// Each item adds value × weight, its weight, which is 1 except in wavg, and for a deviation its square.
	products, weights, squares apd.Decimal
	wildProducts, wildWeights  nonFinite
}

func widen(d decimal.Decimal, into *apd.Decimal) *apd.Decimal {
	exponent := d.Exponent() - decimalDigits
	coefficient := d.Scalbn(-exponent).Trunc()
	for ; coefficient%10 == 0 && exponent < 0; exponent++ {
		coefficient /= 10
	}
	return into.SetFinite(coefficient, int32(exponent))
}

func roundingTo(digits uint32) apd.Context {
	c := apd.BaseContext
	c.Precision, c.Rounding = digits, apd.RoundHalfEven
	return c
}

// narrow rounds x to a decimal.
func narrow(x *apd.Decimal) decimal.Decimal {
	var rounded apd.Decimal
	c := roundingTo(decimalDigits)
	_, _ = c.Round(&rounded, x)
	coefficient := rounded.Coeff.Int64()
	if rounded.Negative {
		coefficient = -coefficient
	}
	return decimal.FromInt(coefficient).Scalbn(int64(rounded.Exponent))
}

func (m *decimalMoments) change(args []value.Value, sign int) error {
	x, weight := args[0].Decimal(), decimal.One
	if m.fn == ir.WeightedMean {
		weight = args[1].Decimal()
	}
	if x.IsNaN() || weight.IsNaN() {
		return nil
	}
	if x.IsInf() || weight.IsInf() {
		m.wildProducts.tally(x.Mul(weight).Float(), sign)
		if x = 0; weight.IsInf() {
			m.wildWeights.tally(weight.Float(), sign)
			weight = 0
		}
	}
	if sign < 0 {
		weight = weight.Neg()
	}
	var wideX, term apd.Decimal
	exact := &apd.BaseContext
	_, _ = exact.Add(&m.weights, &m.weights, widen(weight, &term))
	_, _ = exact.Mul(&term, &term, widen(x, &wideX))
	_, _ = exact.Add(&m.products, &m.products, &term)
	if m.fn == ir.Deviation || m.fn == ir.SampleDeviation {
		_, _ = exact.Mul(&term, &term, &wideX)
		_, _ = exact.Add(&m.squares, &m.squares, &term)
	}
	return nil
}

func (m *decimalMoments) add(args []value.Value) error    { return m.change(args, 1) }
func (m *decimalMoments) remove(args []value.Value) error { return m.change(args, -1) }

func (m *decimalMoments) result() (value.Value, error) {
	var result decimal.Decimal
	switch wild := m.wildProducts.sum(); {
	case m.fn == ir.Deviation || m.fn == ir.SampleDeviation:
		result = m.deviation()
	case m.wildWeights.sum() != 0:
		result = decimal.NaN
	case wild != 0:
		result = decimal.FromFloat(wild * math.Copysign(1, float64(m.weights.Sign())))
	case m.fn == ir.Sum:
		result = narrow(&m.products)
	case m.weights.IsZero():
		result = narrow(&m.products).Div(0)
	default:
		var mean apd.Decimal
		c := roundingTo(decimalDigits)
		_, _ = c.Quo(&mean, &m.products, &m.weights)
		result = narrow(&mean)
	}
	return value.Decimal(result), nil
}

func (m *decimalMoments) deviation() decimal.Decimal {
	var spread, term apd.Decimal
	exact, wide := &apd.BaseContext, roundingTo(2*decimalDigits)
	_, _ = exact.Sub(&term, &m.weights, apd.New(int64(count(m.fn == ir.SampleDeviation)), 0))
	if term.Sign() <= 0 || m.wildProducts.sum() != 0 {
		return decimal.NaN
	}
	var divisor apd.Decimal
	_, _ = exact.Mul(&divisor, &term, &m.weights)
	_, _ = exact.Mul(&spread, &m.squares, &m.weights)
	_, _ = exact.Mul(&term, &m.products, &m.products)
	_, _ = exact.Sub(&spread, &spread, &term)
	_, _ = wide.Quo(&spread, &spread, &divisor)
	_, _ = wide.Sqrt(&spread, &spread)
	return narrow(&spread)
}
