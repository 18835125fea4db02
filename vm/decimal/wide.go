package decimal

import "github.com/cockroachdb/apd/v3"

const (
	// workingDigits is the precision of the transcendental functions.
	workingDigits = 48
	// trustedDigits of those survive the rounding errors of a computation.
	trustedDigits = 40
)

// wide is an immutable finite number of any length, for intermediate results.
// Callers keep arguments inside each function's domain; should apd refuse one
// all the same, the result is NaN.
type wide struct{ *apd.Decimal }

func integer(n int64) wide { return wide{apd.New(n, 0)} }

func (d Decimal) wide() wide {
	if d.IsZero() {
		return integer(0)
	}
	coef, exp := trimZeros(d.unpack())
	x := apd.New(int64(coef), int32(exp))
	x.Negative = d.Signbit()
	return wide{x}
}

// narrow rounds x to a Decimal. It first discards the digits that hold rounding
// errors, so that a true tie, such as 0.25 to the power 12.5, is seen as one.
func (x wide) narrow() Decimal {
	d, _ := Parse(unary(trustedDigits, (*apd.Context).Round, x).Text('e'))
	return d
}

func unary(digits uint32, op func(c *apd.Context, z, x *apd.Decimal) (apd.Condition, error), x wide) wide {
	z := new(apd.Decimal)
	_, err := op(apd.BaseContext.WithPrecision(digits), z, x.Decimal)
	return checked(z, err)
}

func binary(digits uint32, op func(c *apd.Context, z, x, y *apd.Decimal) (apd.Condition, error), x, y wide) wide {
	z := new(apd.Decimal)
	_, err := op(apd.BaseContext.WithPrecision(digits), z, x.Decimal, y.Decimal)
	return checked(z, err)
}

func checked(z *apd.Decimal, err error) wide {
	if err != nil {
		z.Form = apd.NaN
	}
	return wide{z}
}

func (x wide) add(y wide) wide { return binary(workingDigits, (*apd.Context).Add, x, y) }
func (x wide) sub(y wide) wide { return binary(workingDigits, (*apd.Context).Sub, x, y) }
func (x wide) mul(y wide) wide { return binary(workingDigits, (*apd.Context).Mul, x, y) }
func (x wide) div(y wide) wide { return binary(workingDigits, (*apd.Context).Quo, x, y) }
func (x wide) sqrt() wide      { return unary(workingDigits, (*apd.Context).Sqrt, x) }
func (x wide) exp() wide       { return unary(workingDigits, (*apd.Context).Exp, x) }
func (x wide) ln() wide        { return unary(workingDigits, (*apd.Context).Ln, x) }
func (x wide) neg() wide       { return wide{new(apd.Decimal).Neg(x.Decimal)} }
func (x wide) half() wide      { return x.mul(wide{apd.New(5, -1)}) }

// exponent is as Decimal.Exponent, for a non-zero x.
func (x wide) exponent() int64 { return int64(x.Exponent) + x.NumDigits() }

// series sums first and its successors, where next makes term n of term n-1,
// until they no longer count.
func series(first wide, next func(term wide, n int64) wide) wide {
	sum, term := first, first
	for n := int64(1); term.Form == apd.Finite && !term.IsZero() && term.exponent() > sum.exponent()-workingDigits; n++ {
		term = next(term, n)
		sum = sum.add(term)
	}
	return sum
}
