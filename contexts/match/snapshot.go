package match

import (
	"encoding/binary"
	"math"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// Event returns the type whose fields the group tests.
func (g *Group) Event() *types.Type { return g.shape.index.event }

// Fields appends the field that each of the group's operands is for.
func (g *Group) Fields(fields []int) []int {
	first := len(fields)
	set := func(at, field int) {
		for len(fields) <= first+at {
			fields = append(fields, 0)
		}
		fields[first+at] = field
	}
	for i, at := range g.keysAt {
		set(at, g.shape.keys[i].field)
	}
	for i, b := range g.bounds {
		set(b.lowAt, g.shape.axes[i].field)
		set(b.highAt, g.shape.axes[i].field)
	}
	return fields
}

// Code saves an active entry of the group, or activates one from a snapshot. It is saved as operands that a program
// could have written, since keys and intervals may change their form.
func (g *Group) Code(c *value.Codec, e *Entry) {
	var fewFields [8]int
	var few [len(fewFields)]value.Value
	fields := g.Fields(fewFields[:0])
	operands := append(few[:0], make([]value.Value, len(fields))...)
	if !c.Restoring() {
		g.operands(e, operands)
	}
	for i, field := range fields {
		t := g.Event().Fields[field].Type
		if t.Kind != types.KindLocation {
			operands[i] = c.Value(t, operands[i])
			continue
		}
		if c.Restoring() {
			operands[i] = value.Default(t, 0)
		}
		corners := operands[i].Record().Fields()
		for j := range corners {
			corners[j] = c.Value(types.Float, corners[j])
		}
	}
	if c.Restoring() {
		c.Require(g.Add(e, operands) == nil, "a template's operand")
	}
}

// operands undoes Add.
func (g *Group) operands(e *Entry, into []value.Value) {
	s := g.shape
	switch s.layout {
	case oneList:
		return
	case listPerKey:
		if text, ok := s.index.hasher.join(e.key, e.hash, s.key.kind); ok {
			into[0] = value.String(text)
		} else {
			into[0] = undigest(e.key, s.key.kind)
		}
		return
	}
	n := e.node()
	for i, at := range g.keysAt {
		key := n.key
		if i > 0 {
			key = n.more.keys[i-1]
		}
		into[at] = undigest(key, s.keys[i].kind)
	}
	for i, b := range g.bounds {
		in := interval{point{word: n.low}, point{word: n.high}}
		if i >= s.inline {
			in = n.more.spans[i-s.inline].own
		}
		s.axes[i].ends(b, in, into)
	}
}

// ends undoes admitted.
func (a *axis) ends(b bounds, in interval, into []value.Value) {
	switch empty := in == (interval{low: point{word: math.MaxUint64}}); {
	case empty && b.lowOpen:
		in.high = in.low
	case empty:
		in.low = in.high
	default:
		if b.lowOpen {
			in.low.word--
		}
		if b.highOpen {
			in.high.word++
		}
	}
	if a.kind == types.KindLocation {
		if into[b.lowAt].Record() == nil {
			into[b.lowAt] = value.Default(types.Location, 0)
		}
		corners := into[b.lowAt].Record().Fields()
		corners[a.coordinate], corners[a.coordinate+2] = in.low.value(types.KindFloat), in.high.value(types.KindFloat)
		return
	}
	if a.low {
		into[b.lowAt] = in.low.value(a.kind)
	}
	if a.high {
		into[b.highAt] = in.high.value(a.kind)
	}
}

// value undoes ordinal.
func (p point) value(kind types.Kind) value.Value {
	signed := int64(p.word ^ signBit)
	switch {
	case kind == types.KindString:
		return value.String(p.text)
	case kind == types.KindDecimal:
		return value.Decimal(decimal.FromOrderKey(p.word))
	case kind == types.KindFloat && signed < 0:
		return value.Int(-signed | math.MinInt64)
	}
	return value.Int(signed)
}

// undigest returns a value that has this key.
func undigest(key value.Value, kind types.Kind) value.Value {
	word := uint64(key.Int())
	switch {
	case kind == types.KindFloat || kind == types.KindDecimal:
		return point{word: word}.value(kind)
	case kind == types.KindString && word&signBit != 0:
		packed := binary.LittleEndian.AppendUint64(nil, word&^signBit)
		return value.String(string(packed[:packed[7]]))
	}
	return key
}
