package decimal

import "math/bits"

// uint128 is an intermediate coefficient. It stays below 10^36.
type uint128 struct{ hi, lo uint64 }

func product(a, b uint64) uint128 {
	hi, lo := bits.Mul64(a, b)
	return uint128{hi, lo}
}

func (n uint128) less(m uint128) bool { return n.hi < m.hi || n.hi == m.hi && n.lo < m.lo }

func (n uint128) countDigits() int {
	if n.hi == 0 {
		return countDigits(n.lo)
	}
	estimate := digitsBelow(64 + bits.Len64(n.hi))
	if n.less(product(pow10[maxWordPower], pow10[estimate-maxWordPower])) {
		return estimate
	}
	return estimate + 1
}

// round returns the decimal nearest to n × 10^exp. If inexact is set, the true
// value is a fraction more than n, and n must have more than 16 digits.
func round(sign Decimal, n uint128, exp int, inexact bool) Decimal {
	digits := n.countDigits()
	drop := max(digits-precision, minExp-exp)
	switch {
	case digits == 0 || drop > digits:
		return sign
	case drop <= 0:
		return fit(sign, n.lo, exp)
	}
	exp += drop
	if drop > maxWordPower {
		quo, rem := bits.Div64(n.hi, n.lo, pow10[maxWordPower])
		n, inexact, drop = uint128{lo: quo}, inexact || rem != 0, drop-maxWordPower
	}
	coef, rem := bits.Div64(n.hi, n.lo, pow10[drop])
	if roundsUp(coef, rem, pow10[drop], inexact) {
		coef++
	}
	return fit(sign, coef, exp)
}

// roundsUp reports whether quo + rem/divisor rounds away from quo.
func roundsUp(quo, rem, divisor uint64, inexact bool) bool {
	rest := divisor - rem
	return rem > rest || rem == rest && (inexact || quo&1 == 1)
}

// fit encodes a coefficient in [0, 10^16] whose exponent may be too great.
func fit(sign Decimal, coef uint64, exp int) Decimal {
	if coef == coefLimit {
		coef, exp = coefLimit/10, exp+1
	}
	if exp > maxExp {
		excess := exp - maxExp
		if excess > precision-countDigits(coef) {
			return sign | Inf
		}
		coef, exp = coef*pow10[excess], maxExp
	}
	return pack(sign, coef, exp)
}

// dropDigits returns coef / 10^count, rounded to the nearest.
func dropDigits(coef uint64, count int) uint64 {
	if count > maxWordPower {
		return 0
	}
	quo := coef / pow10[count]
	if roundsUp(quo, coef%pow10[count], pow10[count], false) {
		quo++
	}
	return quo
}
