package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weir-epl/weir/vm/decimal"
)

func (p *Parser) readBoolean(to *Value) bool {
	word := "false"
	if p.peek() == 't' {
		word = "true"
	}
	if !strings.HasPrefix(p.text[p.at:], word) {
		return p.expected("true or false")
	}
	p.at += len(word)
	*to = Bool(word == "true")
	return true
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// scanDigits adds the digits from text[at] on to n, which may overflow, and returns where they end.
func scanDigits(text string, at int, n uint64) (end int, _ uint64) {
	for ; uint(at) < uint(len(text)) && isDigit(text[at]); at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return at, n
}

func (p *Parser) wordEndsAt(at int) bool { return at == len(p.text) || endsWord[p.text[at]] }

// skipMinus returns where the next number's digits should start, and its sign.
func (p *Parser) skipMinus() (start int, sign int64) {
	if p.peek() == '-' {
		return p.at + 1, -1
	}
	return p.at, 1
}

func (p *Parser) readInteger(to *Value) bool {
	const safeDigits = 18
	start, sign := p.skipMinus()
	if end, n := scanDigits(p.text, start, 0); end > start && end-start <= safeDigits && p.wordEndsAt(end) {
		p.at, *to = end, Int(sign*int64(n))
		return true
	}
	word := p.word()
	n, err := strconv.ParseInt(word, 10, 64)
	if errors.Is(err, strconv.ErrRange) {
		return p.expected("an integer that fits in 64 bits")
	} else if err != nil {
		return p.expected("an integer")
	}
	p.at += len(word)
	*to = Int(n)
	return true
}

// powersOfTen are exact as floats, and so is any number with fewer digits than there are powers. Dividing
// one by the other therefore rounds correctly.
var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func (p *Parser) readFloat(to *Value) bool {
	start, sign := p.skipMinus()
	end, n := scanDigits(p.text, start, 0)
	digits, places := end-start, 0
	if end < len(p.text) && p.text[end] == '.' {
		point := end + 1
		end, n = scanDigits(p.text, point, n)
		places = end - point
	}
	if digits += places; digits > 0 && digits < len(powersOfTen) && p.wordEndsAt(end) {
		p.at, *to = end, Float(float64(sign)*float64(int64(n))/powersOfTen[places])
		return true
	}
	word := p.word()
	f, ok := parseLongFloat(word)
	if !ok {
		return p.expected("a float")
	}
	p.at += len(word)
	*to = Float(f)
	return true
}

func parseLongFloat(word string) (float64, bool) {
	switch {
	case strings.EqualFold(word, "NaN"):
		return math.NaN(), true
	case strings.EqualFold(strings.TrimPrefix(word, "+"), "Infinity"):
		return math.Inf(1), true
	case strings.EqualFold(word, "-Infinity"):
		return math.Inf(-1), true
	}
	// strconv would also take hexadecimal, underscores and other spellings of the words above.
	for i := range len(word) {
		if c := word[i]; !isDigit(c) && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	f, err := strconv.ParseFloat(word, 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

func (p *Parser) readDecimal(to *Value) bool {
	word := p.word()
	d, ok := decimal.Parse(word)
	if !ok {
		return p.expected("a decimal")
	}
	p.at += len(word)
	*to = Decimal(d)
	return true
}

// The strings of an event stream repeat, so short ones are shared through a direct-mapped cache.
const (
	internSlots = 8192
	maxInterned = 32
)

// plainInString marks the bytes that need no second look between quotes.
var plainInString = func() (plain [256]bool) {
	for c := 1; c < utf8.RuneSelf; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

func (p *Parser) readString(to *Value) bool {
	if !p.take('"') {
		return p.expected("a string in double quotes")
	}
	rest, end := p.text[p.at:], 0
	var hash uint
	for ; end < len(rest) && plainInString[rest[end]]; end++ {
		hash = internHash(hash, rest[end])
	}
	if end == len(rest) || rest[end] != '"' {
		return p.readUnusualString(to)
	}
	p.at += end + 1
	*to = String(p.keepHashed(rest[:end], hash))
	return true
}

// readUnusualString reads on from an opening quote, through escapes and characters outside ASCII.
func (p *Parser) readUnusualString(to *Value) bool {
	rest, end, escaped := p.text[p.at:], 0, false
	for ; end < len(rest) && rest[end] != '"'; end++ {
		if rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	if end >= len(rest) {
		return p.fail("the string at column %d has no closing quote", p.column()-1)
	}
	if !p.checkString(rest[:end]) {
		return false
	}
	p.at += end + 1
	if escaped {
		*to = String(unescape(rest[:end]))
	} else {
		*to = String(p.keep(rest[:end]))
	}
	return true
}

func (p *Parser) checkString(s string) bool {
	switch {
	case !utf8.ValidString(s):
		return p.fail("a string must be valid UTF-8")
	case strings.IndexByte(s, 0) >= 0:
		return p.fail("a string cannot contain NUL")
	}
	return true
}

// unescapes is the inverse of escapes.
var unescapes = func() (inverse [256]byte) {
	for c, letter := range escapes {
		if letter != 0 {
			inverse[letter] = byte(c)
		}
	}
	return inverse
}()

// unescape returns a new string. A backslash that starts no escape stands for itself.
func unescape(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && unescapes[s[i+1]] != 0 {
			i++
			c = unescapes[s[i]]
		}
		out.WriteByte(c)
	}
	return out.String()
}

// keep returns a part of the text as a string that does not depend on the text.
func (p *Parser) keep(s string) string {
	var hash uint
	for i := range min(len(s), maxInterned) {
		hash = internHash(hash, s[i])
	}
	return p.keepHashed(s, hash)
}

func internHash(hash uint, next byte) uint { return hash*131 + uint(next) }

func (p *Parser) keepHashed(s string, hash uint) string {
	if p.cache == nil || len(s) > maxInterned {
		return strings.Clone(s)
	}
	// A string has two places, so that few of those in use keep pushing each other out.
	mixed := uint64(hash) * 0x9e3779b97f4a7c15
	first, second := &p.cache.interned[mixed>>40%internSlots], &p.cache.interned[mixed>>20%internSlots]
	switch {
	case *first == s:
	case *second == s:
		return *second
	case *first != "" && (*second == "" || p.cache.evictSecond):
		first = second
		fallthrough
	default:
		*first, p.cache.evictSecond = strings.Clone(s), !p.cache.evictSecond
	}
	return *first
}
