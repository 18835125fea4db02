package decimal

import "strings"

// Parse reads the whole of text as a number: an optional sign, then Infinity or
// NaN in any case, or digits with an optional point, exponent and suffix d. The
// result is the nearest decimal, and an infinity if the number is too large.
func Parse(text string) (Decimal, bool) {
	sign, text := cutSign(text)
	switch {
	case strings.EqualFold(text, "NaN"):
		return NaN, true
	case strings.EqualFold(text, "Infinity"):
		return sign | Inf, true
	}
	text = strings.TrimSuffix(text, "d")

	var (
		coef                        uint64
		exp, end                    int
		sawDigit, sawPoint, inexact bool
	)
	for ; end < len(text); end++ {
		if text[end] == '.' && !sawPoint {
			sawPoint = true
			continue
		}
		digit := text[end] - '0'
		if digit > 9 {
			break
		}
		sawDigit = true
		if sawPoint {
			exp--
		}
		if coef < coefLimit {
			coef = coef*10 + uint64(digit)
		} else {
			exp, inexact = exp+1, inexact || digit != 0
		}
	}
	// No run of digits can bring an exponent past this limit back into range.
	written, ok := parseExponent(text[end:], len(text)+maxExp-minExp)
	if !ok || !sawDigit {
		return 0, false
	}
	return round(sign, uint128{lo: coef}, exp+written, inexact), true
}

// parseExponent reads an empty text or one like "e-12", clamped to ±limit.
func parseExponent(text string, limit int) (exp int, ok bool) {
	if text == "" {
		return 0, true
	}
	sign, digits := cutSign(text[1:])
	if text[0] != 'e' && text[0] != 'E' || digits == "" {
		return 0, false
	}
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		exp = min(exp*10+int(digit), limit)
	}
	if sign.Signbit() {
		exp = -exp
	}
	return exp, true
}

func cutSign(text string) (sign Decimal, rest string) {
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		return signBit, rest
	}
	return 0, strings.TrimPrefix(text, "+")
}
