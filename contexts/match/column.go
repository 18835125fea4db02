package match

import (
	"cmp"
	"math"
	"strings"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

const signBit = 1 << 63

// ordinal maps a number to a word that sorts and compares as the number does. NaN has none.
func ordinal(v value.Value, kind types.Kind) (word uint64, ok bool) {
	switch kind {
	case types.KindFloat:
		return floatOrdinal(v)
	case types.KindDecimal:
		d := decimal.Decimal(v.Int())
		return d.OrderKey(), !d.IsNaN()
	}
	return uint64(v.Int()) ^ signBit, true
}

// floatOrdinal turns sign and magnitude into two's complement, in which the two zeros are one.
func floatOrdinal(v value.Value) (word uint64, ok bool) {
	sign := v.Int() >> 63
	return uint64(v.Int()&math.MaxInt64^sign-sign) ^ signBit, !math.IsNaN(v.Float())
}

// column is a field that a shape tests.
type column struct {
	field int
	kind  types.Kind
}

// keyOf returns the form of a value that is hashed and stored. NaN has none.
func (c column) keyOf(v value.Value) (key value.Value, ok bool) {
	if c.kind == types.KindString {
		return v, true
	}
	word, ok := ordinal(v, c.kind)
	return value.Int(int64(word)), ok
}

func (c column) read(event *value.Record) (key value.Value, ok bool) {
	return c.keyOf(*event.Field(c.field))
}

func (c column) sameKey(a, b value.Value) bool {
	return a == b || c.kind == types.KindString && a.Str() == b.Str()
}

// point is a position on an axis. A number is its ordinal, with no text. A string is its text with the word
// 1, which leaves 0 and 2 for the positions just before and after it.
type point struct {
	text string
	word uint64
}

func (p point) compare(q point) int {
	if p.text != q.text {
		return strings.Compare(p.text, q.text)
	}
	return cmp.Compare(p.word, q.word)
}

// interval includes both its ends.
type interval struct{ low, high point }

// axis is a field that a shape tests against a range, or one direction of a location field.
type axis struct {
	column
	coordinate int // of a location: 0 for x, 1 for y
	low, high  bool
}

// extent returns the interval that a value covers, which is one point except for a location.
func (a *axis) extent(v value.Value) (covered interval, ok bool) {
	switch a.kind {
	case types.KindString:
		p := point{v.Str(), 1}
		return interval{p, p}, true
	case types.KindLocation:
		from, fromOK := floatOrdinal(*v.Record().Field(a.coordinate))
		to, toOK := floatOrdinal(*v.Record().Field(a.coordinate + 2))
		return interval{point{word: min(from, to)}, point{word: max(from, to)}}, fromOK && toOK
	}
	word, ok := ordinal(v, a.kind)
	return interval{point{word: word}, point{word: word}}, ok
}

// meets reports whether a template's interval has a point in common with an event's.
func (a *axis) meets(template, event *interval) bool {
	endless := !a.high && a.kind == types.KindString // no string is the greatest
	return template.low.compare(event.high) <= 0 && (endless || template.high.compare(event.low) >= 0)
}

// bounds says where a statement's operands for an axis are, and which ends it leaves out.
type bounds struct {
	lowAt, highAt     int
	lowOpen, highOpen bool
}

// admitted returns the interval that a template's operands admit.
func (a *axis) admitted(b bounds, operands []value.Value) (in interval, ok bool) {
	if in, ok = a.extent(operands[b.lowAt]); !ok {
		return in, false
	}
	switch {
	case !a.low:
		in.low = point{}
	case !a.high:
		in.high = point{word: math.MaxUint64}
	case b.highAt != b.lowAt:
		other, ok := a.extent(operands[b.highAt])
		if !ok {
			return in, false
		}
		if other.low.compare(in.low) < 0 {
			in.low = other.low
		} else {
			in.high = other.high
		}
	}
	if b.lowOpen && in.low.word == math.MaxUint64 || b.highOpen && in.high.word == 0 {
		return interval{low: point{word: math.MaxUint64}}, true // beyond the integers: empty
	}
	if b.lowOpen {
		in.low.word++
	}
	if b.highOpen {
		in.high.word--
	}
	return in, true
}
