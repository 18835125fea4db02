package mapping

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// shortNumber is the commonest kind of number: perhaps a minus, then digits with perhaps a point among them.
type shortNumber struct {
	digits        uint64 // overflows if there are too many
	length        int
	whole, places int // the counts of digits; places is -1 without a point
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func scanShort(text []byte) (n shortNumber) {
	start := 0
	if len(text) > 0 && text[0] == '-' {
		start = 1
	}
	at := start
	for ; uint(at) < uint(len(text)) && isDigit(text[at]); at++ {
		n.digits = n.digits*10 + uint64(text[at]-'0')
	}
	n.whole, n.places = at-start, -1
	if at < len(text) && text[at] == '.' {
		start = at + 1
		for at = start; uint(at) < uint(len(text)) && isDigit(text[at]); at++ {
			n.digits = n.digits*10 + uint64(text[at]-'0')
		}
		n.places = at - start
	}
	n.length = at
	return n
}

// first returns where the digits start: 1 after a minus, and otherwise 0.
func (n shortNumber) first() int { return n.length - n.whole - n.places - 1 }

func (n shortNumber) isJSON(text []byte) bool {
	return n.places != 0 && (n.whole == 1 || n.whole > 1 && text[n.first()] != '0')
}

// powersOfTen are exact as floats, and so is any number with fewer digits than there are powers. Dividing one by
// the other therefore rounds correctly.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// as converts the number to an integer or a float, if that takes no more than a division.
func (n shortNumber) as(t *types.Type) (value.Value, bool) {
	sign, places := int64(1-2*n.first()), max(n.places, 0)
	if uint(n.whole+places-1) >= uint(len(powersOfTen)-1) {
		return value.Value{}, false
	}
	if t == types.Float {
		return value.Float(float64(sign) * float64(int64(n.digits)) / powersOfTen[places]), true
	}
	return value.Int(sign * int64(n.digits)), t == types.Integer && n.places < 0
}

// fromPlainNumber converts digits with perhaps a minus, a point and an exponent.
func fromPlainNumber(t *types.Type, text []byte) (value.Value, error) {
	if short := scanShort(text); short.length == len(text) {
		if v, ok := short.as(t); ok {
			return v, nil
		}
	}
	switch t.Kind {
	case types.KindFloat:
		if f, err := strconv.ParseFloat(string(text), 64); err == nil {
			return value.Float(f), nil
		}
	case types.KindDecimal:
		if d, ok := decimal.Parse(string(text)); ok && d.IsFinite() {
			return value.Decimal(d), nil
		}
	default:
		return fromWholeNumber(string(text))
	}
	return value.Value{}, fmt.Errorf("%.40s is too large for a %s", text, t)
}

// fromWholeNumber takes 12.0 and 1.2e3 too, by moving the point, since a float would lose digits.
func fromWholeNumber(text string) (value.Value, error) {
	const maxDigits = 19
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	shift, _ := strconv.ParseInt(exponent, 10, 32) // 0 if there is none, and the nearest if it is out of range
	digits := strings.TrimRight(whole+fraction, "0")
	zeros := shift + int64(len(whole)-len(digits))
	switch digits = strings.TrimLeft(digits, "0"); {
	case digits == "":
		return value.Int(0), nil
	case zeros < 0:
		return value.Value{}, fmt.Errorf("expected a whole number, found %.40s", text)
	case negative:
		digits = "-" + digits
	}
	n, err := strconv.ParseInt(digits+strings.Repeat("0", int(min(zeros, maxDigits))), 10, 64)
	if err != nil {
		return value.Value{}, fmt.Errorf("%.40s is too large for an integer", text)
	}
	return value.Int(n), nil
}

// fromNumber converts a number as people and spreadsheets write it.
func (d *Decoder) fromNumber(t *types.Type, text []byte) (value.Value, error) {
	if v, ok := fromWord(t, text); ok {
		return v, nil
	}
	body, negative := cutSign(text)
	var exponent []byte
	if at := bytes.IndexAny(body, "eE"); at >= 0 {
		if body, exponent = body[:at], body[at:]; !isExponent(exponent[1:]) {
			return value.Value{}, notA(t, text)
		}
	}
	byPoint, byComma := fits(body, '.'), fits(body, ',')
	if !byPoint && !byComma {
		return value.Value{}, notA(t, text)
	}
	if exponent != nil && byPoint && byComma { // such a number has no thousands
		byPoint, byComma = bytes.IndexByte(body, ',') < 0, bytes.IndexByte(body, '.') < 0
	}
	mark, err := d.decimalMark(text, body, byPoint, byComma, t == types.Integer)
	if err != nil {
		return value.Value{}, err
	}
	plain := d.digits[:0]
	if negative {
		plain = append(plain, '-')
	}
	for _, c := range body {
		if c == mark {
			plain = append(plain, '.')
		} else if isDigit(c) {
			plain = append(plain, c)
		}
	}
	d.digits = append(plain, exponent...) //nolint:gocritic // plain is d.digits, refilled
	v, err := fromPlainNumber(t, d.digits)
	// A spreadsheet shows, and saves, only the first six digits of a number that has twelve or more.
	if err == nil && t == types.Integer && exponent != nil && math.Abs(float64(v.Int())) >= 1e11 {
		return v, fmt.Errorf("%.40q may have lost its last digits; save the column as whole numbers", text)
	}
	return v, err
}

// cutSign drops a currency symbol, and the sign in any of its forms: -5, +5, 5- and (5).
func cutSign(text []byte) (body []byte, negative bool) {
	trim := func(text []byte) []byte {
		return bytes.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r >= '$' && unicode.Is(unicode.Sc, r) })
	}
	text = trim(text)
	for _, sign := range [...][2]string{{"-", ""}, {"+", ""}, {"−", ""}, {"(", ")"}, {"", "-"}} {
		if rest, found := bytes.CutPrefix(text, []byte(sign[0])); found && bytes.HasSuffix(rest, []byte(sign[1])) {
			return trim(rest[:len(rest)-len(sign[1])]), sign[0] != "+"
		}
	}
	return text, false
}

func countDigits(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func isExponent(text []byte) bool {
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		text = text[1:]
	}
	return len(text) > 0 && countDigits(text) == len(text)
}

// fits reports whether an unsigned number is well formed if this mark starts its fraction. Thousands can be set
// off by the other mark, a space or an apostrophe, and in India's groups of two.
func fits(body []byte, mark byte) bool {
	whole, fraction, _ := bytes.Cut(body, []byte{mark})
	lead := countDigits(whole)
	if countDigits(fraction) < len(fraction) || lead+len(fraction) == 0 {
		return false
	}
	if lead == len(whole) {
		return true
	}
	if lead == 0 || lead > 3 || whole[0] == '0' {
		return false
	}
	for _, separator := range [...]string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2009", "’"} {
		rest, group, indian := whole[lead:], 0, false
		for hasPrefix(rest, separator) && (group == 0 || group == 2 || group == 3 && !indian) {
			rest = rest[len(separator):]
			group = countDigits(rest)
			if rest, indian = rest[group:], indian || group == 2; group == 0 || indian && (lead == 3 || separator != ",") {
				return false
			}
		}
		if len(rest) == 0 && group == 3 {
			return true
		}
	}
	return false
}
