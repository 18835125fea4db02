package decimal

import "strconv"

const (
	maxTextLen = 32

	// Past these many zeros between the point and the digits, an exponent is written.
	maxLeadingZeros  = 3
	maxTrailingZeros = 5
)

// String returns the text form of d, as Append writes it.
func (d Decimal) String() string {
	var buf [maxTextLen]byte
	return string(d.Append(buf[:0]))
}

// Append appends the text form that EPL gives d: 12.5, 0.0002, 1e-5, 1e6, NaN.
func (d Decimal) Append(dst []byte) []byte {
	if d.IsNaN() {
		return append(dst, "NaN"...)
	}
	if d.IsZero() { // Apama shows no sign on a decimal zero
		return append(dst, '0')
	}
	if dst = d.appendSign(dst); d.IsInf() {
		return append(dst, "Infinity"...)
	}
	coef, exp := trimZeros(d.unpack())
	count := countDigits(coef)
	if exp > maxTrailingZeros || -(exp+count) > maxLeadingZeros {
		dst = appendFixed(dst, coef, 1-count, count-1)
		return strconv.AppendInt(append(dst, 'e'), int64(exp+count-1), 10)
	}
	return appendFixed(dst, coef, exp, max(-exp, 0))
}

// FormatFixed returns d with the given number of places after the point, like
// C's %.*f. A negative number of places counts as none.
func (d Decimal) FormatFixed(places int) string {
	if !d.IsFinite() {
		return d.String()
	}
	places = max(places, 0)
	coef, exp := d.unpack()
	switch {
	case coef == 0:
		exp = 0
	case exp < -places:
		coef, exp = dropDigits(coef, -places-exp), -places
	}
	var buf [maxTextLen]byte
	return string(appendFixed(d.appendSign(buf[:0]), coef, exp, places))
}

// FormatScientific returns d with the given number of significant digits (at
// least one) and an exponent, like C's %.*e: 3.14e+02.
func (d Decimal) FormatScientific(digits int) string {
	if !d.IsFinite() {
		return d.String()
	}
	digits = max(digits, 1)
	coef, exp := d.unpack()
	if excess := countDigits(coef) - digits; excess > 0 {
		coef, exp = trimZeros(dropDigits(coef, excess), exp+excess)
	}
	afterPoint := countDigits(coef) - 1
	if coef == 0 {
		afterPoint, exp = 0, 0
	}
	var buf [maxTextLen]byte
	text := appendFixed(d.appendSign(buf[:0]), coef, -afterPoint, digits-1)

	exp += afterPoint
	if exp < 0 {
		text, exp = append(text, "e-"...), -exp
	} else {
		text = append(text, "e+"...)
	}
	if exp < 10 {
		text = append(text, '0')
	}
	return string(strconv.AppendInt(text, int64(exp), 10))
}

func (d Decimal) appendSign(dst []byte) []byte {
	if d.Signbit() {
		return append(dst, '-')
	}
	return dst
}

// appendFixed writes coef × 10^exp, padded to places, which is at least -exp.
func appendFixed(dst []byte, coef uint64, exp, places int) []byte {
	var buf [precision + 1]byte
	digits := strconv.AppendUint(buf[:0], coef, 10)
	point := len(digits) + exp
	whole := min(max(point, 0), len(digits))
	if whole == 0 {
		dst = append(dst, '0')
	}
	dst = appendZeros(append(dst, digits[:whole]...), exp)
	if places == 0 {
		return dst
	}
	dst = appendZeros(append(dst, '.'), -point)
	return appendZeros(append(dst, digits[whole:]...), places+min(exp, 0))
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}
