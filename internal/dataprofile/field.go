package dataprofile

import (
	"math"
	"slices"
	"strings"

	"github.com/axiomhq/hyperloglog"
	"github.com/cespare/xxhash/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// distinctError is three standard errors of a sketch with 2^14 registers.
const distinctError = 0.025

// field is the statistics of one field of a set.
type field struct {
	name     string
	declared *types.Type
	typ      *types.Type // without its optional
	index    int
	children []*field

	present, missing int64
	extremes         bool
	low, high        extreme
	lengths          *lengths
	distinct         *hyperloglog.Sketch
	picker           *picker
	sample           []float64

	// The values of a run that are not missing, their events, and the records of a nested event.
	values          []value.Value
	events, records []*value.Record
}

// extreme is a least or greatest value. Keys are in the order of the values, and that of a string is its start.
type extreme struct {
	key   uint64
	value value.Value
	event kept
}

type lengths struct {
	least, most int
	sum         int64
}

func (l *lengths) add(n int) {
	l.least, l.most, l.sum = min(l.least, n), max(l.most, n), l.sum+int64(n)
}

func (p *Profiler) newFields(s *set, of *types.Type, prefix string, depth int) (fields []*field) {
	o := &p.options
	for i, declared := range of.Fields {
		if p.fields.Add(1) > maxFields {
			s.fieldsLeftOut++
			continue
		}
		f := &field{name: prefix + declared.Name, declared: declared.Type, typ: declared.Type, index: i, picker: newPicker(0)}
		if f.typ.Kind == types.KindOptional {
			f.typ = f.typ.Elem
		}
		kind := f.typ.Kind
		f.extremes = f.typ.IsPrimitive() && o.has(FieldExtremes)
		if f.typ.IsPrimitive() && o.has(FieldDistinct) {
			f.distinct = hyperloglog.NewNoSparse()
		}
		if f.typ.IsNumber() && o.has(FieldQuantiles) {
			f.picker = newPicker(quantileSample)
		}
		if (kind == types.KindString || kind == types.KindSequence || kind == types.KindDictionary) && o.has(FieldLengths) {
			f.lengths = &lengths{least: math.MaxInt}
		}
		if (kind == types.KindEvent || kind == types.KindLocation) && depth < maxDepth {
			f.children = p.newFields(s, f.typ, f.name+".", depth+1)
		}
		fields = append(fields, f)
	}
	return fields
}

// add takes the field from each holder, which is part or all of the event at the same place.
func (f *field) add(holders, events []*value.Record) {
	values, events := f.gather(holders, events)
	if f.missing += int64(len(holders) - len(values)); len(values) == 0 {
		return
	}
	switch f.typ.Kind {
	case types.KindString:
		f.addStrings(values, events)
	case types.KindBoolean, types.KindInteger, types.KindFloat, types.KindDecimal:
		f.addNumbers(values, events)
	default:
		f.addObjects(values, events)
	}
	f.present += int64(len(values))
	clear(values) // or they would keep the events alive
	clear(f.events)
}

// gather returns the values that are not missing, with their events.
func (f *field) gather(holders, events []*value.Record) ([]value.Value, []*value.Record) {
	if cap(f.values) < len(holders) {
		f.values = make([]value.Value, len(holders))
	}
	values, index := f.values[:len(holders)], f.index
	for i, h := range holders {
		values[i] = *h.Field(index)
	}
	if f.declared == f.typ && !anyMissing(f.typ.Kind, values) {
		return values, events
	}
	f.events = f.events[:0]
	for i, v := range values {
		if values[i] = (value.Value{}); f.declared != f.typ {
			if v.Empty() {
				continue
			}
			v = v.Unwrap(f.typ)
		}
		if !anyMissing(f.typ.Kind, []value.Value{v}) {
			values[len(f.events)], f.events = v, append(f.events, events[i])
		}
	}
	return values[:len(f.events)], f.events
}

func anyMissing(kind types.Kind, values []value.Value) bool {
	switch kind {
	case types.KindString:
		return slices.ContainsFunc(values, func(v value.Value) bool { return v.Str() == "" })
	case types.KindFloat:
		return slices.ContainsFunc(values, func(v value.Value) bool { return math.IsNaN(v.Float()) })
	case types.KindDecimal:
		return slices.ContainsFunc(values, func(v value.Value) bool { return v.Decimal().IsNaN() })
	case types.KindAny:
		return slices.ContainsFunc(values, value.Value.Empty)
	default:
		return false
	}
}

const signBit = 1 << 63

// orderKey is the same for equal values, and in their order.
func orderKey(kind types.Kind, v value.Value) uint64 {
	if kind == types.KindFloat {
		bits := math.Float64bits(v.Float() + 0) // which turns -0 into 0
		return bits ^ (uint64(int64(bits)>>63) | signBit)
	}
	return uint64(v.Int()) ^ signBit
}

// scramble is the finishing step of SplitMix64.
func scramble(key uint64) uint64 {
	key = (key ^ key>>30) * 0xbf58476d1ce4e5b9
	key = (key ^ key>>27) * 0x94d049bb133111eb
	return key ^ key>>31
}

func (f *field) addNumbers(values []value.Value, events []*value.Record) {
	kind, distinct := f.typ.Kind, f.distinct
	low, high, lowAt, highAt := f.low.key, f.high.key, -1, -1
	if f.present == 0 {
		low, high, lowAt, highAt = math.MaxUint64, 0, 0, 0
	}
	for i, v := range values {
		key := orderKey(kind, v)
		if kind == types.KindDecimal {
			key = v.Decimal().OrderKey()
		}
		if key < low {
			low, lowAt = key, i
		}
		if key > high {
			high, highAt = key, i
		}
		if distinct != nil {
			distinct.InsertHash(scramble(key))
		}
	}
	f.low.key, f.high.key = low, high
	f.keepExtremes(values, events, lowAt, highAt)
	for end := f.present + int64(len(values)); f.picker.next < end; {
		x := asFloat(kind, values[f.picker.next-f.present])
		if place := f.picker.take(); place < len(f.sample) {
			f.sample[place] = x
		} else {
			f.sample = append(f.sample, x)
		}
	}
}

func asFloat(kind types.Kind, v value.Value) float64 {
	switch kind {
	case types.KindFloat:
		return v.Float()
	case types.KindDecimal:
		return v.Decimal().Float()
	default:
		return float64(v.Int())
	}
}

// startOf returns the first eight bytes of a string that is not empty, as a number.
func startOf(s string) uint64 {
	n := uint(min(len(s), 8))
	if n < 4 {
		return uint64(s[0])<<56 | uint64(s[n/2])<<(56-n/2*8) | uint64(s[n-1])<<(64-n*8)
	}
	return fourBytes(s)<<32 | fourBytes(s[n-4:])<<((64-n*8)&63)
}

func fourBytes(s string) uint64 {
	return uint64(uint32(s[3]) | uint32(s[2])<<8 | uint32(s[1])<<16 | uint32(s[0])<<24)
}

// head is the part of a string that is compared and kept. One more byte than is shown tells that it was cut.
func head(s string) string { return s[:min(len(s), maxText+1)] }

func (f *field) addStrings(values []value.Value, events []*value.Record) {
	low, high, lowAt, highAt := f.low.value.Str(), f.high.value.Str(), -1, -1
	if f.present == 0 {
		low, high, lowAt, highAt = head(values[0].Str()), head(values[0].Str()), 0, 0
	}
	lowKey, highKey, distinct := startOf(low), startOf(high), f.distinct
	least, most, sum := math.MaxInt, 0, 0
	for i, v := range values {
		s := v.Str()
		key := startOf(s)
		if key <= lowKey && head(s) < low {
			low, lowKey, lowAt = head(s), key, i
		}
		if key >= highKey && head(s) > high {
			high, highKey, highAt = head(s), key, i
		}
		least, most, sum = min(least, len(s)), max(most, len(s)), sum+len(s)
		switch {
		case distinct == nil:
		case len(s) < 8:
			distinct.InsertHash(scramble(key | uint64(len(s))))
		default:
			distinct.InsertHash(xxhash.Sum64String(s))
		}
	}
	if l := f.lengths; l != nil {
		l.least, l.most, l.sum = min(l.least, least), max(l.most, most), l.sum+int64(sum)
	}
	f.keepExtremes(values, events, lowAt, highAt)
}

// keepExtremes takes the values at two places, of which -1 means that the run has none better.
func (f *field) keepExtremes(values []value.Value, events []*value.Record, lowAt, highAt int) {
	keep := func(e *extreme, at int) {
		if at < 0 {
			return
		}
		if e.value = values[at]; f.typ == types.String && len(e.value.Str()) > maxText {
			e.value = value.String(strings.Clone(head(e.value.Str())))
		}
		if f.extremes {
			e.event.keep(events[at])
		}
	}
	keep(&f.low, lowAt)
	keep(&f.high, highAt)
}

func (f *field) addObjects(values []value.Value, events []*value.Record) {
	for _, v := range values {
		switch {
		case len(f.children) > 0:
			f.records = append(f.records, v.Record())
		case f.lengths == nil:
		case f.typ.Kind == types.KindSequence:
			f.lengths.add(v.Sequence().Len)
		default:
			f.lengths.add(v.Dictionary().Len())
		}
	}
	for _, child := range f.children {
		child.add(f.records, events)
	}
	clear(f.records)
	f.records = f.records[:0]
}

func (f *field) describe() Field {
	described := Field{Name: f.name, Type: f.declared.Name, Missing: f.missing}
	if f.present == 0 {
		return described
	}
	if f.extremes {
		describe := func(e *extreme) *Extreme {
			return &Extreme{clip(string(value.AppendText(nil, f.typ, e.value))), e.event.String()}
		}
		described.Min, described.Max = describe(&f.low), describe(&f.high)
	}
	if l := f.lengths; l != nil {
		described.Lengths = &Lengths{l.least, l.most, float64(l.sum) / float64(f.present)}
	}
	if f.distinct != nil {
		described.Distinct = &Distinct{min(f.distinct.Estimate(), uint64(f.present)), distinctError}
	}
	return described
}
