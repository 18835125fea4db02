package eventio

import (
	"bytes"
	"errors"
)

var errAfterQuote = errors.New(`text follows the closing quote of a cell; write a quote inside a cell as ""`)

// splitter cuts a row into cells, as RFC 4180 has them. Spaces around a cell, outside its quotes, are dropped.
//
// encoding/csv would change the line breaks in a cell, cannot end a row at a lone CR or limit its size, and
// allocates for each.
type splitter struct {
	delimiter byte
	cells     [][]byte // they last until the next row
	open      bool     // the last cell goes on in the next line

	text []byte // of a row with quotes: its cells without them, end to end
	ends []int
}

// split starts a row. If that leaves it open, the next lines go to resume.
func (s *splitter) split(line []byte) error {
	s.cells, s.open = s.cells[:0], false
	for rest := line; ; {
		end := cellEnd(rest, s.delimiter)
		s.cells = append(s.cells, trimBlanks(rest[:end]))
		if end == len(rest) {
			return nil
		}
		if rest[end] == '"' {
			s.text, s.ends = s.text[:0], s.ends[:0]
			return s.resume("", line)
		}
		rest = rest[end+1:]
	}
}

// cellEnd finds a delimiter or a quote. Cells are too short to gain from bytes.IndexByte.
func cellEnd(text []byte, delimiter byte) int {
	for i, c := range text {
		if c == delimiter || c == '"' {
			return i
		}
	}
	return len(text)
}

func trimBlanks(cell []byte) []byte {
	if len(cell) > 0 && (cell[0] <= ' ' || cell[len(cell)-1] <= ' ') {
		return bytes.Trim(cell, " \t")
	}
	return cell
}

func (s *splitter) resume(lineBreak string, line []byte) error {
	s.text = append(s.text, lineBreak...)
	for more := true; more; {
		quoted := s.open
		if !quoted {
			for len(line) > 0 && line[0] != s.delimiter && (line[0] == ' ' || line[0] == '\t') {
				line = line[1:]
			}
			line, quoted = bytes.CutPrefix(line, []byte{'"'})
		}
		if quoted {
			if line = s.readQuoted(line); s.open {
				return nil
			}
		}
		var bare []byte
		bare, line, more = bytes.Cut(line, []byte{s.delimiter})
		if bare = trimBlanks(bare); quoted && len(bare) > 0 {
			return errAfterQuote
		}
		s.text = append(s.text, bare...)
		s.ends = append(s.ends, len(s.text))
	}
	s.cells = s.cells[:0]
	from := 0
	for _, end := range s.ends {
		s.cells, from = append(s.cells, s.text[from:end]), end
	}
	return nil
}

// readQuoted takes a cell's text up to its closing quote, and returns the rest of the line.
func (s *splitter) readQuoted(line []byte) []byte {
	for {
		text, rest, closed := bytes.Cut(line, []byte{'"'})
		s.text, s.open = append(s.text, text...), !closed
		if len(rest) == 0 || rest[0] != '"' {
			return rest
		}
		s.text, line = append(s.text, '"'), rest[1:]
	}
}
