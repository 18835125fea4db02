package decimal

// isTiny reports whether d³ is too small to change the rounding of d, which is
// then the value of any function of the form d + O(d³).
func (d Decimal) isTiny() bool { return d.IsZero() || d.Exponent() < -9 }

// Sinh returns the hyperbolic sine of d.
func (d Decimal) Sinh() Decimal {
	switch {
	case d.IsNaN() || d.isTiny():
		return d
	case expLimit.Less(d.Abs()):
		return d.sign() | Inf
	}
	growth := d.wide().exp()
	return growth.sub(integer(1).div(growth)).half().narrow()
}

// Cosh returns the hyperbolic cosine of d.
func (d Decimal) Cosh() Decimal {
	switch {
	case d.IsNaN():
		return d
	case expLimit.Less(d.Abs()):
		return Inf
	}
	growth := d.wide().exp()
	return growth.add(integer(1).div(growth)).half().narrow()
}

// Tanh returns the hyperbolic tangent of d.
func (d Decimal) Tanh() Decimal {
	switch {
	case d.IsNaN() || d.isTiny():
		return d
	case expLimit.Less(d.Abs()):
		return d.sign() | One
	}
	growth := d.wide().exp()
	square := growth.mul(growth)
	return square.sub(integer(1)).div(square.add(integer(1))).narrow()
}

// Asinh returns the inverse hyperbolic sine of d.
func (d Decimal) Asinh() Decimal {
	if !d.IsFinite() || d.isTiny() {
		return d
	}
	x := d.Abs().wide()
	return d.sign() | x.mul(x).add(integer(1)).sqrt().add(x).ln().narrow()
}

// Acosh returns the inverse hyperbolic cosine of d.
func (d Decimal) Acosh() Decimal {
	switch {
	case d.IsNaN() || d.Less(One):
		return NaN
	case d.IsInf():
		return d
	}
	x := d.wide()
	return x.mul(x).sub(integer(1)).sqrt().add(x).ln().narrow()
}

// Atanh returns the inverse hyperbolic tangent of d.
func (d Decimal) Atanh() Decimal {
	switch {
	case d.isTiny():
		return d
	case d.Abs().Equal(One):
		return d.sign() | Inf
	case !d.Abs().Less(One):
		return NaN
	}
	x := d.wide()
	return integer(1).add(x).div(integer(1).sub(x)).ln().half().narrow()
}
