// Package decimal implements EPL's decimal type: IEEE 754 decimal64, with 16
// digits and ties rounded to even, held in one machine word.
//
// No operation fails: as in IEEE 754, results outside the range or the domain
// are infinities and NaN. The four operators, comparison and Sqrt use integer
// arithmetic and never allocate. The transcendental functions are computed with
// three times the digits and then rounded, unless a quicker estimate settles it.
package decimal

import "math/bits"

// Decimal is a decimal64 number. The zero value is 0.
//
// One number has several encodings (15e-1 and 150e-2), so compare with Compare,
// Equal or OrderKey and never with ==.
//
// The layout is the standard's binary integer encoding: a sign, 10 bits of
// biased exponent and 53 bits of coefficient. A coefficient from 2^53 up takes
// the large form: a sign, the bits 11, the exponent and the low 51 bits.
type Decimal uint64

const (
	precision = 16
	minExp    = -398 // of the coefficient's last digit
	maxExp    = 369

	coefLimit    = 10_000_000_000_000_000
	smallBits    = 53
	largeBits    = 51
	smallLimit   = 1 << smallBits
	expMask      = 1<<10 - 1
	signBit      = 1 << 63
	largeForm    = 3 << 61
	maxWordPower = 19 // the greatest power of ten that fits a word
	zeroExpBits  = -minExp << smallBits
)

// The named values.
const (
	Inf     Decimal = 0x78 << 56
	NaN     Decimal = 0x7c << 56
	One     Decimal = zeroExpBits | 1
	E       Decimal = (-15-minExp)<<smallBits | 2718281828459045
	Pi      Decimal = (-15-minExp)<<smallBits | 3141592653589793
	Epsilon Decimal = (-15-minExp)<<smallBits | 1
	// Min is the smallest positive number, 1e-398.
	Min Decimal = 1
	// Max is the greatest finite number, 9.999999999999999e384.
	Max Decimal = largeForm | (maxExp-minExp)<<largeBits | (coefLimit - 1 - smallLimit)
)

var pow10 = [maxWordPower + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// IsNaN reports whether d is not a number.
func (d Decimal) IsNaN() bool { return d&NaN == NaN }

// IsInf reports whether d is an infinity of either sign.
func (d Decimal) IsInf() bool { return d&NaN == Inf }

// IsFinite reports whether d is neither an infinity nor NaN.
func (d Decimal) IsFinite() bool { return d&Inf != Inf }

// IsZero reports whether d is 0 or -0.
func (d Decimal) IsZero() bool { return d&(smallLimit-1) == 0 && d.isSmall() }

// Signbit reports whether d is negative or -0.
func (d Decimal) Signbit() bool { return d&signBit != 0 }

// Neg returns -d.
func (d Decimal) Neg() Decimal { return d ^ signBit }

// Abs returns the magnitude of d.
func (d Decimal) Abs() Decimal { return d &^ signBit }

// sign returns a zero with the sign of d, which can be or-ed onto a magnitude.
func (d Decimal) sign() Decimal { return d & signBit }

func (d Decimal) isSmall() bool { return d&largeForm != largeForm }

// unpack returns the magnitude of a finite d as coef × 10^exp.
func (d Decimal) unpack() (coef uint64, exp int) {
	if d.isSmall() {
		return uint64(d) & (smallLimit - 1), int(d>>smallBits&expMask) + minExp
	}
	return uint64(d)&(1<<largeBits-1) | smallLimit, int(d>>largeBits&expMask) + minExp
}

// pack encodes a coefficient and an exponent that are both in range.
func pack(sign Decimal, coef uint64, exp int) Decimal {
	if coef < smallLimit {
		return sign | Decimal(exp-minExp)<<smallBits | Decimal(coef)
	}
	return sign | largeForm | Decimal(exp-minExp)<<largeBits | Decimal(coef-smallLimit)
}

// countDigits returns the number of digits in n, and 0 for 0.
func countDigits(n uint64) int {
	estimate := digitsBelow(bits.Len64(n))
	if n >= pow10[estimate] {
		return estimate + 1
	}
	return estimate
}

// digitsBelow returns floor(log10(2^bitCount)) for up to 128 bits.
func digitsBelow(bitCount int) int { return bitCount * 1233 >> 12 }

// widen rescales a non-zero coefficient to exactly 16 digits.
func widen(coef uint64, exp int) (uint64, int) {
	shift := precision - countDigits(coef)
	return coef * pow10[shift], exp - shift
}

// trimZeros rescales a non-zero coefficient below 10^17 to its fewest digits.
func trimZeros(coef uint64, exp int) (uint64, int) {
	for coef%1e8 == 0 {
		coef, exp = coef/1e8, exp+8
	}
	if coef%1e4 == 0 {
		coef, exp = coef/1e4, exp+4
	}
	if coef%1e2 == 0 {
		coef, exp = coef/1e2, exp+2
	}
	if coef%10 == 0 {
		coef, exp = coef/10, exp+1
	}
	return coef, exp
}
