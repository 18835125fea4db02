package dataprofile

import (
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// set is the events of one type from one node.
type set struct {
	typ                 *types.Type
	count               int64
	first, last, random []kept // last is a ring, in which event n has place n modulo its capacity
	picker              *picker
	fields              []*field
	fieldsLeftOut       int
}

func (p *Profiler) newSet(t *types.Type) *set {
	o := &p.options
	s := &set{
		typ: t, first: make([]kept, 0, o.size(FirstEvents)), last: make([]kept, o.size(LastEvents)),
		random: make([]kept, o.size(RandomEvents)), picker: newPicker(o.size(RandomEvents)),
	}
	s.fields = p.newFields(s, t, "", 1)
	return s
}

func (s *set) add(events []*value.Record) {
	for _, event := range events[:min(cap(s.first)-len(s.first), len(events))] {
		s.first = append(s.first, kept{})
		s.first[len(s.first)-1].keep(event)
	}
	for i := max(len(events)-len(s.last), 0); i < len(events); i++ {
		s.last[(s.count+int64(i))%int64(len(s.last))].keep(events[i])
	}
	for end := s.count + int64(len(events)); s.picker.next < end; {
		event := events[s.picker.next-s.count]
		s.random[s.picker.take()].keep(event)
	}
	s.count += int64(len(events))
	for _, f := range s.fields {
		f.add(events, events)
	}
}

// describe leaves the quantiles to the caller, and returns a copy of each field's sample for them.
func (s *set) describe(node string) (Set, []sample) {
	last := s.last[:min(int64(len(s.last)), s.count)]
	if len(last) > 0 {
		oldest := s.count % int64(len(last))
		last = slices.Concat(last[oldest:], last[:oldest])
	}
	described := Set{
		Node: node, Type: s.typ.Name, Count: s.count, FieldsLeftOut: s.fieldsLeftOut,
		First: texts(s.first), Last: texts(last), Random: texts(s.random[:min(int64(len(s.random)), s.count)]),
	}
	var samples []sample
	var add func([]*field)
	add = func(fields []*field) {
		for _, f := range fields {
			described.Fields = append(described.Fields, f.describe())
			samples = append(samples, sample{slices.Clone(f.sample), f.present + f.missing})
			add(f.children)
		}
	}
	add(s.fields)
	return described, samples
}

// kept is an event that outlasts its loan. A small flat one is copied, which is far quicker than its text.
type kept struct {
	record *value.Record
	text   []byte // unless it is empty
}

func (k *kept) keep(event *value.Record) {
	switch {
	case !isSmall(event):
		k.text = value.AppendText(k.text[:0], event.Type(), event.Value())
		if len(k.text) > 2*maxText {
			k.text = slices.Clone(k.text[:maxText+1])
		}
		return
	case k.record == nil:
		k.record = event.ShallowCopy()
	default:
		k.record.CopyFrom(event)
	}
	k.text = k.text[:0]
}

func isSmall(event *value.Record) bool {
	t := event.Type()
	if !t.Flat() {
		return false
	}
	size := 0
	for i := range t.Fields {
		if size += value.Size; t.Fields[i].Type == types.String {
			size += len(event.Field(i).Str())
		}
	}
	return size <= maxText
}

func (k *kept) String() string {
	text := k.text
	if len(text) == 0 {
		text = value.AppendText(nil, k.record.Type(), k.record.Value())
	}
	return clip(string(text))
}

// Cut ends a text that has been cut short.
const Cut = "…"

func clip(text string) string {
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + Cut
	}
	return text
}

func texts(events []kept) (list []string) {
	for i := range events {
		list = append(list, events[i].String())
	}
	return list
}
