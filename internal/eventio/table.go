package eventio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/weir-epl/weir/internal/mapping"
)

// maxTitleRows is how many rows with something in them can come before a header.
const maxTitleRows = 100

// tableReader reads CSV and its relatives. The header is the first row that names the fields, and the delimiter is
// the one that makes it do so.
type tableReader struct {
	lines      *Reader
	number     int // of the latest line
	decoder    *mapping.Decoder
	typeName   string
	delimiters []byte // the likeliest first

	rows       *mapping.Table // nil until the header has been found
	headerLine int
	titled     bool
	// crlf is set if the header ends in CR. Line breaks in cells have then been through the same conversion.
	crlf bool

	splitter
	line Line
}

func newTableReader(source io.Reader, decoder *mapping.Decoder, options Options) *tableReader {
	t := &tableReader{lines: NewReader(source), decoder: decoder, typeName: options.Type, delimiters: []byte(",;\t|")}
	if options.Format == mapping.TSV || options.DecimalMark == mapping.Comma { // it matters if there is one column
		t.delimiters = []byte("\t;,|")
	}
	return t
}

// findHeader sets rows, or returns the line that says why it cannot. An empty file is no error.
func (t *tableReader) findHeader() (*Line, error) {
	var best *Line
	bestScore := -1
	for rows := 0; rows <= maxTitleRows; {
		text, err := t.lines.nextText()
		if errors.Is(err, io.EOF) && best != nil {
			break
		} else if err != nil {
			return nil, err
		}
		t.number++
		if delimiter, found := namedDelimiter(text); found {
			t.delimiters = []byte{delimiter}
			continue
		}
		if len(bytes.Trim(text, ",;|\t \"")) == 0 {
			continue
		}
		rows++
		t.headerLine = t.number
		if text, err = t.wholeRow(text); err != nil {
			return nil, err
		}
		score, fault := t.tryHeader(text)
		if fault == nil {
			t.titled, t.crlf = rows > 1, t.lines.afterCR
			return nil, nil
		}
		if score > bestScore {
			best, bestScore = refusal(t.headerLine, fault), score
		}
	}
	return best, nil
}

// namedDelimiter reads a line such as "sep=;", which Excel knows.
func namedDelimiter(text []byte) (delimiter byte, found bool) {
	const prefix = "sep="
	text = bytes.TrimPrefix(text, []byte{'"'})
	if len(text) <= len(prefix) || !bytes.EqualFold(text[:len(prefix)], []byte(prefix)) {
		return 0, false
	}
	delimiter = text[len(prefix)]
	return delimiter, delimiter != '"' && len(bytes.Trim(text[len(prefix)+1:], ",;\t \"")) == 0
}

// wholeRow joins the lines of a row whose delimiter is not known yet. In a title or a name, a break is like a space.
func (t *tableReader) wholeRow(text []byte) ([]byte, error) {
	text = bytes.Clone(text)
	for lines := 1; lines < maxTitleRows && len(text) <= MaxLineSize && t.endsOpen(text); lines++ {
		more, err := t.lines.nextText()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		t.number++
		text = append(append(text, ' '), more...)
	}
	return text, nil
}

func (t *tableReader) endsOpen(text []byte) bool {
	if bytes.Count(text, []byte{'"'})%2 == 0 {
		return false
	}
	for _, t.delimiter = range t.delimiters {
		if t.split(text) == nil && t.open {
			return true
		}
	}
	return false
}

// tryHeader takes a row for the header, or says how close it came and what is wrong with it.
func (t *tableReader) tryHeader(text []byte) (score int, fault error) {
	if len(text) > MaxLineSize {
		return 0, errLineTooLong
	}
	var best byte
	for _, t.delimiter = range t.delimiters {
		if t.split(text) == nil && !t.open {
			if n := t.decoder.HeaderScore(t.cells); n > score {
				score, best = n, t.delimiter
			}
		}
	}
	switch {
	case score > 0:
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return 0, errors.New("the file is not UTF-8 text; save it as CSV in UTF-8")
	case t.typeName == "":
		return 0, errors.New("there is no _type column; name the event type with --type")
	default:
		return 0, fmt.Errorf("there is no header that names the fields of %s; the first row is %.60q", t.typeName, text)
	}
	t.delimiter = best
	if fault = t.split(text); fault == nil {
		t.rows, fault = t.decoder.NewTable(t.cells, best)
	}
	return score, fault
}

func (t *tableReader) next() (*Line, error) {
	for {
		text, err := t.lines.nextText()
		if err != nil {
			return nil, err
		}
		t.number++
		first, fault := t.number, errLineTooLong
		if len(text) <= MaxLineSize {
			fault = t.split(text)
		}
		if fault == nil && t.open {
			if fault, err = t.finishRow(len(text)); err != nil {
				return nil, err
			}
		}
		if fault != nil {
			return t.line.setRecord(first, nil, fault), nil
		}
		if !mapping.IsEmptyRow(t.cells) && !t.rows.IsHeader(t.cells) {
			record, fault := t.rows.Decode(t.cells)
			return t.line.setRecord(first, record, fault), nil
		}
	}
}

// finishRow reads on through a cell that has line breaks in it. The fault is the row's, and the error the source's.
func (t *tableReader) finishRow(size int) (fault, err error) {
	for fault == nil && t.open {
		afterCR := t.lines.afterCR
		text, err := t.lines.nextText()
		if errors.Is(err, io.EOF) {
			fault = errors.New("a cell has no closing quote")
			break
		} else if err != nil {
			return nil, err
		}
		t.number++
		lineBreak := "\n"
		if afterCR && !t.crlf {
			if lineBreak = "\r"; t.lines.joinedLF {
				lineBreak = "\r\n"
			}
		}
		if size += len(lineBreak) + len(text); size > MaxLineSize {
			fault = fmt.Errorf("%w, or a cell has no closing quote", mapping.ErrTooLarge)
		} else {
			fault = t.resume(lineBreak, text)
		}
	}
	if fault != nil {
		fault = fmt.Errorf("the row that runs from here to line %d is skipped: %w", t.number, fault)
	}
	return fault, nil
}
