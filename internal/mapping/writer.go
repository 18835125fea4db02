package mapping

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Writer formats the outputs of one file or stream. It is for one goroutine at a time.
type Writer struct {
	format Format
	labels Labels

	delimiter byte
	header    []byte      // nil before the first row
	kind      string      // of the table's rows
	typ       *types.Type // of the latest row
	json      []byte
}

// NewWriter returns a writer of a format. If bare is set, it leaves out the channels.
func NewWriter(format Format, bare bool) *Writer {
	w := &Writer{format: format, labels: TypeLabel | ChannelLabel, delimiter: ','}
	if bare {
		w.labels = TypeLabel
	}
	if format == TSV {
		w.delimiter = '\t'
	}
	return w
}

// Append appends an output without a line ending. A table's first comes with the header, and the rest must be of
// the same type. After an error, nothing has been appended.
func (w *Writer) Append(buf []byte, o correlator.Output) ([]byte, error) {
	switch {
	case w.format == JSON:
		return AppendJSON(buf, o, w.labels)
	case w.format.IsTable():
		longer, err := w.appendRow(buf, o)
		if err != nil {
			return buf, fmt.Errorf("cannot write %s as %s: %w", kindOf(o), strings.ToUpper(string(w.format)), err)
		}
		return longer, nil
	case w.labels&ChannelLabel == 0:
		return o.AppendText(buf), nil
	}
	return o.AppendLine(buf), nil
}

func (w *Writer) headerOf(r *value.Record) []byte {
	names := []string{typeKey}
	if w.labels&ChannelLabel != 0 {
		names = append(names, channelKey)
	}
	if r == nil {
		names = append(names, textKey)
	} else {
		for _, f := range r.Type().Fields {
			names = append(names, keyOf(f.Name))
		}
	}
	return []byte(strings.Join(names, string(w.delimiter)) + "\n")
}

func (w *Writer) appendRow(buf []byte, o correlator.Output) (_ []byte, err error) {
	r, header := o.Event.Record(), w.header
	if r == nil || r.Type() != w.typ {
		if header = w.headerOf(r); w.header == nil {
			buf = append(buf, header...)
		} else if w.kind != kindOf(o) || !bytes.Equal(header, w.header) {
			return nil, fmt.Errorf("the columns are those of %s, and a table holds one type; "+
				"choose a channel with --channel, or write JSON Lines", w.kind)
		}
	}
	start := len(buf)
	if r != nil {
		buf = append(buf, r.Type().Name...)
	} else {
		buf = append(buf, types.String.Name...)
	}
	if w.labels&ChannelLabel != 0 {
		buf = appendText(append(buf, w.delimiter), o.Channel, false)
	}
	if r == nil {
		buf = appendText(append(buf, w.delimiter), o.Text, false)
	} else if buf, err = w.appendFields(buf, r, start+MaxSize); err != nil {
		return nil, err
	} else {
		w.typ = r.Type()
	}
	w.header, w.kind = header, kindOf(o)
	return buf, nil
}

func (w *Writer) appendFields(buf []byte, r *value.Record, limit int) ([]byte, error) {
	for i, f := range r.Type().Fields {
		t, v := f.Type, *r.Field(i)
		if buf = append(buf, w.delimiter); canBeMissing(t) && v.Empty() {
			continue
		}
		optional := t.Kind == types.KindOptional
		if optional {
			t, v = t.Elem, v.Unwrap(t.Elem)
		}
		switch {
		case t == types.String:
			buf = appendText(buf, v.Str(), optional)
		case t.IsPrimitive():
			buf = appendScalar(buf, t, v)
		default:
			json := newJSONWriter(w.json[:0])
			if json.value(t, v); !json.ok() {
				return nil, json.err
			}
			w.json, buf = json.buf, appendQuoted(buf, "", json.buf)
		}
		if len(buf) > limit {
			return nil, ErrTooLarge
		}
	}
	return buf, nil
}

// guard is put in front of text that a spreadsheet would take for a formula.
const guard = '\''

// needsGuard is also true of text that only looks guarded, so that reading can undo it. An optional string that is
// there but has no characters is a guard alone.
func needsGuard[T string | []byte](text T, optional bool) bool {
	at := 0
	for at < len(text) && text[at] == guard {
		at++
	}
	if at == len(text) {
		return optional
	}
	for at < len(text)-1 && text[at] == ' ' {
		at++
	}
	switch text[at] {
	case '=', '+', '-', '@', '\t', '\r', '\n':
		return true
	}
	return false
}

func unguard(cell []byte, optional bool) []byte {
	if len(cell) > 0 && cell[0] == guard && needsGuard(cell[1:], optional) {
		return cell[1:]
	}
	return cell
}

// needsQuotes marks the quote, line breaks, and all that some spreadsheet splits cells at.
var needsQuotes = [256]bool{'"': true, '\r': true, '\n': true, ',': true, ';': true, '\t': true}

func appendText(buf []byte, text string, optional bool) []byte {
	if needsGuard(text, optional) {
		return appendQuoted(buf, string(guard), text)
	}
	for i := range len(text) {
		if c := text[i]; needsQuotes[c] || c == ' ' && (i == 0 || i == len(text)-1) {
			return appendQuoted(buf, "", text)
		}
	}
	return append(buf, text...)
}

func appendQuoted[T string | []byte](buf []byte, prefix string, text T) []byte {
	buf = append(append(buf, '"'), prefix...)
	for i := range len(text) {
		if buf = append(buf, text[i]); text[i] == '"' {
			buf = append(buf, '"')
		}
	}
	return append(buf, '"')
}
