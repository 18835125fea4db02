package mapping

import (
	"bytes"
	"fmt"
	"strconv"
	"time"
	"unicode"
)

// date is a date as it was written.
type date struct {
	parts, widths [3]int // the day, month and year, in some order, and their digits; a month's name has none
	dotted        bool
	clock         [3]int
	nanoseconds   int
	offset        int // seconds east of Greenwich
	hasOffset     bool
}

// dateScanner reads the forms of ISO 8601, of spreadsheets and of e-mail. package time would need a layout for each.
type dateScanner struct{ rest []byte }

func scanDate(text []byte) (d date, ok bool) {
	s := dateScanner{text}
	if s.name(7, func(i int) string { return time.Weekday(i).String() }) >= 0 {
		s.take(",")
		s.spaces()
	}
	if !s.day(&d) {
		return d, false
	}
	if len(s.rest) == 0 {
		return d, true
	}
	if !s.take("T") {
		s.take(",")
		s.spaces()
	}
	return d, s.clock(&d) && s.zone(&d) && len(s.rest) == 0
}

// take consumes a word, in any case.
func (s *dateScanner) take(word string) bool {
	if len(s.rest) < len(word) || string(s.rest[:len(word)]) != word && !isOneOf(s.rest[:len(word)], word) {
		return false
	}
	s.rest = s.rest[len(word):]
	return true
}

func (s *dateScanner) spaces() bool {
	before := len(s.rest)
	s.rest = bytes.TrimLeftFunc(s.rest, unicode.IsSpace)
	return len(s.rest) < before
}

// number reads up to the most digits.
func (s *dateScanner) number(most int) (n, width int) {
	for ; width < min(most, len(s.rest)) && isDigit(s.rest[width]); width++ {
		n = n*10 + int(s.rest[width]-'0')
	}
	s.rest = s.rest[width:]
	return n, width
}

// name reads one of some English names, or its first three letters, and returns its number or -1.
func (s *dateScanner) name(count int, nameOf func(int) string) int {
	if len(s.rest) == 0 || s.rest[0] < 'A' {
		return -1
	}
	for i := range count {
		if name := nameOf(i); s.take(name) || name == "September" && s.take("Sept") || s.take(name[:3]) {
			return i
		}
	}
	return -1
}

func (s *dateScanner) day(d *date) bool {
	if countDigits(s.rest) == len("20260403") && len(s.rest) > 8 && s.rest[8] == 'T' {
		for i, most := range [...]int{4, 2, 2} {
			d.parts[i], d.widths[i] = s.number(most)
		}
		return true
	}
	var separators [2]byte
	names := 0
	for i := range d.parts {
		if month := s.name(12, func(i int) string { return time.Month(i + 1).String() }); month >= 0 {
			d.parts[i] = month + 1
			names++
		} else if d.parts[i], d.widths[i] = s.number(4); d.widths[i] == 0 || d.widths[i] == 3 {
			return false
		}
		if i == len(separators) {
			break
		}
		if len(s.rest) > 0 && bytes.IndexByte([]byte("-/.,"), s.rest[0]) >= 0 {
			separators[i], s.rest = s.rest[0], s.rest[1:]
		}
		s.spaces()
	}
	if d.dotted = separators[0] == '.'; names > 0 {
		return names == 1 && d.widths[2] > 0
	}
	return separators[0] == separators[1] && separators[0] != 0 && separators[0] != ','
}

func (s *dateScanner) clock(d *date) bool {
	compact, given := countDigits(s.rest) >= len("1030"), 0
	for ; given < len(d.clock) && (given == 0 || s.take(":") || compact && countDigits(s.rest) > 0); given++ {
		var width int
		if d.clock[given], width = s.number(2); width == 0 || given > 0 && width < 2 {
			return false
		}
	}
	if given == len(d.clock) && (s.take(".") || s.take(",")) {
		n, width := s.number(9)
		d.nanoseconds, s.rest = n*int(powersOfTen[9-width]), s.rest[countDigits(s.rest):]
	}
	s.spaces()
	afternoon := s.take("PM") || s.take("p.m.")
	if !afternoon && !s.take("AM") && !s.take("a.m.") {
		return given > 1
	}
	hour := d.clock[0]
	if d.clock[0] %= 12; afternoon {
		d.clock[0] += 12
	}
	return hour >= 1 && hour <= 12
}

func (s *dateScanner) zone(d *date) bool {
	s.spaces()
	d.hasOffset = s.take("Z") || s.take("UTC") || s.take("GMT")
	sign := 1
	if s.take("-") {
		sign = -1
	} else if !s.take("+") {
		return true
	}
	hours, width := s.number(2)
	s.take(":")
	minutes, minutesWidth := s.number(2)
	d.offset, d.hasOffset = sign*(hours*3600+minutes*60), true
	s.take(" UTC")
	return width > 0 && hours < 24 && minutes < 60 && minutesWidth != 1
}

