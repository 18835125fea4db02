package builtin

import (
	"strconv"
	"strings"

	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// The lenient conversions from a string read the number at its start, and give zero if there is none.
// strconv reports text that is absent or out of range as an error, but also returns zero or the nearest limit.

func stringToInteger(s value.Value) value.Value {
	text := trimLeft(s.Str())
	i, _ := strconv.ParseInt(text[:skipDigits(text, skipSign(text, 0))], 10, 64)
	return value.Int(i)
}

func stringToFloat(s value.Value) value.Value {
	f, _ := strconv.ParseFloat(leadingReal(s.Str()), 64)
	return value.Float(f)
}

func stringToDecimal(s value.Value) value.Value {
	d, _ := decimal.Parse(leadingReal(s.Str()))
	return value.Decimal(d)
}

// leadingReal returns the longest prefix of text, after white space, that is a float. Failing that it returns "0".
func leadingReal(text string) string {
	text = trimLeft(text)
	start := skipSign(text, 0)
	switch {
	case strings.HasPrefix(text[start:], "Infinity"):
		return text[:start+len("Infinity")]
	case strings.HasPrefix(text[start:], "NaN"):
		return "NaN"
	}
	end := skipDigits(text, start)
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, end+1)
	}
	if digits := text[start:end]; digits == "" || digits == "." {
		return "0"
	}
	if end < len(text) && (text[end] == 'e' || text[end] == 'E') {
		exponent := skipSign(text, end+1)
		if after := skipDigits(text, exponent); after > exponent {
			end = after
		}
	}
	return text[:end]
}

func skipSign(text string, at int) int {
	if at < len(text) && (text[at] == '-' || text[at] == '+') {
		return at + 1
	}
	return at
}

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
