package timepattern

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // so that zones work on a machine that has no database of them
)

const hour = 3600

// abbreviations gives the hours east of Greenwich of the short zone names that are read in any zone.
var abbreviations = map[string]int{
	"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
	"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
}

// Zone finds a zone by a name such as "Asia/Tokyo", "PST" or "GMT+05:30".
func Zone(name string) (*time.Location, error) {
	if name != "" && name != "Local" { // which mean something to Go alone
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	s := scanner{rest: name}
	if offset, ok := s.fixedZone(); ok && s.rest == "" {
		return time.FixedZone(name, offset), nil
	}
	return nil, fmt.Errorf("unknown time zone %.100q: use a name such as Europe/London, or an offset such as GMT+01:00", name)
}

func (p part) appendZone(buf []byte, t time.Time) []byte {
	short, offset := t.Zone()
	switch {
	case p.letter == 'V' && p.count > 1:
		return append(buf, t.Location().String()...)
	case offset == 0 && (p.letter == 'X' || p.letter == 'Z' && p.count == 5):
		return append(buf, 'Z')
	case p.letter == 'Z' && p.count != 4:
		return appendOffset(buf, offset, 2, p.count == 5, true)
	case p.letter == 'X' || p.letter == 'x':
		return appendOffset(buf, offset, 2, p.count == 3 || p.count == 5, p.count > 1)
	case p.letter != 'O' && p.count < 4 && short != "" && isLetter(short[0]):
		return append(buf, short...)
	case offset == 0:
		return append(buf, "GMT"...)
	case p.count < 4:
		return appendOffset(append(buf, "GMT"...), offset, 1, true, false)
	}
	return appendOffset(append(buf, "GMT"...), offset, 2, true, true)
}

func appendOffset(buf []byte, offset, hourWidth int, colon, zeroMinutes bool) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	buf = appendPadded(append(buf, sign), offset/hour, hourWidth)
	minutes := offset / 60 % 60
	if minutes == 0 && !zeroMinutes {
		return buf
	}
	if colon {
		buf = append(buf, ':')
	}
	return appendPadded(buf, minutes, 2)
}

// zone reads any form that appendZone writes. local is the zone of the call, whose own abbreviations come first.
func (s *scanner) zone(local *time.Location, year int) (*time.Location, bool) {
	word := s.peek(isLetter)
	if strings.HasPrefix(s.rest[len(word):], "/") {
		name := s.peek(func(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("/_-+", c) >= 0 })
		s.rest = s.rest[len(name):]
		zone, err := Zone(name)
		return zone, err == nil
	}
	for _, month := range []time.Month{time.January, time.July} {
		if short, offset := time.Date(year, month, 1, 0, 0, 0, 0, local).Zone(); short == word && offset != 0 {
			s.rest = s.rest[len(word):]
			return time.FixedZone(word, offset), true
		}
	}
	offset, ok := s.fixedZone()
	return time.FixedZone("", offset), ok
}

// fixedZone reads an abbreviation, an offset, or GMT and an offset.
func (s *scanner) fixedZone() (offset int, ok bool) {
	word := s.peek(isLetter)
	if word == "" {
		return s.offset()
	}
	hours, ok := abbreviations[strings.ToUpper(word)]
	s.rest = s.rest[len(word):]
	if ahead := *s; ok && hours == 0 {
		if offset, found := ahead.offset(); found {
			*s = ahead
			return offset, true
		}
	}
	return hours * hour, ok
}

// offset reads a sign, and then h, hh, hmm, hhmm, h:mm or hh:mm.
func (s *scanner) offset() (seconds int, ok bool) {
	sign := 1
	if s.take("-") {
		sign = -1
	} else if !s.take("+") {
		return 0, false
	}
	hours, digits := s.number(4)
	minutes := 0
	if digits > 2 {
		hours, minutes = hours/100, hours%100
	} else if len(s.rest) > 1 && isDigit(s.rest[1]) && s.take(":") {
		minutes, _ = s.number(2)
	}
	return sign * (hours*hour + minutes*60), digits > 0 && hours < 24 && minutes < 60
}
