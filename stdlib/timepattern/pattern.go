// Package timepattern formats and parses times with the pattern letters of ICU's SimpleDateFormat, in English.
// Weeks start on Sunday, week 1 holds 1 January, and the Gregorian calendar applies to every year.
package timepattern

import (
	"errors"
	"fmt"
	"strings"
)

// Pattern is a compiled pattern. It is immutable.
type Pattern struct{ parts []part }

// part is a run of one letter, or literal text when letter is zero.
type part struct {
	letter byte
	count  int
	text   string
}

const (
	numberLetters = "yYudDwWFHkhKmsSA"
	eitherLetters = "MLecQq" // a number up to two letters, and a name from three
	nameLetters   = "GEazZvVOxX"
)

func (p part) numeric() bool {
	return strings.IndexByte(numberLetters, p.letter) >= 0 || p.count <= 2 && strings.IndexByte(eitherLetters, p.letter) >= 0
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// Compile reads a pattern.
func Compile(pattern string) (*Pattern, error) {
	p := &Pattern{}
	var literal []byte
	endLiteral := func() {
		if len(literal) > 0 {
			p.parts, literal = append(p.parts, part{text: string(literal)}), literal[:0]
		}
	}
	quoted := false
	for rest := pattern; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			literal, size = append(literal, c), 2
		case c == '\'':
			quoted = !quoted
		case quoted || !isLetter(c):
			literal = append(literal, c)
		case strings.IndexByte(numberLetters+eitherLetters+nameLetters, c) < 0:
			return nil, fmt.Errorf("the letter %c has no meaning in a time pattern: put literal text in single quotes", c)
		default:
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			endLiteral()
			p.parts = append(p.parts, part{letter: c, count: size})
		}
		rest = rest[size:]
	}
	if quoted {
		return nil, errors.New("a quote in the time pattern is not closed: write '' for a quote itself")
	}
	endLiteral()
	return p, nil
}

var (
	monthNames = strings.Fields("January February March April May June July August September October November December")
	dayNames   = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
	halfNames  = []string{"AM", "PM"}

	shortEras     = []string{"BC", "AD"}
	longEras      = []string{"Before Christ", "Anno Domini"}
	shortQuarters = []string{"Q1", "Q2", "Q3", "Q4"}
	longQuarters  = []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}
)
