package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Error is one fault in a source file.
type Error struct {
	Source  *Source
	Span    Span
	Message string
	Hint    string // a remedy or a near spelling; may be empty
}

// Error returns "file:line:column: message".
func (e *Error) Error() string {
	at := e.Span.Start
	return fmt.Sprintf("%s:%d:%d: %s", e.Source.Name, e.Source.Line(at), e.Source.Column(at), e.Message)
}

// List is every error found in one or more files. Functions return it as an error only when it is not empty.
type List []*Error

// Error renders each error with its source line, caret and hint. There is no final newline.
func (l List) Error() string {
	lines := make([]string, 0, 4*len(l))
	for _, e := range l {
		lines = append(lines, harmless(e.Error()))
		text, carets := e.Source.excerpt(e.Span)
		lines = append(lines, indent+text, indent+carets)
		if e.Hint != "" {
			lines = append(lines, indent+"hint: "+harmless(e.Hint))
		}
	}
	return strings.Join(lines, "\n")
}

// Sort orders the errors of each file by position. Files stay in the order in which they first appear.
func (l List) Sort() {
	rank := map[*Source]int{}
	for _, e := range l {
		if _, seen := rank[e.Source]; !seen {
			rank[e.Source] = len(rank)
		}
	}
	slices.SortStableFunc(l, func(a, b *Error) int {
		if a.Source != b.Source {
			return cmp.Compare(rank[a.Source], rank[b.Source])
		}
		return cmp.Compare(a.Span.Start, b.Span.Start)
	})
}
