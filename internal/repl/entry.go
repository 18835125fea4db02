package repl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/diag"
)

// entry is what the user has typed for one evaluation. It is split into tokens only far enough to tell where it
// ends and what kind it is; the parser does the rest.
type entry struct {
	number int // counts the session's entries
	line   int // where it starts in piped input; 0 at a terminal

	typed     strings.Builder
	tokens    []token // without comments
	open      []token // the brackets that have yet to close
	stray     *token  // a bracket that closed nothing, or the wrong one
	comment   *token  // the start of a comment that has yet to close
	hasBraces bool
}

type token struct {
	diag.Span
	text string
}

const word = `[A-Za-z_$][\w$]*`

// tokenPattern matches a string, a comment or its start, a dotted name, an event file's comment, a number, or any
// other character.
var tokenPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|//.*|/\*|#?` + word + `(?:\.#?` + word + `)*|#.*|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|\S`)

var namePattern = regexp.MustCompile(`^#?` + word)

func (t token) isName() bool { return namePattern.MatchString(t.text) }

// head returns the first part of a dotted name.
func (t token) head() string { return strings.TrimPrefix(namePattern.FindString(t.text), "#") }

func span(start, end int) diag.Span { return diag.Span{Start: diag.Pos(start), End: diag.Pos(end)} }

func (e *entry) text() string { return e.typed.String() }

// file names the entry in stack traces, traces and profiles.
func (e *entry) file() string { return fmt.Sprintf("<entry %d>", e.number) }

func (e *entry) addLine(line string) {
	if e.typed.Len() > 0 {
		e.typed.WriteByte('\n')
	}
	at := e.typed.Len()
	e.typed.WriteString(line)
	for text := e.text(); at < len(text); {
		if e.comment != nil {
			length := strings.Index(text[at:], "*/")
			if length < 0 {
				return
			}
			at, e.comment = at+length+len("*/"), nil
		}
		found := tokenPattern.FindStringIndex(text[at:])
		if found == nil {
			return
		}
		e.addToken(token{span(at+found[0], at+found[1]), text[at+found[0] : at+found[1]]})
		at += found[1]
	}
}

func (e *entry) addToken(t token) {
	switch t.text {
	case "/*":
		e.comment = &t
		return
	case "(", "[", "{":
		e.open, e.hasBraces = append(e.open, t), e.hasBraces || t.text == "{"
	case ")", "]", "}":
		if last := len(e.open) - 1; last >= 0 && slices.Contains([]string{"()", "[]", "{}"}, e.open[last].text+t.text) {
			e.open = e.open[:last]
		} else if e.stray == nil {
			e.stray = &t
		}
	}
	if isComment := strings.HasPrefix(t.text, "//") || t.text[0] == '#' && !t.isName(); !isComment {
		e.tokens = append(e.tokens, t)
	}
}

// token returns the text of token i, or "".
func (e *entry) token(i int) string {
	if i < 0 || i >= len(e.tokens) {
		return ""
	}
	return e.tokens[i].text
}

type kind uint8

const (
	blank       kind = iota
	command          // :name ...
	directive        // a line that only event files have
	definitions      // package, using, event, monitor, aggregate
	members          // action, constant, import
	code             // an event, an expression or statements
)

// isRemark reports whether the entry starts with "#", as a comment in an event file does.
func (e *entry) isRemark() bool { return strings.HasPrefix(e.token(0), "#") }

func (e *entry) kind() kind {
	if e.isRemark() {
		return blank
	}
	switch first, second := e.token(0), e.token(1); first {
	case "":
		return blank
	case ":":
		return command
	case "&", "BATCH":
		return directive
	case "package", "using", "event", "monitor", "persistent", "aggregate", "@":
		return definitions
	case "action", "constant", "import":
		if second != "<" {
			return members
		}
	}
	return code
}

// complete reports whether the entry needs no further line.
func (e *entry) complete() bool {
	switch k, first := e.kind(), e.token(0); {
	case k == command, k == directive, e.isRemark(), e.stray != nil:
		return true
	case e.comment != nil, len(e.open) > 0:
		return false
	case k == definitions && first != "package" && first != "using", k == members && first == "action":
		return e.hasBraces // which may open on the next line
	}
	return true
}

// imbalance reports a bracket or comment that would spill into the code around the entry.
func (e *entry) imbalance() error {
	switch {
	case e.stray != nil && len(e.open) > 0 && e.open[len(e.open)-1].Start < e.stray.Start:
		return e.errorAt(e.stray.Span, fmt.Sprintf("this '%s' does not close the '%s' before it", e.stray.text, e.open[len(e.open)-1].text), "")
	case e.stray != nil:
		return e.errorAt(e.stray.Span, fmt.Sprintf("this '%s' closes nothing", e.stray.text), "")
	case e.comment != nil:
		return e.errorAt(e.comment.Span, "comment is not closed", "end it with '*/'")
	case len(e.open) > 0:
		last := e.open[len(e.open)-1]
		return e.errorAt(last.Span, fmt.Sprintf("this '%s' is not closed", last.text), "")
	}
	return nil
}

// oneLine returns the entry without line breaks and comments.
func (e *entry) oneLine() string {
	var line strings.Builder
	for i, t := range e.tokens {
		if i > 0 && t.Start > e.tokens[i-1].End {
			line.WriteByte(' ')
		}
		line.WriteString(t.text)
	}
	return line.String()
}

// names returns the first part of each name in the entry.
func (e *entry) names() (list []string) {
	for _, t := range e.tokens {
		if t.isName() {
			list = append(list, t.head())
		}
	}
	return list
}

// end returns where the last token ends.
func (e *entry) end() int { return int(e.tokens[len(e.tokens)-1].End) }

// position names a line of the entry, counted from 1.
func (e *entry) position(line int) string {
	if e.line > 0 {
		return fmt.Sprintf("<stdin>:%d", e.line+line-1)
	}
	return fmt.Sprintf("%s:%d", e.file(), line)
}

// compileError is a complete report, with positions, source lines and carets.
type compileError string

func (e compileError) Error() string { return string(e) }

func (e *entry) errorAt(at diag.Span, message, hint string) compileError {
	source := diag.NewSource("", e.text())
	line := source.Line(at.Start)
	report := diag.List{{Source: source, Span: at, Message: message, Hint: hint}}.Error()
	return compileError(e.position(line) + strings.TrimPrefix(report, fmt.Sprintf(":%d", line)))
}
