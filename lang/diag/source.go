// Package diag holds source files, positions in them, and the errors that point at those positions.
package diag

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Pos is a byte offset into a Source's text.
type Pos int32

// Span is the text from Start up to End. Syntax nodes embed it.
type Span struct{ Start, End Pos }

// Where returns the span, so that every node which embeds one can report it.
func (s Span) Where() Span { return s }

// Source is the decoded text of one file. It is immutable.
type Source struct {
	Name       string
	Text       string
	lineStarts []Pos
}

// NewSource indexes the lines of text, which end in LF, CRLF or a lone CR.
func NewSource(name, text string) *Source {
	starts := make([]Pos, 1, len(text)/32+1)
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, Pos(i+1))
		}
	}
	return &Source{Name: name, Text: text, lineStarts: starts}
}

// Line returns the number of the line that holds p, counted from 1.
func (s *Source) Line(p Pos) int {
	i, atStart := slices.BinarySearch(s.lineStarts, p)
	if atStart {
		return i + 1
	}
	return i
}

// Column returns p's place in its line, in characters counted from 1.
func (s *Source) Column(p Pos) int {
	return utf8.RuneCountInString(s.Text[s.lineStarts[s.Line(p)-1]:p]) + 1
}

// LineText returns a line without its ending.
func (s *Source) LineText(line int) string {
	end := Pos(len(s.Text))
	if line < len(s.lineStarts) {
		end = s.lineStarts[line]
	}
	return strings.TrimRight(s.Text[s.lineStarts[line-1]:end], "\r\n")
}
