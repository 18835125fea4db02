package decimal

import (
	"math"
	"strconv"
)

// FromInt returns the decimal nearest to n.
func FromInt(n int64) Decimal {
	sign, magnitude := Decimal(n).sign(), uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	if magnitude < coefLimit {
		return pack(sign, magnitude, 0)
	}
	return round(sign, uint128{lo: magnitude}, 0, false)
}

// FromFloat returns the decimal nearest to f.
func FromFloat(f float64) Decimal {
	sign := Decimal(math.Float64bits(f)).sign()
	if math.IsInf(f, 0) {
		return sign | Inf
	}
	var buf [maxTextLen]byte
	d, _ := Parse(string(strconv.AppendFloat(buf[:0], f, 'e', precision-1, 64)))
	return d
}

// Float returns the float nearest to d.
func (d Decimal) Float() float64 {
	if coef, exp := d.unpack(); d.isSmall() && -maxWordPower <= exp && exp <= 0 {
		// Both operands are exact, so the quotient is rounded once.
		f := float64(coef) / float64(pow10[-exp])
		return math.Float64frombits(math.Float64bits(f) | uint64(d.sign()))
	}
	var buf [maxTextLen]byte
	// The only possible error is overflow, and that comes with the infinity we want.
	f, _ := strconv.ParseFloat(string(d.Append(buf[:0])), 64)
	if d.IsZero() { // its text has no sign
		return math.Float64frombits(uint64(d.sign()))
	}
	return f
}

// Trunc returns d without its fraction. Like Floor, Ceil and Round it clamps to
// the range of int64, and gives 0 for NaN.
func (d Decimal) Trunc() int64 {
	whole, _ := d.split()
	return whole
}

// Floor returns the greatest integer that is not above d.
func (d Decimal) Floor() int64 {
	whole, hasFraction := d.split()
	if hasFraction && d.Signbit() {
		whole--
	}
	return whole
}

// Ceil returns the least integer that is not below d.
func (d Decimal) Ceil() int64 {
	whole, hasFraction := d.split()
	if hasFraction && !d.Signbit() {
		whole++
	}
	return whole
}

// Round returns the integer nearest to d, and the even one in a tie.
func (d Decimal) Round() int64 {
	if coef, exp := d.unpack(); d.IsFinite() && exp < 0 {
		d = pack(d.sign(), dropDigits(coef, -exp), 0)
	}
	return d.Trunc()
}

func (d Decimal) split() (whole int64, hasFraction bool) {
	if d.IsNaN() || d.IsZero() {
		return 0, false
	}
	var n uint128
	switch coef, exp := d.unpack(); {
	case d.IsInf() || exp > maxWordPower:
		n.hi = 1
	case exp >= 0:
		n = product(coef, pow10[exp])
	default:
		unit := pow10[min(-exp, precision)]
		n.lo, hasFraction = coef/unit, coef%unit != 0
	}
	tooLarge := n.hi != 0 || n.lo > math.MaxInt64
	switch {
	case tooLarge && d.Signbit():
		return math.MinInt64, false
	case tooLarge:
		return math.MaxInt64, false
	case d.Signbit():
		return -int64(n.lo), hasFraction
	}
	return int64(n.lo), hasFraction
}

// FractionalPart returns the part of d after the point, with the sign of d.
// That of an infinity is zero.
func (d Decimal) FractionalPart() Decimal {
	if d.IsInf() {
		return d.sign()
	}
	return d.Fmod(One)
}

func (d Decimal) isInteger() bool { return d.Fmod(One).IsZero() }
