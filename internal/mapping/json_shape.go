package mapping

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// A shape is the text of an object that has been read in full, with holes where its values were:
//
//	{"_type":"Tick","symbol":▒,"price":▒}
//
// The lines of a file mostly have one of a few shapes, and such a line needs only a comparison and a conversion for
// each hole. Whatever is out of the ordinary, an error included, is left to the full reader.
type shape struct {
	holes  []hole
	end    string
	record Record // its event is the shape's own, and is reused
}

type hole struct {
	after  string // the text since the last hole
	role   int
	typ    *types.Type // nil for a value that is not used
	isTime bool
}

// member says where one value lies in an object: from the end of its key to its own end.
type member struct{ role, from, to int }

const (
	maxShapes    = 8
	maxShapeSize = 16 << 10
)

func (d *Decoder) learnShape(text []byte) {
	if len(text) > maxShapeSize || bytes.ContainsAny(text, "\r\n") {
		return
	}
	start := func(m member) int { return m.to - len(bytes.TrimLeft(text[m.from:m.to], ": \t")) }
	for _, m := range d.members {
		if n, _ := scanScalar(text[start(m):]); n == 0 {
			return
		}
	}
	r := d.record.Event.Record()
	s, l, at := &shape{record: d.record}, d.layout(r.Type()), 0
	for _, m := range d.members {
		h := hole{after: string(text[at:start(m)]), role: m.role}
		switch {
		case m.role == typeRole:
			continue
		case m.role == channelRole:
			h.typ = types.String
		case m.role == timeRole:
			h.typ, h.isTime = types.Float, true
		case m.role >= 0:
			if h.typ, h.isTime = l.typ.Fields[m.role].Type, m.role == l.time; h.typ == types.Any {
				return
			}
		}
		if m.role == channelRole && !d.record.HasChannel {
			continue
		}
		s.holes, at = append(s.holes, h), m.to
	}
	s.end, s.record.Event = string(text[at:]), correlator.EventOf(r.ShallowCopy())
	d.shapes = slices.Insert(d.shapes[:min(len(d.shapes), maxShapes-1)], 0, s)
}

// DecodeFamiliar is a short cut to DecodeJSON. If text starts with an object on one line that is laid out like a
// recent one, it returns its record and its length. Otherwise it returns nil.
func (d *Decoder) DecodeFamiliar(text []byte) (*Record, int) {
	d.refresh()
	text = text[:min(len(text), MaxSize)]
	for i, s := range d.shapes {
		if n := d.fill(s, text); n > 0 {
			if i > 0 {
				d.shapes[i-1], d.shapes[i] = s, d.shapes[i-1]
			}
			return &s.record, n
		}
	}
	return nil, 0
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// fill reads an object of this shape, and returns its length or 0.
func (d *Decoder) fill(s *shape, text []byte) int {
	r, rest := s.record.Event.Record(), text
	for i := range s.holes {
		h := &s.holes[i]
		if !hasPrefix(rest, h.after) {
			return 0
		}
		rest = rest[len(h.after):]
		v, n := d.fillHole(h, rest)
		switch {
		case n == 0:
			return 0
		case h.role >= 0:
			*r.Field(h.role) = v
		case h.role == channelRole:
			if s.record.Channel = v.Str(); rest[0] != '"' {
				return 0
			}
		case h.role == timeRole:
			s.record.Time = v.Float()
		}
		rest = rest[n:]
	}
	if !hasPrefix(rest, s.end) {
		return 0
	}
	return len(text) - len(rest) + len(s.end)
}

// fillHole converts the value that text starts with, and returns its length or 0.
func (d *Decoder) fillHole(h *hole, text []byte) (v value.Value, n int) {
	if h.typ == types.Float || h.typ == types.Integer {
		if number := scanShort(text); number.isJSON(text) {
			if v, ok := number.as(h.typ); ok {
				return v, number.length
			}
		}
	}
	n, quoted := scanScalar(text)
	var err error
	switch {
	case n == 0 || h.typ == nil:
	case !quoted:
		v, err = d.fromLiteral(h.typ, text[:n])
	case h.typ == types.String:
		v = value.String(d.parser.Keep(text[1 : n-1]))
	default:
		v, err = d.fromString(h.typ, text[1:n-1], h.isTime)
	}
	if err != nil {
		return v, 0
	}
	return v, n
}

// plainInString marks the bytes that stand for themselves in a JSON string, and need no check.
var plainInString = func() (plain [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// scanScalar measures the number, word or string without escapes that text starts with, or returns 0.
func scanScalar(text []byte) (n int, quoted bool) {
	if len(text) == 0 || text[0] != '"' {
		return scanLiteral(text), false
	}
	for n = 1; n < len(text); {
		if plainInString[text[n]] {
			n++
			continue
		}
		if text[n] == '"' {
			return n + 1, true
		}
		_, size := utf8.DecodeRune(text[n:])
		if size == 1 {
			break
		}
		n += size
	}
	return 0, true
}

// scanLiteral leaves a number's exponent unread, so that the text after it fails to match.
func scanLiteral(text []byte) int {
	if number := scanShort(text); number.isJSON(text) {
		return number.length
	}
	for _, word := range [...]string{"true", "false", "null"} {
		if hasPrefix(text, word) {
			return len(word)
		}
	}
	return 0
}
