package timer

import (
	"strconv"
	"strings"

	"github.com/weir-epl/weir/vm/value"
)

// The fields of a Schedule, in the order of the arguments of at(...).
const (
	Minutes = iota
	Hours
	DayOfMonth
	Month
	DayOfWeek // 0 is Sunday
	Seconds
)

// Schedule is a set of wall-clock times: those in which every field has one of the values added to it.
// A schedule given no seconds has second 0. With any other field empty, it holds no time at all.
type Schedule struct {
	sets [Seconds + 1]uint64 // bit n stands for the value n
}

func describe(field int) (name string, low, high int64) {
	switch field {
	case Minutes:
		return "minutes", 0, 59
	case Hours:
		return "hours", 0, 23
	case DayOfMonth:
		return "day of month", 1, 31
	case Month:
		return "month", 1, 12
	case DayOfWeek:
		return "day of week", 0, 6
	}
	return "seconds", 0, 59
}

// bitsBetween has the bits from low to high set, both included.
func bitsBetween(low, high int64) uint64 { return 2<<high - 1<<low }

// AddAll adds every value of a field.
func (s *Schedule) AddAll(field int) {
	_, low, high := describe(field)
	s.sets[field] |= bitsBetween(low, high)
}

// AddRange adds the values from one to another, both included. It wraps around if from is the greater.
func (s *Schedule) AddRange(field int, from, to int64) error {
	name, low, high := describe(field)
	for _, n := range [...]int64{from, to} {
		if n < low || n > high {
			return value.Throw(value.IllegalArgumentException,
				"the %s of at() must be from %d to %d, not %d", name, low, high, n)
		}
	}
	if from <= to {
		s.sets[field] |= bitsBetween(from, to)
	} else {
		s.sets[field] |= bitsBetween(from, high) | bitsBetween(low, to)
	}
	return nil
}

// AddStep adds the values that are divisible by step.
func (s *Schedule) AddStep(field int, step int64) error {
	name, low, high := describe(field)
	if step < 1 {
		return value.Throw(value.IllegalArgumentException,
			"a step in the %s of at() must be 1 or more, not %d", name, step)
	}
	for n := low; n <= high; n++ {
		if n%step == 0 {
			s.sets[field] |= 1 << n
		}
	}
	return nil
}

// AddText adds the values written as "*", "5", "*/5", "8:16" or a list such as "[1, */6]", whose brackets
// are optional. After an error the schedule is unchanged.
func (s *Schedule) AddText(field int, text string) error {
	list := strings.TrimSpace(text)
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	extended := *s
	for item := range strings.SplitSeq(list, ",") {
		if err := extended.addItem(field, strings.TrimSpace(item)); err != nil {
			return err
		}
	}
	*s = extended
	return nil
}

func (s *Schedule) addItem(field int, item string) error {
	if item == "*" {
		s.AddAll(field)
		return nil
	}
	if star, divisor, _ := strings.Cut(item, "/"); strings.TrimSpace(star) == "*" {
		if step, ok := parseNumber(divisor); ok {
			return s.AddStep(field, step)
		}
	}
	first, last, isRange := strings.Cut(item, ":")
	if !isRange {
		last = first
	}
	from, fromOK := parseNumber(first)
	to, toOK := parseNumber(last)
	if fromOK && toOK {
		return s.AddRange(field, from, to)
	}
	name, low, high := describe(field)
	return value.Throw(value.IllegalArgumentException,
		"cannot read %.40q as the %s of at(): write *, a number from %d to %d, a range a:b, a step */n or a list of these",
		item, name, low, high)
}

func parseNumber(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n, err == nil
}
