package parser

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir-epl/weir/lang/diag"
)

const (
	tabWidth      = 4
	bytesPerToken = 6 // a low guess, so that the token list seldom grows
)

// scan splits the whole text into tokens, the last of which is tEOF.
func (p *parser) scan() {
	text := p.text
	p.tokens = make([]token, 0, len(text)/bytesPerToken+1)
	startsLine, indent := true, 0
	for i := 0; i < len(text); {
		switch text[i] {
		case '\n', '\r':
			startsLine, indent = true, 0
			i++
		case ' ', '\t':
			if startsLine && text[i] == '\t' {
				indent += tabWidth - indent%tabWidth
			} else if startsLine {
				indent++
			}
			i++
		default:
			k, end := p.scanToken(i)
			if k != skipped {
				p.tokens = append(p.tokens, token{
					Span: span(i, end), kind: k, startsLine: startsLine, indent: uint16(min(indent, math.MaxUint16)),
				})
				startsLine = false
			}
			i = end
		}
	}
	p.tokens = append(p.tokens, token{Span: span(len(text), len(text)), kind: tEOF, startsLine: true})
}

// skipped is what scanToken returns for comments and unusual white space.
const skipped = tEOF

// scanToken returns the kind and the end of the token that starts at i.
func (p *parser) scanToken(i int) (kind, int) {
	c, second := p.text[i], p.byteAt(i+1)
	switch {
	case isLetter(c), c == '#' && isLetter(second):
		return p.scanWord(i)
	case isDigit(c), c == '.' && isDigit(second):
		return p.scanNumber(i)
	case c == '"':
		return p.scanString(i, `"`)
	case c == '/' && second == '/':
		return skipped, p.lineEnd(i)
	case c == '/' && second == '*':
		if n := strings.Index(p.text[i+2:], "*/"); n >= 0 {
			return skipped, i + n + len("/**/")
		}
		p.reportBreak(span(i, i+2), "comment is not closed", "end it with '*/'")
		return tIllegal, len(p.text)
	}
	if k, end := p.scanOperator(i); end > i {
		return k, end
	}
	return p.scanUnusual(i)
}

func (p *parser) scanWord(start int) (kind, int) {
	end := start + 1
	for end < len(p.text) && isNamePart(p.text[end]) {
		end++
	}
	if p.byteAt(end) >= utf8.RuneSelf {
		if r, _ := utf8.DecodeRuneInString(p.text[end:]); unicode.IsLetter(r) {
			return p.scanForeignName(start, end)
		}
	}
	if k, ok := keywords[p.text[start:end]]; ok {
		return k, end
	}
	return tName, end
}

// scanForeignName reads a name that has a letter outside ASCII at index i.
func (p *parser) scanForeignName(start, i int) (kind, int) {
	end := p.skipWhile(i, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsMark(r) || r < utf8.RuneSelf && isNamePart(byte(r))
	})
	p.report(span(start, end), "name "+quote(p.text[start:end])+" has a letter outside ASCII",
		"names are made of A to Z, a to z, digits, '_' and '$'")
	return tName, end
}

// scanOperator returns an end of i if no operator or separator starts there.
func (p *parser) scanOperator(i int) (kind, int) {
	c := p.text[i]
	switch p.text[i:min(i+2, len(p.text))] {
	case ":=":
		return tAssign, i + 2
	case "<=":
		return tLe, i + 2
	case "<<":
		return tShl, i + 2
	case "->":
		return tArrow, i + 2
	case "!=":
		if p.byteAt(i+2) == '=' {
			return p.borrowedOperator(i, "!==", "!=", tNe)
		}
		return tNe, i + 2
	case "==":
		if p.byteAt(i+2) == '=' {
			return p.borrowedOperator(i, "===", "=", tEq)
		}
		return p.borrowedOperator(i, "==", "=", tEq)
	case "&&":
		return p.borrowedOperator(i, "&&", "and", kAnd)
	case "||":
		return p.borrowedOperator(i, "||", "or", kOr)
	case "+=", "-=", "*=", "/=", "%=":
		return tCompound, i + 2
	case "++", "--":
		// Before an operand these are two signs, as in a--b.
		if rest := strings.TrimLeft(p.text[i+2:], " \t\r\n"); rest == "" || strings.IndexByte(";,)]}", rest[0]) >= 0 {
			return tIncrement, i + 2
		}
	}
	switch {
	case c == '!':
		return p.borrowedOperator(i, "!", "not", kNot)
	case c < utf8.RuneSelf && punctuation[c] != tEOF:
		return punctuation[c], i + 1
	}
	return tIllegal, i
}

// borrowedOperator reads another language's operator as the one that EPL has for the purpose.
func (p *parser) borrowedOperator(i int, written, meant string, k kind) (kind, int) {
	p.report(span(i, i+len(written)), noOperator(written), "write "+quote(meant))
	return k, i + len(written)
}

// scanUnusual deals with a character that starts no token.
func (p *parser) scanUnusual(i int) (kind, int) {
	r, size := utf8.DecodeRuneInString(p.text[i:])
	switch {
	case unicode.IsSpace(r):
		return skipped, i + size
	case unicode.IsLetter(r):
		return p.scanForeignName(i, i)
	case r == '#':
		p.report(span(i, i+1), "'#' does not start a comment", "write '//'")
		return skipped, p.lineEnd(i)
	case r == '\'' || r == '`':
		return p.scanString(i, string(r))
	case r == '“' || r == '”' || r == '„':
		return p.scanString(i, `“”"`)
	case r == '‘' || r == '’':
		return p.scanString(i, "‘’'")
	case r == utf8.RuneError && size == 1:
		p.reportLoss(span(i, i+1), fmt.Sprintf("byte 0x%02X is not valid UTF-8", p.text[i]), saveAsUTF8)
	case r == 0:
		p.reportBreak(span(i, i+1), "file holds a NUL character", saveAsUTF8)
		return tIllegal, len(p.text) // binary data, or UTF-16 with no byte-order mark
	default:
		p.reportLoss(span(i, i+size), fmt.Sprintf("unexpected character %#U", r), "")
	}
	return tIllegal, p.skipWhile(i, func(other rune) bool { return other == r })
}

// byteAt returns 0 past the end of the text.
func (p *parser) byteAt(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return 0
}

func (p *parser) lineEnd(i int) int {
	for i < len(p.text) && p.text[i] != '\n' && p.text[i] != '\r' {
		i++
	}
	return i
}

func (p *parser) skipWhile(i int, wanted func(rune) bool) int {
	return len(p.text) - len(strings.TrimLeftFunc(p.text[i:], wanted))
}

func span(start, end int) diag.Span { return diag.Span{Start: diag.Pos(start), End: diag.Pos(end)} }

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) }
