package eventio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/weir-epl/weir/internal/mapping"
)

var errOpenArray = errors.New(`the JSON array has no closing "]", so the file may have been cut short`)

// objectReader finds the JSON objects in a stream: one to a line, spread over lines, or in an array. Unlike a JSON
// decoder, it can go on after one that is malformed.
type objectReader struct {
	buffer
	decoder *mapping.Decoder
	number  int  // of the line at start
	afterCR bool // the byte before start
	array   int  // the line of a "[" that has yet to be closed, or 0
	line    Line
}

func (r *objectReader) next() (*Line, error) {
	for {
		if r.start == len(r.buf) {
			if r.err == nil {
				r.readMore()
				continue
			}
			if opened := r.array; opened > 0 && errors.Is(r.err, io.EOF) {
				r.array = 0
				return r.line.setRecord(opened, nil, errOpenArray), nil
			}
			return nil, r.err
		}
		switch c := r.buf[r.start]; {
		case c == '{':
			r.afterCR = false
			if record, n := r.decoder.DecodeFamiliar(r.buf[r.start:]); record != nil {
				r.start += n
				return r.line.setRecord(r.number, record, nil), nil
			}
			return r.readObject()
		case c == '\n', c == '\r', c == ' ', c == '\t', c == ',', c == recordSeparator:
		case c == '[' && r.array == 0:
			r.array = r.number
		case c == ']' && r.array > 0:
			r.array = 0
		case bytes.HasPrefix(r.buf[r.start:], []byte("\ufeff")): // of a file that was joined to another
			r.start += len("\ufeff") - 1
		default:
			if line, err := r.skipLine(); line != nil || err != nil {
				return line, err
			}
			continue
		}
		r.pass(r.buf[r.start])
		r.start++
	}
}

// recordSeparator starts each value of a JSON text sequence, as "jq --seq" writes.
const recordSeparator = 0x1e

// pass counts the lines.
func (r *objectReader) pass(c byte) {
	if c == '\r' || c == '\n' && !r.afterCR {
		r.number++
	}
	r.afterCR = c == '\r'
}

// skipLine passes the rest of a line, which is a fault unless it is a comment.
func (r *objectReader) skipLine() (*Line, error) {
	const shown = 40
	var head []byte
	for {
		rest := r.buf[r.start:]
		end := bytes.IndexAny(rest, "\r\n")
		if end >= 0 {
			rest = rest[:end]
		}
		head, r.start = append(head, rest[:min(len(rest), shown*utf8.UTFMax-len(head))]...), r.start+len(rest)
		if end >= 0 || errors.Is(r.err, io.EOF) {
			break
		} else if r.err != nil {
			return nil, r.err
		}
		r.readMore()
	}
	if r.afterCR = false; startsComment(head) {
		return nil, nil
	}
	if r.array == r.number {
		r.array = 0
	}
	return r.line.setRecord(r.number, nil, fmt.Errorf("expected a JSON object, found %.*q", shown, head)), nil
}

func (r *objectReader) readObject() (*Line, error) {
	first, tooLong := r.number, false
	var f frame
	for at := r.start; ; at++ {
		for at == len(r.buf) && r.err == nil {
			if at-r.start > MaxLineSize {
				r.start, tooLong = at, true
			}
			at = r.readMore()
		}
		if at == len(r.buf) && !errors.Is(r.err, io.EOF) {
			return nil, r.err
		}
		if at < len(r.buf) && !f.breaksBefore(r.buf[at]) {
			if r.pass(r.buf[at]); !f.endsWith(r.buf[at]) {
				continue
			}
			at++
		}
		text := r.buf[r.start:at]
		if r.start = at; tooLong {
			return r.line.setRecord(first, nil, mapping.ErrTooLarge), nil
		}
		record, err := r.decoder.DecodeJSON(text)
		return r.line.setRecord(first, record, err), nil
	}
}

// frame follows the brackets of one object.
type frame struct {
	depth             int
	inString, escaped bool
	previous          byte
	// wrapped is set after the first line break, and compact if more than the opening bracket came before that.
	wrapped, compact bool
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// breaksBefore reports whether the object has been cut short: a string never spans lines, and a bracket that starts
// a line starts a new object, unless this one is laid out over lines too.
func (f *frame) breaksBefore(c byte) bool {
	return f.inString && isBreak(c) || c == '{' && isBreak(f.previous) && (f.compact || f.depth == 1)
}

func (f *frame) endsWith(c byte) bool {
	switch f.previous = c; {
	case f.escaped:
		f.escaped = false
	case f.inString:
		f.inString, f.escaped = c != '"', c == '\\'
	case c == '"':
		f.inString, f.compact = true, f.compact || !f.wrapped
	case c == '{', c == '[':
		f.depth++
	case c == '}', c == ']':
		f.depth--
	case isBreak(c):
		f.wrapped = true
	}
	return f.depth == 0
}
