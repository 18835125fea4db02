package timepattern

import (
	"strings"
	"time"
)

const (
	maxDigits = 9
	// firstShortYear starts the century that two digits stand for. It is fixed, so that results never change.
	firstShortYear = 1969
)

// Parse reads a time, and returns it in seconds since the Unix epoch. Fields that the pattern lacks are those of
// midnight on 1 January 1970. A zone in the text overrides the given one. Text after the last field is ignored.
func (p *Pattern) Parse(text string, zone *time.Location) (seconds float64, ok bool) {
	s := scanner{rest: text}
	f := fields{year: 1970, month: 1, day: 1, zone: zone}
	for i, part := range p.parts {
		switch {
		case part.letter == 0:
			ok = s.literal(part.text)
		case part.numeric():
			abuts := i+1 < len(p.parts) && p.parts[i+1].numeric()
			ok = f.readNumber(&s, part, abuts)
		default:
			ok = f.readName(&s, part)
		}
		if !ok {
			return 0, false
		}
	}
	return f.seconds()
}

// fields collects what the text says. Those that count from 1 are zero until they are read.
type fields struct {
	year, month, day             int
	yearDay, week, weekday       int
	hour, minute, second, millis int
	hasDay, halfDay, pm, bc      bool
	zone                         *time.Location
}

func (f *fields) readNumber(s *scanner, p part, abuts bool) bool {
	s.skipSpace()
	width := maxDigits
	if abuts {
		width = min(p.count, maxDigits)
	}
	negative := p.letter == 'u' && s.take("-")
	n, digits := s.number(width)
	set := func(field *int, low, high int) bool {
		*field = n
		return digits > 0 && n >= low && n <= high
	}
	switch p.letter {
	case 'y', 'Y', 'u':
		if negative {
			n = -n
		} else if p.letter != 'u' && p.count <= 2 && digits == 2 {
			n = firstShortYear + (n+100-firstShortYear%100)%100
		}
		return set(&f.year, -9_999_999, 9_999_999)
	case 'M', 'L':
		return set(&f.month, 1, 12)
	case 'd':
		f.hasDay = true
		return set(&f.day, 1, 31)
	case 'D':
		return set(&f.yearDay, 1, 366)
	case 'w':
		return set(&f.week, 1, 53)
	case 'e', 'c':
		return set(&f.weekday, 1, 7)
	case 'H':
		return set(&f.hour, 0, 24)
	case 'k':
		ok := set(&f.hour, 1, 24)
		f.hour %= 24
		return ok
	case 'h', 'K':
		f.halfDay = true
		return set(&f.hour, 0, 12)
	case 'm':
		return set(&f.minute, 0, 59)
	case 's':
		return set(&f.second, 0, 60)
	case 'S':
		n *= 1000
		for range digits {
			n /= 10
		}
		return set(&f.millis, 0, 999)
	case 'A':
		return set(&f.millis, 0, 24*hour*1000-1)
	}
	return digits > 0 // a quarter or a week of the month, which settles nothing
}

func (f *fields) readName(s *scanner, p part) (ok bool) {
	s.skipSpace()
	var n int
	switch p.letter {
	case 'G':
		n = max(s.name(longEras), s.name(shortEras))
		f.bc = n == 1
	case 'Q', 'q':
		n = s.name(p.choose(shortQuarters, longQuarters))
	case 'M', 'L':
		n = s.name(monthNames)
		f.month = n
	case 'E', 'e', 'c':
		n = s.name(dayNames)
		f.weekday = n
	case 'a':
		n = s.name(halfNames)
		f.pm = n == 2
	default:
		f.zone, ok = s.zone(f.zone, f.year)
		return ok
	}
	return n > 0
}

func (f *fields) seconds() (float64, bool) {
	if f.bc {
		f.year = 1 - f.year
	}
	if f.halfDay {
		f.hour %= 12
		if f.pm {
			f.hour += 12
		}
	}
	dateOf := func() time.Time { return time.Date(f.year, time.Month(f.month), f.day, 0, 0, 0, 0, time.UTC) }
	switch {
	case f.hasDay:
		if dateOf().Day() != f.day {
			return 0, false
		}
	case f.yearDay > 0:
		if f.month, f.day = 1, f.yearDay; dateOf().Year() != f.year {
			return 0, false
		}
	case f.week > 0:
		f.month = 1
		f.day = (f.week-1)*7 + max(f.weekday, 1) - int(dateOf().Weekday())
	}
	t := time.Date(f.year, time.Month(f.month), f.day, f.hour, f.minute, f.second+f.millis/1000, 0, f.zone)
	return float64(t.Unix()*1000+int64(f.millis%1000)) / 1000, true
}

type scanner struct{ rest string }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// peek returns the leading bytes that are accepted.
func (s *scanner) peek(accept func(byte) bool) string {
	end := 0
	for end < len(s.rest) && accept(s.rest[end]) {
		end++
	}
	return s.rest[:end]
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeft(s.rest, " \t") }

// take passes text, in either case, if it is next.
func (s *scanner) take(text string) bool {
	found := len(s.rest) >= len(text) && strings.EqualFold(s.rest[:len(text)], text)
	if found {
		s.rest = s.rest[len(text):]
	}
	return found
}

// literal matches text, with any amount of space around its words.
func (s *scanner) literal(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if s.skipSpace(); !s.take(word) {
			return false
		}
	}
	return true
}

func (s *scanner) number(width int) (n, digits int) {
	for digits < min(width, len(s.rest)) && isDigit(s.rest[digits]) {
		n = n*10 + int(s.rest[digits]-'0')
		digits++
	}
	s.rest = s.rest[digits:]
	return n, digits
}

// name reads a name or its first three letters, and returns its place counting from 1, or 0.
func (s *scanner) name(names []string) int {
	for i, name := range names {
		if s.take(name) || s.take(name[:min(3, len(name))]) {
			return i + 1
		}
	}
	return 0
}