// in reads the date in one order, as if it were in UTC.
func (d *date) in(order habit) (_ time.Time, valid bool) {
	year, month, day := 2, 1, 0
	switch order {
	case monthFirst:
		month, day = 0, 1
	case yearFirst:
		year, day = 0, 2
	}
	y := d.parts[year]
	if d.widths[year] == 2 { // as in package time and POSIX
		y = 1969 + (y+31)%100
	}
	t := time.Date(y, time.Month(d.parts[month]), d.parts[day], d.clock[0], d.clock[1], d.clock[2], 0, time.UTC)
	_, gotMonth, gotDay := t.Date()
	return t, d.widths[year] >= 2 && d.widths[month] <= 2 && (d.widths[day] == 1 || d.widths[day] == 2) &&
		int(gotMonth) == d.parts[month] && gotDay == d.parts[day] && d.clock[0] < 24 && d.clock[1] < 60 && d.clock[2] < 60
}

// wallTime returns what a date's clock shows, as if it were in UTC.
func (d *Decoder) wallTime(written *date, text []byte) (time.Time, error) {
	var orders habit
	switch given := d.options.DateOrder; {
	case written.widths[0] == 4:
		orders = yearFirst
	case written.widths[0] == 0:
		orders = monthFirst
	case written.widths[1] == 0 && given != YearFirst, given == DayFirst, given == "" && written.dotted:
		orders = dayFirst
	case given == MonthFirst:
		orders = monthFirst
	case given == YearFirst:
		orders = yearFirst
	default:
		orders = dateStyles
	}
	var valid habit
	var t time.Time
	differ := false
	for order := dayFirst; order <= yearFirst; order <<= 1 {
		if orders&order == 0 {
			continue
		}
		if reading, ok := written.in(order); ok {
			valid, differ, t = valid|order, differ || valid != 0 && !reading.Equal(t), reading
		}
	}
	switch {
	case valid == 0 && d.options.DateOrder != "" && written.widths[0] < 4:
		return t, fmt.Errorf("%.60q is not a date in the order %s, which --date-order asks for", text, d.options.DateOrder)
	case valid == 0:
		return t, fmt.Errorf("there is no such date or time as %.60q", text)
	case orders != dateStyles, !differ && valid&(valid-1) != 0:
		return t, nil
	}
	order, err := d.dateOrder(text, valid)
	t, _ = written.in(order)
	return t, err
}

// seconds returns a date's distance from 1970 as digits, which suit a decimal as well as a float.
func (d *Decoder) seconds(written *date, text []byte) ([]byte, error) {
	wall, err := d.wallTime(written, text)
	if err != nil {
		return nil, err
	}
	offset := written.offset
	if zone := d.options.TimeZone.location; zone != nil && !written.hasOffset {
		if offset, err = offsetAt(wall, zone, text); err != nil {
			return nil, err
		}
	}
	whole, fraction, digits := wall.Unix()-int64(offset), int64(written.nanoseconds), d.digits[:0]
	if whole < 0 && fraction > 0 {
		whole, fraction, digits = -whole-1, 1e9-fraction, append(digits, '-')
	}
	digits = strconv.AppendInt(digits, whole, 10)
	if point := len(digits); fraction > 0 {
		digits = bytes.TrimRight(strconv.AppendInt(digits, 1e9+fraction, 10), "0")
		digits[point] = '.'
	}
	d.digits = digits
	return digits, nil
}

// offsetAt finds a zone's offset at a time on its clocks, which may have shown it twice or never.
func offsetAt(wall time.Time, zone *time.Location, text []byte) (int, error) {
	offsetOf := func(t time.Time) int {
		_, offset := t.In(zone).Zone()
		return offset
	}
	holds := func(offset int) bool { return offsetOf(wall.Add(-time.Duration(offset)*time.Second)) == offset }
	before, after := offsetOf(wall.Add(-24*time.Hour)), offsetOf(wall.Add(24*time.Hour))
	switch early, late := holds(before), holds(after); {
	case early && late && before != after:
		return 0, fmt.Errorf("%.60q is ambiguous, as the clocks of %s showed it twice; "+
			"add its offset, or give a fixed one such as --time-zone GMT+01:00", text, zone)
	case early:
		return before, nil
	case late:
		return after, nil
	}
	return 0, fmt.Errorf("the clocks of %s skipped %.60q; check --time-zone", zone, text)
}
