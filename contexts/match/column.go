package match

import (
	"cmp"
	"math"
	"strings"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

const signBit = 1 << 63

// ordinal maps a number to a word that sorts and compares as the number does. NaN has none.
func ordinal(v value.Value, kind types.Kind) (word uint64, ok bool) {
	switch kind {
	case types.KindFloat:
		return floatOrdinal(v), !math.IsNaN(v.Float())
	case types.KindDecimal:
		return v.Decimal().OrderKey(), !v.Decimal().IsNaN()
	}
	return uint64(v.Int()) ^ signBit, true
}

// floatOrdinal turns sign and magnitude into two's complement, in which the two zeros are one.
func floatOrdinal(v value.Value) uint64 {
	sign, magnitude := v.Int()>>63, v.Int()&math.MaxInt64
	return uint64((magnitude^sign)-sign) ^ signBit
}

// column is a field that a shape tests.
type column struct {
	field int
	kind  types.Kind
}

// isNaN is for operands. An event's NaN needs no check for equality, as no entry has its key.
func (c column) isNaN(v value.Value) bool {
	return c.kind == types.KindFloat && math.IsNaN(v.Float()) || c.kind == types.KindDecimal && v.Decimal().IsNaN()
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
		from, fromOK := ordinal(*v.Record().Field(a.coordinate), types.KindFloat)
		to, toOK := ordinal(*v.Record().Field(a.coordinate + 2), types.KindFloat)
		return interval{point{word: min(from, to)}, point{word: max(from, to)}}, fromOK && toOK
	}
	word, ok := ordinal(v, a.kind)
	return interval{point{word: word}, point{word: word}}, ok
}

// meets reports whether a template's interval has a point in common with an event's.
func (a *axis) meets(template, event *interval) bool {
	if a.kind != types.KindString {
		return template.low.word <= event.high.word && template.high.word >= event.low.word
	}
	// No string is the greatest, so none can stand for a missing upper bound.
	return template.low.compare(event.high) <= 0 && (!a.high || template.high.compare(event.low) >= 0)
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
