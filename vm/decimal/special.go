package decimal

func pi() wide { return halfPi(workingDigits).mul(integer(2)) }

// Erf returns the error function of d.
func (d Decimal) Erf() Decimal {
	const saturation = 7 // from here on, the result rounds to 1
	switch {
	case d.IsNaN() || d.IsZero():
		return d
	case FromInt(saturation).Less(d.Abs()):
		return d.sign() | One
	}
	// This series has terms of one sign, so nothing cancels.
	x := d.wide()
	square := x.mul(x)
	sum := series(x, func(term wide, n int64) wide {
		return term.mul(square).div(integer(2*n + 1).half())
	})
	return sum.div(square.exp().mul(pi().sqrt()).half()).narrow()
}

// LogGamma returns the natural logarithm of the magnitude of the gamma function of d.
func (d Decimal) LogGamma() Decimal {
	switch {
	case d.IsNaN():
		return NaN
	case d.IsInf() || d.isInteger() && d.Less(One):
		return Inf
	case d.Equal(One) || d.Equal(FromInt(2)):
		return 0
	case d.Signbit():
		// Γ(x) Γ(1-x) = π / sin(πx)
		sin := d.FractionalPart().Abs().wide().mul(pi()).sin(0)
		return pi().div(sin).ln().sub(integer(1).sub(d.wide()).logGamma()).narrow()
	}
	return d.wide().logGamma().narrow()
}

// logGamma applies Stirling's series to a positive x, after Γ(x+1) = x Γ(x) has
// moved x to where the first term left out is below 1e-40.
func (x wide) logGamma() wide {
	divisor := integer(1)
	for x.exponent() < 3 {
		divisor, x = divisor.mul(x), x.add(integer(1))
	}
	sum := x.sub(integer(1).half()).mul(x.ln()).sub(x)
	sum = sum.add(pi().mul(integer(2)).sqrt().div(divisor).ln())

	// Each fraction is the Bernoulli number B(2n) over 2n(2n-1).
	power, square := x, x.mul(x)
	for _, fraction := range [...][2]int64{
		{1, 12}, {-1, 360}, {1, 1260}, {-1, 1680}, {1, 1188}, {-691, 360360},
		{1, 156}, {-3617, 122400}, {43867, 244188}, {-174611, 125400}, {77683, 5796},
	} {
		sum = sum.add(integer(fraction[0]).div(integer(fraction[1]).mul(power)))
		power = power.mul(square)
	}
	return sum
}
