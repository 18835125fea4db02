package decimal

import "cmp"

// Compare returns -1, 0 or 1 as d is below, equal to or above e. The two zeros
// are equal. As in OrderKey, NaN sorts last and equals itself.
func (d Decimal) Compare(e Decimal) int {
	if (d^e)>>smallBits == 0 && d < largeForm { // both positive, with one exponent
		return cmp.Compare(d, e)
	}
	return cmp.Compare(d.OrderKey(), e.OrderKey())
}

// Equal reports whether d = e, which is false if either is NaN.
func (d Decimal) Equal(e Decimal) bool { return !d.IsNaN() && d.Compare(e) == 0 }

// Less reports whether d < e, which is false if either is NaN.
func (d Decimal) Less(e Decimal) bool { return !e.IsNaN() && d.Compare(e) < 0 }

// BitEquals reports whether nothing tells d and e apart: NaN equals NaN, and 0
// differs from -0. Trailing zeros, which no operation reveals, do not count.
func (d Decimal) BitEquals(e Decimal) bool {
	return d.Compare(e) == 0 && (d.sign() == e.sign() || d.IsNaN())
}

// OrderKey returns a key that sorts as d does. Equal numbers, and 0 and -0,
// have equal keys. NaN has the greatest.
func (d Decimal) OrderKey() uint64 {
	const (
		zeroKey   = 1 << 63
		perDecade = coefLimit - coefLimit/10
		infRank   = zeroKey - 2
	)
	var rank uint64
	switch {
	case d.IsNaN():
		return zeroKey + infRank + 1
	case d.IsInf():
		rank = infRank
	case !d.IsZero():
		coef, exp := widen(d.unpack())
		rank = uint64(exp-(minExp-precision))*perDecade + coef
	}
	if d.Signbit() {
		return zeroKey - rank
	}
	return zeroKey + rank
}
