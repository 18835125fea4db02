package decimal

// Valid reports whether bits from outside are a decimal that this package could have made.
func (d Decimal) Valid() bool {
	if !d.IsFinite() {
		return d.Abs() == Inf || d.Abs() == NaN
	}
	coef, _ := d.unpack()
	return coef < coefLimit
}

// FromOrderKey returns a decimal that has this OrderKey.
func FromOrderKey(key uint64) Decimal {
	const least, perDecade = coefLimit / 10, coefLimit - coefLimit/10
	var sign Decimal
	rank := key - signBit
	if key < signBit {
		sign, rank = signBit, signBit-key
	}
	switch {
	case key == NaN.OrderKey():
		return NaN
	case key == (sign | Inf).OrderKey():
		return sign | Inf
	case rank == 0:
		return 0
	}
	coef, exp := (rank-least)%perDecade+least, int((rank-least)/perDecade)+minExp-precision
	for ; exp < minExp; exp++ {
		coef /= 10
	}
	return pack(sign, coef, exp)
}
