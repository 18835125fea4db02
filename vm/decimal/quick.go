package decimal

import "math"

// The commonest functions are first estimated to some 30 digits in binary, which is hundreds of times as fast as
// wide arithmetic. The estimate is used only when its error cannot change the rounding.

// pair is the unevaluated sum of two floats, of which lo is below the last place of hi.
type pair struct{ hi, lo float64 }

func pairOf(n int64) pair { return pair{float64(n), float64(n - int64(float64(n)))} }

func exactSum(a, b float64) pair {
	sum := a + b
	part := sum - a
	return pair{sum, (a - (sum - part)) + (b - part)}
}

func exactProduct(a, b float64) pair {
	product := float64(a * b) // the conversion forbids fusing
	return pair{product, math.FMA(a, b, -product)}
}

func (x pair) add(y pair) pair {
	high, low := exactSum(x.hi, y.hi), exactSum(x.lo, y.lo)
	high = exactSum(high.hi, high.lo+low.hi)
	return exactSum(high.hi, high.lo+low.lo)
}

func (x pair) mul(y pair) pair {
	product := exactProduct(x.hi, y.hi)
	return exactSum(product.hi, product.lo+(x.hi*y.lo+x.lo*y.hi))
}

func (x pair) div(y float64) pair {
	quotient := x.hi / y
	return exactSum(quotient, (math.FMA(-quotient, y, x.hi)+x.lo)/y)
}

const (
	// Their sum is within 1e-49 of half pi.
	halfPi1, halfPi2, halfPi3 = 0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110

	ln2Hi, ln2Lo = 0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56

	maxFloatPower = 22 // the greatest power of ten that a float holds exactly
	maxQuickAngle = 1e9
	// pairError is a hundred times the relative error of one operation on pairs.
	pairError = 1e-29
)

// ratio returns a finite d as an exact quotient, unless it is very large or small.
func (d Decimal) ratio() (whole int64, scale float64, ok bool) {
	coef, exp := d.unpack()
	if whole = int64(coef); d.Signbit() {
		whole = -whole
	}
	return whole, math.Pow10(-exp), -maxFloatPower <= exp && exp <= 0
}

func (d Decimal) pair() (pair, bool) {
	whole, scale, ok := d.ratio()
	return pairOf(whole).div(scale), ok
}

// exp is right to pairError × (1 + |x|), relative.
func (x pair) exp() pair {
	twos := math.Round(x.hi / ln2Hi)
	rest := x.add(pair{ln2Hi, ln2Lo}.mul(pair{hi: -twos}))
	sum, term := pair{hi: 1}, pair{hi: 1}
	for n := 1.0; math.Abs(term.hi) > pairError/100; n++ {
		term = term.mul(rest).div(n)
		sum = sum.add(term)
	}
	return pair{math.Ldexp(sum.hi, int(twos)), math.Ldexp(sum.lo, int(twos))}
}

// ln corrects the logarithm of a positive x.hi. It also returns a bound on the error.
func (x pair) ln() (logarithm pair, doubt float64) {
	rough := math.Log(x.hi)
	excess := x.mul(pair{hi: -rough}.exp()).add(pair{hi: -1})
	return pair{hi: rough}.add(excess).add(pair{hi: -excess.hi * excess.hi / 2}), 2 * pairError * (1 + math.Abs(rough))
}

// nearestExp rounds e to the power x, given a bound on the error of x.
func (x pair) nearestExp(doubt float64) (Decimal, bool) {
	const least, greatest = -200, 39
	if x.hi < least || x.hi > greatest {
		return 0, false
	}
	power := x.exp()
	return power.nearest(power.hi * (doubt + 2*pairError*(1+math.Abs(x.hi))))
}

func (d Decimal) quickExp() (Decimal, bool) {
	if x, ok := d.pair(); ok {
		return x.nearestExp(0)
	}
	return 0, false
}

// quickLn and quickPow take a positive d.
func (d Decimal) quickLn() (Decimal, bool) {
	if x, ok := d.pair(); ok {
		logarithm, doubt := x.ln()
		return logarithm.nearest(doubt)
	}
	return 0, false
}

func (d Decimal) quickPow(e Decimal) (Decimal, bool) {
	x, baseFits := d.pair()
	y, powerFits := e.pair()
	if !baseFits || !powerFits {
		return 0, false
	}
	logarithm, doubt := x.ln()
	return logarithm.mul(y).nearestExp(doubt * math.Abs(y.hi))
}

// quickSin returns the sine of a finite d plus some quarter turns, if the estimate decides it.
func (d Decimal) quickSin(quarters uint) (Decimal, bool) {
	whole, scale, ok := d.ratio()
	x := float64(whole) / scale
	if !ok || math.Abs(x) > maxQuickAngle {
		return 0, false
	}
	// The turns are taken from the coefficient, which is exact, so little is lost when most of it cancels.
	turns := math.Round(x / halfPi1)
	k := exactProduct(-turns, scale)
	rest := pairOf(whole).
		add(exactProduct(k.hi, halfPi1)).add(exactProduct(k.hi, halfPi2)).add(exactProduct(k.lo, halfPi1)).
		add(pair{hi: k.hi*halfPi3 + k.lo*halfPi2}).div(scale)

	quarters += uint(int64(turns))
	term, power := rest, 1.0
	if quarters&1 == 1 {
		term, power = pair{hi: 1}, 0
	}
	sum, square := term, rest.mul(rest)
	for math.Abs(term.hi) > math.Abs(sum.hi)*pairError/100 {
		power += 2
		term = term.mul(square).div(-power * (power - 1))
		sum = sum.add(term)
	}
	result, ok := sum.nearest(pairError * (math.Abs(sum.hi) + 1e-15*math.Abs(x)))
	if quarters&2 == 2 {
		result = result.Neg()
	}
	return result, ok
}

// nearest rounds a number of magnitude below 1e17, unless an error of this size could give another result.
func (x pair) nearest(doubt float64) (Decimal, bool) {
	if x.hi == 0 {
		return 0, false
	}
	var sign Decimal
	if x.hi < 0 {
		sign, x = signBit, pair{-x.hi, -x.lo}
	}
	// Aim for 18 digits, of which round keeps 16.
	exp := int(math.Floor(math.Log10(x.hi))) - precision - 1
	for left := -exp; left > 0; left -= maxFloatPower {
		factor := math.Pow10(min(left, maxFloatPower))
		x, doubt = x.mul(pair{hi: factor}), doubt*factor
	}
	if doubt >= 1 {
		return 0, false
	}
	bound := func(offset float64) Decimal {
		return round(sign, uint128{lo: uint64(int64(x.hi) + int64(math.Floor(x.lo+offset)))}, exp, true)
	}
	const floorError = 1e-12 // of the sum in bound
	low := bound(-doubt - floorError)
	return low, low.Equal(bound(doubt + floorError))
}
