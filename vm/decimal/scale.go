package decimal

import "math"

// Exponent returns e such that d = m × 10^e with 0.1 <= |m| < 1. It is 0 for
// zero, the infinities and NaN.
func (d Decimal) Exponent() int64 {
	if !d.IsFinite() || d.IsZero() {
		return 0
	}
	coef, exp := d.unpack()
	return int64(exp + countDigits(coef))
}

// Mantissa returns the m that goes with Exponent.
func (d Decimal) Mantissa() Decimal { return d.Scalbn(-d.Exponent()) }

// Ilogb returns the power of ten of the first digit of d. As with math.Ilogb,
// zero gives MinInt32, and the infinities and NaN give MaxInt32.
func (d Decimal) Ilogb() int64 {
	switch {
	case d.IsZero():
		return math.MinInt32
	case !d.IsFinite():
		return math.MaxInt32
	}
	return d.Exponent() - 1
}

// Scalbn returns d × 10^n.
func (d Decimal) Scalbn(n int64) Decimal {
	if !d.IsFinite() {
		return d
	}
	const outOfRange = 2 * (maxExp - minExp)
	coef, exp := d.unpack()
	return round(d.sign(), uint128{lo: coef}, exp+int(min(max(n, -outOfRange), outOfRange)), false)
}

// NextAfter returns the neighbour of d on the side of target, or target if the
// two are equal.
func (d Decimal) NextAfter(target Decimal) Decimal {
	switch {
	case d.IsNaN() || target.IsNaN():
		return NaN
	case d.Equal(target):
		return target
	case d.IsZero():
		return target.sign() | Min
	case d.IsInf():
		return d.sign() | Max
	}
	coef, exp := widen(d.unpack())
	if exp < minExp {
		coef, exp = coef/pow10[minExp-exp], minExp
	}
	switch awayFromZero := d.Less(target) != d.Signbit(); {
	case awayFromZero:
		coef++
	case coef == coefLimit/10 && exp > minExp:
		coef, exp = coefLimit-1, exp-1
	default:
		coef--
	}
	return fit(d.sign(), coef, exp)
}
