// Package eventio reads files of events, from disk or from a live stream.
//
// A Reader splits Apama's text form into lines and says what kind each is. That needs no event types, so a client
// can do it too. Line.Decode then turns an event's text into an event of a loaded type. Events does both steps, and
// reads JSON and CSV as well: it finds their records, and package mapping converts them.
package eventio

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// Kind says what a line is.
type Kind uint8

// The kinds of line.
const (
	Blank    Kind = iota // also a comment, or BATCH without a number
	Event                // pkg.Type(...), perhaps after "channel",
	Batch                // BATCH n: Value is milliseconds since the file was opened
	Time                 // &TIME(t): Value is seconds since 1970
	SetTime              // &SETTIME(t): likewise
	Flushing             // &FLUSHING(n): Value is 0 for off
	Prompt               // what engine_receive and the terminal add to a capture
	Bad                  // Err says why
)

// Line is one line of an event file.
type Line struct {
	Kind Kind
	// Number counts from 1.
	Number int
	// Text is an event without its channel. It lasts until the next line is read.
	Text []byte
	// Channel is the one that an event's line names, if HasChannel is set, and otherwise empty.
	Channel    string
	HasChannel bool
	Value      float64
	Err        error
	// Event is set by Events, and lasts until the next line is read. If HasTime is set, Value is its time field.
	Event   correlator.Event
	HasTime bool
}

// Decode reads the event of an Event line. The result lasts until the decoder is next used.
func (l *Line) Decode(d *correlator.Decoder) (correlator.Event, error) {
	if l.Event.Record() != nil {
		return l.Event, nil
	}
	event, err := d.Decode(l.Text)
	if err != nil { // a comment after an event is too rare to look for in every line
		if text := cutComment(l.Text); len(text) < len(l.Text) {
			return d.Decode(text)
		}
	}
	return event, err
}

// classify fills in a zero line from its text.
func (l *Line) classify(text []byte, channels *channelNames) {
	if len(text) > 0 && text[0] <= ' ' {
		text = bytes.TrimSpace(text)
	}
	if len(text) == 0 {
		return
	}
	var err error
	switch first := text[0]; {
	case first == '"':
		l.Kind, l.HasChannel = Event, true
		l.Channel, l.Text, err = channels.cut(text)
	case first == '&':
		l.Kind, l.Value, err = parseDirective(trimEnd(text))
	case first == 'B' && isBatch(text):
		l.Kind, l.Value, err = parseBatch(trimEnd(text[len("BATCH"):]))
	case (first == 'C' || first == '^') && isPrompt(text):
		l.Kind = Prompt
	case !startsComment(text):
		l.Kind, l.Text = Event, text
	}
	if err != nil {
		*l = Line{Kind: Bad, Number: l.Number, Err: err}
	}
}

func startsComment(text []byte) bool {
	return text[0] == '#' || text[0] == '/' && len(text) > 1 && text[1] == '/'
}

// cutComment drops a comment that starts outside strings.
func cutComment(text []byte) []byte {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i += quotedLength(text[i:]) - 1
		} else if startsComment(text[i:]) {
			return text[:i]
		}
	}
	return text
}

// quotedLength measures the string that text starts with. One that is not closed takes all the text.
func quotedLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(text)
}

// trimEnd drops the comment, semicolon and spaces that may follow a line's content.
func trimEnd(text []byte) []byte {
	return bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimSpace(cutComment(text)), []byte(";")))
}

func isPrompt(text []byte) bool {
	text = bytes.TrimSpace(text)
	return string(text) == "Control-C to exit..." || string(text) == "^C"
}

// isBatch tells the keyword from an event type whose name is, or starts with, BATCH.
func isBatch(text []byte) bool {
	rest, found := bytes.CutPrefix(text, []byte("BATCH"))
	if !found {
		return false
	}
	argument := trimEnd(rest)
	return len(argument) == 0 || rest[0] <= ' ' && argument[0] != '('
}

func parseBatch(argument []byte) (Kind, float64, error) {
	if len(argument) == 0 {
		return Blank, 0, nil
	}
	offset, ok := parseNumber(argument, 1000*correlator.MaxTime)
	if !ok {
		return Bad, 0, fmt.Errorf("BATCH takes a number of milliseconds from 0 to 1e15, not %.40q", argument)
	}
	return Batch, offset, nil
}

var errUnknownDirective = errors.New(`a line that starts with "&" must be &TIME(t), &SETTIME(t) or &FLUSHING(n)`)

func parseDirective(text []byte) (Kind, float64, error) {
	name, rest, _ := bytes.Cut(text, []byte("("))
	argument, closed := bytes.CutSuffix(rest, []byte(")"))
	if !closed {
		return Bad, 0, errUnknownDirective
	}
	argument = bytes.TrimSpace(argument)
	switch string(bytes.TrimSpace(name)) {
	case "&TIME":
		seconds, err := parseTime(argument)
		return Time, seconds, err
	case "&SETTIME":
		seconds, err := parseTime(argument)
		return SetTime, seconds, err
	case "&FLUSHING":
		rounds, ok := parseNumber(argument, math.MaxInt64)
		if !ok {
			return Bad, 0, fmt.Errorf("&FLUSHING takes a count, or 0 for off, not %.40q", argument)
		}
		return Flushing, rounds, nil
	}
	return Bad, 0, errUnknownDirective
}

func parseTime(argument []byte) (float64, error) {
	if len(argument) > 0 && argument[0] == '"' {
		return parseDate(string(bytes.Trim(argument, `"`)))
	}
	seconds, ok := parseNumber(argument, correlator.MaxTime)
	if !ok {
		return 0, fmt.Errorf("a time is seconds from 0 to 1e12, or a date in quotes, not %.40q", argument)
	}
	return seconds, nil
}

// parseDate reads extended ISO 8601. A date without a zone is in UTC.
func parseDate(text string) (float64, error) {
	for _, layout := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
		if t, err := time.Parse("2006-01-02T15:04:05"+layout, text); err == nil && t.Unix() >= 0 {
			return float64(t.UnixMicro()) / 1e6, nil
		}
	}
	return 0, fmt.Errorf(`%.40q is not a date since 1970 in the form "2031-02-03T04:05:06.700+02:00"`, text)
}

func parseNumber(text []byte, limit float64) (float64, bool) {
	n, err := strconv.ParseFloat(string(text), 64)
	return math.Abs(n), err == nil && n >= 0 && n <= limit
}
