// Package mapping converts between events and data whose values go by name: JSON objects and the rows of tables.
//
// Keys and columns match fields whatever their case, spaces, hyphens and underscores. Two keys say more about a
// record: _type names its event type, and _channel its channel. Nothing is guessed: a value that is missing, or
// can be read in two ways, is an error. docs/formats.md has the rules.
//
// A Codec serves a connection that carries one event to a message. A Decoder serves a whole file.
package mapping

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/weir-epl/weir/correlator"
)

// Format is a way to write events. The zero value stands for Text, unless a file's name says otherwise.
type Format string

// The formats.
const (
	Text Format = "evt"
	JSON Format = "jsonl"
	CSV  Format = "csv"
	TSV  Format = "tsv"
)

// UnmarshalText reads the name of a format, which is also the ending of its files.
func (f *Format) UnmarshalText(text []byte) error {
	switch name := Format(strings.ToLower(string(text))); name {
	case Text, JSON, CSV, TSV:
		*f = name
	case "json", "ndjson":
		*f = JSON
	default:
		return fmt.Errorf("unknown format %.40q; use evt, jsonl, csv or tsv", text)
	}
	return nil
}

// IsTable reports whether the format has a header and rows.
func (f Format) IsTable() bool { return f == CSV || f == TSV }

// ByName reports whether the format's values go by name rather than by position.
func (f Format) ByName() bool { return f == JSON || f.IsTable() }

// Record is an event that has been read, and what came with it.
type Record struct {
	// Event lasts until the decoder is next used. Correlator.Send and Batch.Add do not keep it.
	Event correlator.Event
	// Channel is the record's _channel, if HasChannel is set.
	Channel    string
	HasChannel bool
	// Time is from a key that Options.TimeField names and the type has no field for, if HasTime is set.
	// Decoder.TimeOf covers fields too.
	Time    float64
	HasTime bool
}

// Codec converts messages that hold one event each. Decode is for one goroutine at a time; Append is for any number.
type Codec interface {
	// Decode reads a whole message. No message changes how another is read.
	Decode(message []byte) (Record, error)
	// Append appends an output, without its channel or a line ending.
	Append(buf []byte, o correlator.Output) ([]byte, error)
}

// NewCodec returns the codec of Text or JSON. Text needs no options.
func NewCodec(format Format, loaded correlator.Types, options Options) (Codec, error) {
	switch {
	case format.IsTable():
		return nil, fmt.Errorf("a message cannot be in the format %s; use evt or json", format)
	case format == JSON:
		return jsonCodec{NewDecoder(loaded, options)}, nil
	}
	return textCodec{loaded.NewDecoder()}, nil
}

type textCodec struct{ decoder *correlator.Decoder }

func (c textCodec) Decode(message []byte) (Record, error) {
	event, err := c.decoder.Decode(bytes.TrimSpace(message))
	return Record{Event: event}, err
}

func (textCodec) Append(buf []byte, o correlator.Output) ([]byte, error) {
	return o.AppendText(buf), nil
}

type jsonCodec struct{ decoder *Decoder }

func (c jsonCodec) Decode(message []byte) (Record, error) {
	c.decoder.habits = Habits{}
	record, err := c.decoder.DecodeJSON(bytes.TrimPrefix(message, []byte("\ufeff")))
	if err != nil {
		return Record{}, err
	}
	return *record, nil
}

func (jsonCodec) Append(buf []byte, o correlator.Output) ([]byte, error) {
	return AppendJSON(buf, o, TypeLabel)
}
