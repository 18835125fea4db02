package decimal

import "github.com/cockroachdb/apd/v3"

const (
	// expLimit is a magnitude past which e^x overflows or underflows.
	expLimit Decimal = zeroExpBits | 1000
	// maxSquaredPower bounds the powers found by squaring, so that they stay inside apd's range.
	maxSquaredPower Decimal = zeroExpBits | 200
)

// Exp returns e to the power d.
func (d Decimal) Exp() Decimal {
	switch {
	case d.IsNaN():
		return NaN
	case expLimit.Less(d):
		return Inf
	case d.Less(expLimit.Neg()):
		return 0
	}
	if result, ok := d.quickExp(); ok {
		return result
	}
	return d.wide().exp().narrow()
}

// Ln returns the natural logarithm of d.
func (d Decimal) Ln() Decimal {
	switch {
	case d.IsZero():
		return Inf.Neg()
	case d.IsNaN() || d.Signbit():
		return NaN
	case d.IsInf():
		return d
	}
	if result, ok := d.quickLn(); ok {
		return result
	}
	return d.wide().ln().narrow()
}

// Log10 returns the logarithm of d to base 10.
func (d Decimal) Log10() Decimal {
	if !d.IsFinite() || d.IsZero() || d.Signbit() {
		return d.Ln()
	}
	if coef, exp := trimZeros(d.unpack()); coef == 1 {
		return FromInt(int64(exp))
	}
	return unary(workingDigits, (*apd.Context).Log10, d.wide()).narrow()
}

// Cbrt returns the cube root of d.
func (d Decimal) Cbrt() Decimal {
	if !d.IsFinite() || d.IsZero() {
		return d
	}
	return d.sign() | d.Abs().wide().ln().div(integer(3)).exp().narrow()
}

// Pow returns d to the power e. The special cases are those of C's pow.
func (d Decimal) Pow(e Decimal) Decimal {
	switch {
	case e.IsZero() || d.Equal(One):
		return One
	case d.IsNaN() || e.IsNaN():
		return NaN
	case !d.Signbit():
		return d.powPositive(e)
	case e.Fmod(FromInt(2)).Abs().Equal(One):
		return d.Abs().Pow(e).Neg()
	case e.isInteger() || e.IsInf() || d.IsInf() || d.IsZero():
		return d.Abs().Pow(e)
	}
	return NaN
}

func (d Decimal) powPositive(e Decimal) Decimal {
	const oneHalf Decimal = (-1-minExp)<<smallBits | 5
	switch {
	case d.IsZero() || d.IsInf() || e.IsInf():
		if d.Less(One) == e.Signbit() {
			return Inf
		}
		return 0
	case e.Equal(oneHalf):
		return d.Sqrt()
	case e.Equal(FromInt(2)):
		return d.Mul(d)
	}
	if result, ok := d.quickPow(e); ok {
		return result
	}
	if e.isInteger() && e.Abs().Less(maxSquaredPower) {
		return d.powInteger(e.Trunc())
	}
	logarithm := d.wide().ln().mul(e.wide())
	if rough := logarithm.narrow(); expLimit.Less(rough.Abs()) {
		return rough.Exp()
	}
	return logarithm.exp().narrow()
}

func (d Decimal) powInteger(n int64) Decimal {
	if coef, exp := trimZeros(d.unpack()); n > 0 && int64(countDigits(coef))*n <= maxWordPower {
		power := uint64(1)
		for range n {
			power *= coef
		}
		return round(0, uint128{lo: power}, exp*int(n), false)
	}
	power, square := integer(1), d.wide()
	for count := max(n, -n); count > 1; count >>= 1 {
		if count&1 == 1 {
			power = power.mul(square)
		}
		square = square.mul(square)
	}
	power = power.mul(square)
	if n < 0 {
		power = integer(1).div(power)
	}
	return power.narrow()
}
