package connect

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
)

// maxTopicSize is well below NATS's limit on a protocol line, past which its server hangs up.
const maxTopicSize = 1024

// Syntax says how a broker writes topics.
type Syntax struct {
	Separator string
	// One is the wildcard for a level, and Rest the wildcard for all that follow.
	One, Rest string
	// Strict rules out empty levels and spaces, and makes Rest stand for at least one level.
	Strict bool
}

func (s Syntax) checkFilter(filter string) error {
	levels := strings.Split(filter, s.Separator)
	for i, level := range levels {
		switch {
		case level == s.One, level == s.Rest && i == len(levels)-1:
		case strings.ContainsAny(level, s.One+s.Rest):
			return fmt.Errorf("in %q, %s must be a whole level, and %s the whole of the last", filter, s.One, s.Rest)
		case s.Strict && (level == "" || strings.ContainsFunc(level, unicode.IsSpace)):
			return fmt.Errorf("%q has a space or an empty level", filter)
		}
	}
	return nil
}

func (s Syntax) matches(filter, topic string) bool {
	for {
		want, filterRest, filterGoesOn := strings.Cut(filter, s.Separator)
		level, topicRest, topicGoesOn := strings.Cut(topic, s.Separator)
		switch {
		case want == s.Rest:
			return true
		case want != s.One && want != level:
			return false
		case !topicGoesOn:
			return !filterGoesOn || !s.Strict && filterRest == s.Rest
		case !filterGoesOn:
			return false
		}
		filter, topic = filterRest, topicRest
	}
}

// appendEscaped percent-encodes whatever a broker could take for more than text.
func (s Syntax) appendEscaped(buf []byte, text string) []byte {
	reserved := s.Separator + s.One + s.Rest + "%$ "
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r != utf8.RuneError && unicode.IsPrint(r) && !strings.ContainsRune(reserved, r) {
			buf = append(buf, text[:size]...)
		} else {
			for i := range size {
				buf = fmt.Appendf(buf, "%%%02X", text[i])
			}
		}
		text = text[size:]
	}
	return buf
}

// template makes topics from a pattern such as alerts/{sensor}.
type template struct {
	syntax Syntax
	parts  []string // text and names, in turn
}

func parseTemplate(pattern string, syntax Syntax) (template, error) {
	t := template{syntax: syntax}
	var sample string
	for rest := pattern; ; {
		text, after, opened := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(after, "}")
		if strings.ContainsAny(text, "}"+syntax.One+syntax.Rest) || opened && (!closed || name == "" || strings.Contains(name, "{")) {
			return t, fmt.Errorf("the topic %q must be text without wildcards, with the names of fields in braces", pattern)
		}
		if t.parts, sample = append(t.parts, text), sample+text; !opened {
			return t, syntax.checkFilter(sample)
		}
		t.parts, sample, rest = append(t.parts, name), sample+"{"+name+"}", after
	}
}

func (t template) topic(o correlator.Output) (string, error) {
	var buf []byte
	for i, part := range t.parts {
		if i%2 == 0 {
			buf = append(buf, part...)
			continue
		}
		text, err := fieldText(o, part)
		if text == "" {
			return "", cmp.Or(err, fmt.Errorf("the topic needs %s, which is empty", part))
		}
		buf = t.syntax.appendEscaped(buf, text[:min(len(text), maxTopicSize+1)])
	}
	if len(buf) > maxTopicSize {
		return "", fmt.Errorf("the topic is longer than the limit of %d bytes", maxTopicSize)
	}
	return string(buf), nil
}

func fieldText(o correlator.Output, name string) (string, error) {
	switch {
	case name == "_channel":
		return o.Channel, nil
	case o.Event.Record() == nil:
		return "", errors.New("an emitted string has no " + name)
	case name == "_type":
		return o.Event.TypeName(), nil
	}
	if i := o.Event.FieldIndex(name); i >= 0 {
		switch o.Event.Record().Type().Fields[i].Type {
		case types.String:
			return o.Event.Str(i), nil
		case types.Integer:
			return strconv.FormatInt(o.Event.Int(i), 10), nil
		case types.Boolean:
			return strconv.FormatBool(o.Event.Bool(i)), nil
		}
	}
	return "", fmt.Errorf("%s has no string, integer or boolean field %s", o.Event.TypeName(), name)
}
