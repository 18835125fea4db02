package eventio

import (
	"fmt"
	"io"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/mapping"
)

// Options say how to read a file of events.
type Options struct {
	Format mapping.Format
	mapping.Options
	// Reopen, if set, gives the same data again. A later row can then settle an ambiguous value in an earlier one.
	Reopen func() (io.ReadCloser, error)
}

// Events reads and decodes a file in any of the formats. Like a Reader, it reads from its source only when it has
// no whole record left.
type Events struct {
	decoder *mapping.Decoder
	timed   bool
	raw     *buffer
	// refusal is the line that says why no more can be read, and refused is set once it has been given.
	refusal *Line
	refused bool

	text    *Reader
	parser  *correlator.Decoder
	plain   Line // for the short cut through text
	objects *objectReader
	table   *tableReader
}

// NewEvents returns a reader of events of the loaded types.
func NewEvents(source io.Reader, loaded correlator.Types, options Options) *Events {
	e := &Events{decoder: mapping.NewDecoder(loaded, options.Options), timed: options.TimeField != ""}
	if options.Reopen != nil {
		e.decoder.Survey = func() mapping.Habits { return survey(loaded, options) }
	}
	switch {
	case options.Format == mapping.JSON:
		e.objects = &objectReader{buffer: newBuffer(source), decoder: e.decoder, number: 1}
		e.raw = &e.objects.buffer
	case options.Format.IsTable():
		e.table = newTableReader(source, e.decoder, options)
		e.raw = &e.table.lines.buffer
	default:
		e.text, e.parser = NewReader(source), loaded.NewDecoder()
		e.plain.Kind = Event
		return e
	}
	if err := e.decoder.CheckType(); err != nil {
		e.refusal = refusal(1, err)
	}
	return e
}

func refusal(number int, cause error) *Line {
	return &Line{Kind: Bad, Number: number, Err: fmt.Errorf("no events can be read: %w", cause)}
}

// survey reads a whole file for its habits. A failure to read is left for the first reader to meet.
func survey(loaded correlator.Types, options Options) mapping.Habits {
	source, err := options.Reopen()
	if err != nil {
		return mapping.Habits{}
	}
	defer func() { _ = source.Close() }()
	options.Reopen = nil
	e := NewEvents(source, loaded, options)
	e.decoder.Surveying = true
	for err == nil {
		_, err = e.Next()
	}
	return e.decoder.Habits()
}

// Next is like Reader.Next, but the line of an event has its Event, or else is Bad. A record of several lines has
// the number of its first.
func (e *Events) Next() (*Line, error) {
	if e.text != nil && !e.timed { // most lines are an event and nothing else, and need not be classified
		if text := e.text.plainLine(); text != nil {
			if event, err := e.parser.Decode(text); err == nil {
				e.plain.Number, e.plain.Event = e.text.passPlainLine(), event
				return &e.plain, nil
			}
		}
	}
	return e.next()
}

func (e *Events) next() (line *Line, err error) {
	switch {
	case e.text != nil:
		if line, err = e.text.Next(); err == nil && line.Kind == Event {
			if line.Event, line.Err = line.Decode(e.parser); line.Err != nil {
				line.Kind = Bad
			}
		}
	case e.refused:
		return nil, e.raw.discard()
	case e.refusal != nil:
		e.refused = true
		return e.refusal, nil
	case e.objects != nil:
		line, err = e.objects.next()
	case e.table.rows == nil:
		if e.refusal, err = e.table.findHeader(); err != nil {
			return nil, err
		}
		return e.next()
	default:
		line, err = e.table.next()
	}
	if e.timed && err == nil && line.Kind == Event {
		record := mapping.Record{Event: line.Event, Time: line.Value, HasTime: line.HasTime}
		if line.Value, line.HasTime, line.Err = e.decoder.TimeOf(record); line.Err != nil {
			line.Kind = Bad
		}
	}
	return line, err
}

// setRecord makes the line that of an event, or a bad one.
func (l *Line) setRecord(number int, r *mapping.Record, err error) *Line {
	if l.Number, l.Err = number, err; err != nil {
		l.Kind = Bad
		return l
	}
	l.Kind, l.Event, l.Channel, l.HasChannel, l.Value, l.HasTime = Event, r.Event, r.Channel, r.HasChannel, r.Time, r.HasTime
	return l
}

// Notices say what has been passed over so far, though it was no error.
func (e *Events) Notices() (notices []string) {
	if names := e.decoder.Ignored(); len(names) > 0 {
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = fmt.Sprintf("%q", name)
		}
		notices = append(notices, "ignored what matches no field: "+strings.Join(quoted, ", "))
	}
	if t := e.table; t != nil && t.rows != nil && t.titled {
		notices = append(notices, fmt.Sprintf("took line %d for the header, and skipped the text above it", t.headerLine))
	}
	return notices
}
