package dataprofile

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// field is the statistics of one field of a set.
type field struct {
	name     string
	declared *types.Type
	typ      *types.Type // without its optional
	index    int

	present, missing  int64
	extremes, lengths bool // they are wanted
	low, high         extreme
	shortest, longest int
	lengthSum         int64
	distinct          *sketch
	picker            *picker
	sample            []float64 // with NaN for a missing value

	children        []*field
	records, events []*value.Record // of the run in hand, for the children
}

// extreme is a least or greatest value. Keys are in the order of the values.
type extreme struct {
	key   uint64
	value value.Value
	event kept
	lent  *value.Record // the event, until the end of its run
}

func (p *Profiler) newFields(s *set, of *types.Type, prefix string, depth int) (fields []*field) {
	o := &p.options
	for i, declared := range of.Fields {
		if p.fields.Add(1) > maxFields {
			s.fieldsLeftOut++
			continue
		}
		f := &field{name: prefix + declared.Name, declared: declared.Type, typ: declared.Type, index: i, picker: newPicker(0), shortest: math.MaxInt}
		if f.typ.Kind == types.KindOptional {
			f.typ = f.typ.Elem
		}
		kind := f.typ.Kind
		f.extremes = f.typ.IsPrimitive() && o.has(FieldExtremes)
		f.lengths = (kind == types.KindString || kind == types.KindSequence || kind == types.KindDictionary) && o.has(FieldLengths)
		if f.typ.IsPrimitive() && o.has(FieldDistinct) {
			f.distinct = &sketch{}
		}
		if f.typ.IsNumber() && o.has(FieldQuantiles) {
			f.picker = newPicker(quantileSample)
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
	f.addToSample(holders)
	for i := f.scan(holders); i < len(holders); i += 1 + f.scan(holders[i+1:]) {
		if v, present := f.valueIn(holders[i]); present {
			f.addValue(v, events[i])
			f.present++
		} else {
			f.missing++
		}
	}
	for _, e := range [...]*extreme{&f.low, &f.high} {
		if e.lent != nil && f.extremes {
			e.event.keep(e.lent)
		}
		e.lent = nil
	}
	for _, child := range f.children {
		child.add(f.records, f.events)
	}
	clear(f.records)
	clear(f.events)
	f.records, f.events = f.records[:0], f.events[:0]
}

func (f *field) valueIn(holder *value.Record) (v value.Value, present bool) {
	if v = *holder.Field(f.index); f.declared != f.typ {
		if v.Empty() {
			return v, false
		}
		v = v.Unwrap(f.typ)
	}
	switch f.typ.Kind {
	case types.KindString:
		return v, v.Str() != ""
	case types.KindFloat:
		return v, !math.IsNaN(v.Float())
	case types.KindDecimal:
		return v, !v.Decimal().IsNaN()
	case types.KindAny:
		return v, !v.Empty()
	default:
		return v, true
	}
}

func (f *field) addValue(v value.Value, event *value.Record) {
	switch f.typ.Kind {
	case types.KindBoolean, types.KindInteger:
		f.addNumber(numberKey(v, 0), v, event)
	case types.KindFloat:
		f.addNumber(numberKey(v, ^uint64(0)), v, event)
	case types.KindDecimal:
		f.addNumber(v.Decimal().OrderKey(), v, event)
	case types.KindString:
		f.addString(v.Str(), event)
	case types.KindSequence:
		f.addLength(v.Sequence().Len)
	case types.KindDictionary:
		f.addLength(v.Dictionary().Len())
	default:
		if len(f.children) > 0 {
			f.records, f.events = append(f.records, v.Record()), append(f.events, event)
		}
	}
}

func (e *extreme) set(key uint64, v value.Value, event *value.Record) {
	e.key, e.value, e.lent = key, v, event
}

func (f *field) addNumber(key uint64, v value.Value, event *value.Record) {
	if f.present == 0 || key < f.low.key {
		f.low.set(key, v, event)
	}
	if f.present == 0 || key > f.high.key {
		f.high.set(key, v, event)
	}
	if f.distinct != nil {
		f.distinct.add(key)
	}
}

func (f *field) addString(s string, event *value.Record) {
	f.addLength(len(s))
	key := stringKey(s)
	head := s[:min(len(s), maxText+1)] // a byte more than is shown tells that it was cut
	own := func() value.Value {
		if len(head) < len(s) {
			return value.String(strings.Clone(head))
		}
		return value.String(s)
	}
	if f.present == 0 || key < f.low.key || key == f.low.key && head < f.low.value.Str() {
		f.low.set(key, own(), event)
	}
	if f.present == 0 || key > f.high.key || key == f.high.key && head > f.high.value.Str() {
		f.high.set(key, own(), event)
	}
	if f.distinct == nil {
		return
	}
	if len(s) > maxPacked {
		key = xxhash.Sum64String(s)
	}
	f.distinct.add(key)
}

func (f *field) addLength(n int) {
	f.shortest, f.longest, f.lengthSum = min(f.shortest, n), max(f.longest, n), f.lengthSum+int64(n)
}

func (f *field) addToSample(holders []*value.Record) {
	for before := f.present + f.missing; f.picker.next < before+int64(len(holders)); {
		x := f.numberIn(holders[f.picker.next-before])
		if place := f.picker.take(); place < len(f.sample) {
			f.sample[place] = x
		} else {
			f.sample = append(f.sample, x)
		}
	}
}

func (f *field) numberIn(holder *value.Record) float64 {
	switch v, present := f.valueIn(holder); {
	case !present:
		return math.NaN()
	case f.typ == types.Float:
		return v.Float()
	case f.typ == types.Decimal:
		return v.Decimal().Float()
	default:
		return float64(v.Int())
	}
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
	if f.lengths {
		described.Lengths = &Lengths{f.shortest, f.longest, float64(f.lengthSum) / float64(f.present)}
	}
	if f.distinct != nil {
		described.Distinct = &Distinct{min(f.distinct.estimate(), uint64(f.present)), distinctError}
	}
	return described
}
