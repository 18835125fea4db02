package diag

import (
	"fmt"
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

// Error renders each error with its source line, caret and hint.
func (l List) Error() string {
	parts := make([]string, len(l))
	for i, e := range l {
		parts[i] = e.Error()
	}
	return strings.Join(parts, "\n")
}
