package timepattern

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// maxSeconds keeps years within seven digits.
const maxSeconds = 1e14

// Format writes a time, given in seconds since the Unix epoch, as it is in a zone.
func (p *Pattern) Format(seconds float64, zone *time.Location) (string, error) {
	if !(math.Abs(seconds) <= maxSeconds) {
		return "", fmt.Errorf("cannot format the time %v: it must be within %g seconds of 1970", seconds, maxSeconds)
	}
	// Rounding to a microsecond keeps 1.001, which is a little less in binary, from losing its millisecond.
	whole, fraction := math.Modf(seconds)
	t := time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3).In(zone)
	buf := make([]byte, 0, 64)
	for _, part := range p.parts {
		switch {
		case part.letter == 0:
			buf = append(buf, part.text...)
		case part.letter == 'S':
			buf = appendFraction(buf, t.Nanosecond()/1e6, part.count)
		case part.numeric():
			buf = appendPadded(buf, part.number(t), part.count)
		default:
			buf = part.appendName(buf, t)
		}
	}
	return string(buf), nil
}

func appendPadded(buf []byte, n, width int) []byte {
	if n < 0 {
		buf, n = append(buf, '-'), -n
	}
	var room [20]byte
	digits := strconv.AppendInt(room[:0], int64(n), 10)
	for range width - len(digits) {
		buf = append(buf, '0')
	}
	return append(buf, digits...)
}

func appendFraction(buf []byte, millis, width int) []byte {
	end := len(buf) + width
	buf = appendPadded(buf, millis, 3)
	for len(buf) < end {
		buf = append(buf, '0')
	}
	return buf[:end]
}

// saturdayOf returns the last day of t's week, whose year is the week's.
func saturdayOf(t time.Time) time.Time { return t.AddDate(0, 0, int(time.Saturday-t.Weekday())) }

func (p part) number(t time.Time) int {
	switch p.letter {
	case 'y', 'Y':
		if p.letter == 'Y' {
			t = saturdayOf(t)
		}
		year := max(t.Year(), 1-t.Year()) // of its era
		if p.count == 2 {
			return year % 100
		}
		return year
	case 'u':
		return t.Year()
	case 'Q', 'q':
		return (int(t.Month()) + 2) / 3
	case 'M', 'L':
		return int(t.Month())
	case 'd':
		return t.Day()
	case 'D':
		return t.YearDay()
	case 'w':
		return (saturdayOf(t).YearDay() + 6) / 7
	case 'W':
		return (t.Day() + 12 - int(t.Weekday())) / 7
	case 'F':
		return (t.Day() + 6) / 7
	case 'e', 'c':
		return int(t.Weekday()) + 1
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'K':
		return t.Hour() % 12
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	}
	return ((t.Hour()*60+t.Minute())*60+t.Second())*1000 + t.Nanosecond()/1e6
}

func (p part) appendName(buf []byte, t time.Time) []byte {
	switch p.letter {
	case 'G':
		return append(buf, p.choose(shortEras, longEras)[min(max(t.Year(), 0), 1)]...)
	case 'Q', 'q':
		return append(buf, p.choose(shortQuarters, longQuarters)[(t.Month()-1)/3]...)
	case 'M', 'L':
		return append(buf, p.shorten(monthNames[t.Month()-1])...)
	case 'E', 'e', 'c':
		return append(buf, p.shorten(dayNames[t.Weekday()])...)
	case 'a':
		return append(buf, halfNames[t.Hour()/12]...)
	}
	return p.appendZone(buf, t)
}

func (p part) choose(short, long []string) []string {
	if p.count == 4 {
		return long
	}
	return short
}

func (p part) shorten(name string) string {
	switch {
	case p.count < 4:
		return name[:3]
	case p.count == 5:
		return name[:1]
	}
	return name
}
