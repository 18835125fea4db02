package decimal

import (
	"math"
	"math/bits"
)

// Add returns d + e.
func (d Decimal) Add(e Decimal) Decimal {
	// With the same sign and exponent, and no carry out of the coefficient, the words add.
	sum := d + e&(smallLimit-1)
	if ((d^e)|(d^sum))>>smallBits == 0 && d.isSmall() {
		return sum
	}
	return d.add(e)
}

// Sub returns d - e.
func (d Decimal) Sub(e Decimal) Decimal {
	// As in Add. Equal operands are left out because their difference loses the sign.
	if (d^e)>>smallBits == 0 && d > e && d.isSmall() {
		return d - e&(smallLimit-1)
	}
	return d.add(e.Neg())
}

func (d Decimal) add(e Decimal) Decimal {
	if !d.IsFinite() || !e.IsFinite() {
		return d.addSpecial(e)
	}
	a, aExp := d.unpack()
	b, bExp := e.unpack()
	switch {
	case a == 0 && b == 0:
		return d.sign() & e.sign()
	case a == 0:
		return e
	case b == 0:
		return d
	case aExp < bExp:
		d, a, aExp, e, b, bExp = e, b, bExp, d, a, aExp
	}
	if aExp-bExp > maxWordPower {
		if a, aExp = widen(a, aExp); aExp-bExp > maxWordPower {
			return d // e is far below the last digit of d
		}
	}

	n, sign := product(a, pow10[aExp-bExp]), d.sign()
	var carry uint64
	switch {
	case sign == e.sign():
		n.lo, carry = bits.Add64(n.lo, b, 0)
		n.hi += carry
	case n.hi != 0 || n.lo > b:
		n.lo, carry = bits.Sub64(n.lo, b, 0)
		n.hi -= carry
	case n.lo == b:
		return 0
	default:
		n.lo, sign = b-n.lo, e.sign()
	}
	if n.hi == 0 && n.lo < coefLimit {
		return pack(sign, n.lo, bExp)
	}
	return round(sign, n, bExp, false)
}

func (d Decimal) addSpecial(e Decimal) Decimal {
	switch {
	case d.IsNaN() || e.IsNaN() || d == e.Neg():
		return NaN
	case d.IsInf():
		return d
	}
	return e
}

// Mul returns d × e.
func (d Decimal) Mul(e Decimal) Decimal {
	sign := (d ^ e).sign()
	if !d.IsFinite() || !e.IsFinite() {
		if d.IsNaN() || e.IsNaN() || d.IsZero() || e.IsZero() {
			return NaN
		}
		return sign | Inf
	}
	a, aExp := d.unpack()
	b, bExp := e.unpack()
	n, exp := product(a, b), aExp+bExp
	if n.hi == 0 && n.lo < coefLimit && minExp <= exp && exp <= maxExp {
		return pack(sign, n.lo, exp)
	}
	return round(sign, n, exp, false)
}

// Div returns d / e.
func (d Decimal) Div(e Decimal) Decimal {
	if !d.IsFinite() || !e.IsFinite() || d.IsZero() || e.IsZero() {
		return d.divSpecial(e)
	}
	sign := (d ^ e).sign()
	a, aExp := widen(d.unpack())
	b, bExp := widen(e.unpack())
	shift := precision // gives a quotient of exactly 16 digits
	if a >= b {
		shift--
	}
	exp := aExp - bExp - shift
	n := product(a, pow10[shift])
	quo, rem := bits.Div64(n.hi, n.lo, b)
	switch {
	case exp < minExp:
		return round(sign, uint128{lo: quo*10 + rem*10/b}, exp-1, rem*10%b != 0)
	case rem == 0:
		// A short coefficient keeps later sums and products on their fast paths.
		quo, exp = trimZeros(quo, exp)
	case roundsUp(quo, rem, b, false):
		quo++
	}
	return fit(sign, quo, exp)
}

func (d Decimal) divSpecial(e Decimal) Decimal {
	sign := (d ^ e).sign()
	switch {
	case d.IsNaN() || e.IsNaN() || d.IsInf() && e.IsInf() || d.IsZero() && e.IsZero():
		return NaN
	case d.IsInf() || e.IsZero():
		return sign | Inf
	}
	return sign
}

// Fmod returns the exact remainder of d / e, with the sign of d.
func (d Decimal) Fmod(e Decimal) Decimal {
	if !d.IsFinite() || e.IsNaN() || e.IsZero() {
		return NaN
	}
	if d.Abs().Less(e.Abs()) {
		return d
	}
	a, aExp := d.unpack()
	b, bExp := e.unpack()
	if aExp <= bExp {
		return pack(d.sign(), a%(b*pow10[bExp-aExp]), aExp)
	}
	for shift := aExp - bExp; shift > 0; shift -= maxWordPower {
		n := product(a, pow10[min(shift, maxWordPower)])
		a = bits.Rem64(n.hi, n.lo, b)
	}
	return pack(d.sign(), a, bExp)
}

// Sqrt returns the square root of d.
func (d Decimal) Sqrt() Decimal {
	switch {
	case d.IsZero() || d == Inf:
		return d
	case d.IsNaN() || d.Signbit():
		return NaN
	}
	coef, exp := widen(d.unpack())
	shift := precision - exp&1 // leaves an even exponent and a root of 16 digits
	n := product(coef, pow10[shift])
	exp = (exp - shift) / 2

	// The binary estimate is within a few units of the integer root.
	root := uint64(math.Sqrt(float64(coef) * float64(pow10[shift])))
	for n.less(product(root, root)) {
		root--
	}
	// Above root × (root + 1) the true root is past the midpoint, which it cannot equal.
	for product(root, root+1).less(n) {
		root++
	}
	root, exp = trimZeros(root, exp)
	return pack(0, root, exp)
}
