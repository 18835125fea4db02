package decimal

import (
	"math"

	"github.com/cockroachdb/apd/v3"
)

// halfPiDigits is long enough to reduce Max to a quarter turn with working precision left.
const halfPiDigits = "" +
	"1.570796326794896619231321691639751442098584699687552910487472296153908203143104" +
	"49931401741267105853399107404325664115332354692230477529111586267970406424055872" +
	"51420513509692605527798223114744774651909822144054878329667230642378241168933915" +
	"82635600954572824283461730174305227163324106696803630124570636862293503303157794" +
	"08744076046048141462704585768218394629518000566526527441023326069207347597075580" +
	"47165286351828797959765460930586909663058965525592740372311899813747836759428763"

func halfPi(digits uint32) wide {
	x, _, err := apd.NewFromString(halfPiDigits[:digits+1])
	return checked(x, err)
}

// Sin returns the sine of d radians.
func (d Decimal) Sin() Decimal {
	switch {
	case !d.IsFinite():
		return NaN
	case d.isTiny():
		return d
	}
	return d.sin(0)
}

// Cos returns the cosine of d radians.
func (d Decimal) Cos() Decimal {
	if !d.IsFinite() {
		return NaN
	}
	return d.sin(1)
}

// sin returns the sine of d plus the given number of quarter turns.
func (d Decimal) sin(quarters uint) Decimal {
	if result, ok := d.quickSin(quarters); ok {
		return result
	}
	return d.wide().sin(quarters).narrow()
}

// Tan returns the tangent of d radians.
func (d Decimal) Tan() Decimal {
	if !d.IsFinite() || d.isTiny() {
		return d.Sin()
	}
	x := d.wide()
	return x.sin(0).div(x.sin(1)).narrow()
}

// Asin returns the arcsine of d, in radians.
func (d Decimal) Asin() Decimal {
	switch {
	case d.IsNaN() || One.Less(d.Abs()):
		return NaN
	case d.isTiny():
		return d
	}
	y := d.wide()
	return angle(y, y.otherLeg()).narrow()
}

// Acos returns the arccosine of d, in radians.
func (d Decimal) Acos() Decimal {
	if d.IsNaN() || One.Less(d.Abs()) {
		return NaN
	}
	x := d.wide()
	return angle(x.otherLeg(), x).narrow()
}

// Atan returns the arctangent of d, in radians.
func (d Decimal) Atan() Decimal { return d.Atan2(One) }

// Atan2 returns the angle of the point (x, d), in radians. The special cases
// are those of C's atan2.
func (d Decimal) Atan2(x Decimal) Decimal {
	y := d.Abs()
	switch {
	case y.IsNaN() || x.IsNaN():
		return NaN
	case y.IsInf() && x.IsInf():
		y, x = One, x.sign()|One
	case y.IsZero() || x.IsInf():
		y, x = 0, x.sign()|One
	case y.IsInf() || x.IsZero():
		y, x = One, 0
	}
	// Scaling the longer side to about 1 brings both into the range of floats.
	scale := wide{apd.New(1, int32(-max(y.Ilogb(), x.Ilogb())))}
	return d.sign() | angle(y.wide().mul(scale), x.wide().mul(scale)).narrow().Abs()
}

// otherLeg returns sqrt(1 - x²).
func (x wide) otherLeg() wide { return integer(1).sub(x.mul(x)).sqrt() }

// angle returns atan2(y, x) for a point near the unit circle. Rotating the point
// back by a binary estimate leaves an angle so small that it equals its tangent.
func angle(y, x wide) wide {
	estimate := FromFloat(math.Atan2(y.narrow().Float(), x.narrow().Float())).wide()
	sin, cos := estimate.sin(0), estimate.sin(1)
	return estimate.add(y.mul(cos).sub(x.mul(sin)).div(x.mul(cos).add(y.mul(sin))))
}

// sin returns the sine of x plus the given number of quarter turns.
func (x wide) sin(quarters uint) wide {
	rest, turned := x.reduce()
	quarters += turned
	first, firstPower := rest, int64(1)
	if quarters&1 == 1 {
		first, firstPower = integer(1), 0
	}
	if quarters&2 == 2 {
		first = first.neg()
	}
	square := rest.mul(rest)
	return series(first, func(term wide, n int64) wide {
		power := firstPower + 2*n
		return term.mul(square).div(integer(-power * (power - 1)))
	})
}

// reduce splits x into the nearest count of quarter turns, modulo 4, and the rest.
func (x wide) reduce() (rest wide, quarters uint) {
	// The digits before the point cancel, and so may some 20 more.
	digits := uint32(max(x.exponent(), 0)) + workingDigits + 24
	quarter := halfPi(digits)
	count := unary(digits, (*apd.Context).RoundToIntegralValue, binary(digits, (*apd.Context).Quo, x, quarter))
	quarters = count.Coeff.Bit(1)<<1 | count.Coeff.Bit(0)
	if count.Negative {
		quarters = 4 - quarters
	}
	return x.sub(binary(digits, (*apd.Context).Mul, count, quarter)), quarters
}
