package parser

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/weir-epl/weir/lang/ast"
)

const (
	// maxNumberLength keeps the conversion of a number, which is quadratic for decimals, quick.
	maxNumberLength = 1000

	minIntDigits = "9223372036854775808"
	hexDigits    = "0123456789abcdefABCDEF"
	saveAsUTF8   = "save the file as UTF-8"

	// After a backslash, each of escapeLetters stands for the character at the same place in escapedChars.
	escapeLetters = `"\ntr`
	escapedChars  = "\"\\\n\t\r"
)

func (p *parser) scanNumber(start int) (kind, int) {
	k, end := p.numberEnd(start)
	if p.atDecimalSuffix(end) {
		if k == tInt {
			p.report(span(start, end+1), "a decimal needs a point or an exponent",
				"write "+quote(p.text[start:end]+".0d"))
		}
		k, end = tDecimal, end+1
	}
	switch {
	case isNamePart(p.byteAt(end)):
		for isNamePart(p.byteAt(end)) {
			end++
		}
		p.reportLoss(span(start, end), quote(p.text[start:end])+" is not a number",
			"numbers look like 42, 0x2a, 4.2, 4e2 or 4.2d")
		return tIllegal, end
	case end-start > maxNumberLength:
		p.reportLoss(span(start, end), fmt.Sprintf("number is longer than the limit of %d characters", maxNumberLength), "")
		return tIllegal, end
	}
	return k, end
}

// numberEnd finds the end of an integer or a float.
func (p *parser) numberEnd(start int) (kind, int) {
	if isHex(p.text[start:]) && strings.IndexByte(hexDigits, p.byteAt(start+2)) >= 0 {
		return tInt, len(p.text) - len(strings.TrimLeft(p.text[start+2:], hexDigits))
	}
	k, end := tInt, p.digitsEnd(start)
	// In 6.rand() the point belongs to the call.
	if p.byteAt(end) == '.' && (!isLetter(p.byteAt(end+1)) || p.exponentEnd(end+1) > end+1 || p.atDecimalSuffix(end+1)) {
		k, end = tFloat, p.digitsEnd(end+1)
	}
	if after := p.exponentEnd(end); after > end {
		return tFloat, after
	}
	return k, end
}

func (p *parser) digitsEnd(i int) int {
	for isDigit(p.byteAt(i)) {
		i++
	}
	return i
}

// exponentEnd returns i if no exponent starts there.
func (p *parser) exponentEnd(i int) int {
	if p.byteAt(i)|0x20 != 'e' {
		return i
	}
	digits := i + 1
	if c := p.byteAt(digits); c == '+' || c == '-' {
		digits++
	}
	if !isDigit(p.byteAt(digits)) {
		return i
	}
	return p.digitsEnd(digits)
}

func (p *parser) atDecimalSuffix(i int) bool { return p.byteAt(i) == 'd' && !isNamePart(p.byteAt(i+1)) }

func isHex(number string) bool {
	return strings.HasPrefix(number, "0x") || strings.HasPrefix(number, "0X")
}

// scanString reads a string that ends at any of the characters in closers, and reports its faults.
func (p *parser) scanString(start int, closers string) (kind, int) {
	opener, size := utf8.DecodeRuneInString(p.text[start:])
	openerSpan := span(start, start+size)
	valid := true
	for i := start + size; i < len(p.text) && p.text[i] != '\n' && p.text[i] != '\r'; i += size {
		var r rune
		r, size = utf8.DecodeRuneInString(p.text[i:])
		switch {
		case r == '"' && opener == '"':
			return tString, i + size
		case opener != '"' && strings.ContainsRune(closers, r):
			p.report(openerSpan, "a string needs plain double quotes", `write "`+shorten(p.text[openerSpan.End:i])+`"`)
			return tString, i + size
		case r == '\\':
			size = p.escapeLength(i, closers)
		case r == 0:
			p.report(span(i, i+1), "a string cannot hold a NUL character", "")
		case r == utf8.RuneError && size == 1 && valid:
			valid = false
			p.report(span(i, i+1), fmt.Sprintf("string holds byte 0x%02X, which is not valid UTF-8", p.text[i]), saveAsUTF8)
		}
	}
	p.reportBreak(openerSpan, "string is not closed", `end it with '"' on the same line; write \n for a line break`)
	return tIllegal, p.lineEnd(start)
}

func (p *parser) escapeLength(i int, closers string) int {
	r, size := utf8.DecodeRuneInString(p.text[i+1:])
	if size == 0 || r == '\n' || r == '\r' {
		return 1
	}
	if !strings.ContainsRune(escapeLetters, r) && !strings.ContainsRune(closers, r) {
		p.report(span(i, i+1+size), "unknown escape "+quote(p.text[i:i+1+size]),
			`the escapes are \", \\, \n, \t and \r; write \\ for a backslash`)
	}
	return 1 + size
}

func (p *parser) stringLit() *ast.StringLit {
	t := p.expect(tString, "a string")
	text := p.spelling(t)
	_, opener := utf8.DecodeRuneInString(text)
	_, closer := utf8.DecodeLastRuneInString(text)
	return &ast.StringLit{Span: t.Span, Value: unescape(text[opener : len(text)-closer])}
}

// unescape leaves an unknown escape, which the lexer has reported, as it is.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	value := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			if n := strings.IndexByte(escapeLetters, text[i+1]); n >= 0 {
				c = escapedChars[n]
				i++
			}
		}
		value = append(value, c)
	}
	return string(value)
}

// A number that is out of range is reported and read as one, which keeps its type and divides safely.

func (p *parser) intLit() ast.Expr {
	t := p.take()
	digits, base := p.spelling(t), 10
	if isHex(digits) {
		digits, base = digits[2:], 16
	}
	value, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		p.outOfRange(t, "integer", "integers run from -9223372036854775808 to 9223372036854775807")
		value = 1
	}
	return &ast.IntLit{Span: t.Span, Value: value}
}

// minIntLit reads the least integer if that is next, and otherwise returns nil.
func (p *parser) minIntLit() ast.Expr {
	digits := p.ahead(1)
	if p.peek() != tMinus || digits.kind != tInt || p.ahead(2).kind == tDot ||
		strings.TrimLeft(p.spelling(digits), "0") != minIntDigits {
		return nil
	}
	start := p.here()
	p.next += 2
	return &ast.IntLit{Span: p.since(start), Value: math.MinInt64}
}

func (p *parser) floatLit() ast.Expr {
	t := p.take()
	text := p.spelling(t)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value == 0 && !isZero(text) {
		p.outOfRange(t, "float", "a float is zero, or between 5e-324 and 1.7976931348623157e308 in size")
		value = 1
	}
	return &ast.FloatLit{Span: t.Span, Value: value}
}

func (p *parser) decimalLit() ast.Expr {
	t := p.take()
	text := strings.TrimSuffix(p.spelling(t), "d")
	decimal64 := apd.Context{Precision: 16, MinExponent: -383, MaxExponent: 384, Rounding: apd.RoundHalfEven}
	value, _, err := decimal64.NewFromString(text)
	if err != nil || value.Form != apd.Finite || value.IsZero() && !isZero(text) {
		p.outOfRange(t, "decimal", "a decimal is zero, or between 1e-398d and 9.999999999999999e384d in size")
		text = "1.0"
	}
	return &ast.DecimalLit{Span: t.Span, Text: text}
}

// isZero reports whether a number has only zeros before its exponent.
func isZero(number string) bool {
	rest := strings.TrimLeft(number, "0.")
	return rest == "" || !isDigit(rest[0])
}

func (p *parser) outOfRange(t token, typeName, hint string) {
	p.report(t.Span, fmt.Sprintf("%s %s is out of range", typeName, shorten(p.spelling(t))), hint)
}
