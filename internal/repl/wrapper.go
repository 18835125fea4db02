package repl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/parser"
)

// wrapper is a source file made of typed text and glue. Glue has no line breaks, so the entry's lines keep their
// numbers, and each error can be taken back to the text that was typed.
type wrapper struct {
	entry  *entry
	source strings.Builder
	pieces []piece
}

// piece is typed text within a wrapper.
type piece struct {
	from *entry
	diag.Span
	at diag.Pos // in the wrapper
}

func (w *wrapper) glue(format string, args ...any) { fmt.Fprintf(&w.source, format, args...) }

func (w *wrapper) quote(from *entry, part diag.Span) {
	w.pieces = append(w.pieces, piece{from, part, diag.Pos(w.source.Len())})
	w.source.WriteString(from.text()[part.Start:part.End])
}

// edit puts glue in place of a part of an entry.
type edit struct {
	diag.Span
	glue string
}

func insertion(at diag.Pos, glue string) edit { return edit{diag.Span{Start: at, End: at}, glue} }

// quoteEdited adds the entry up to its last token, with edits that do not overlap.
func (w *wrapper) quoteEdited(edits ...edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.Start - b.Start) })
	var done diag.Pos
	for _, e := range edits {
		w.quote(w.entry, diag.Span{Start: done, End: e.Start})
		w.glue("%s%s", e.glue, strings.Repeat("\n", strings.Count(w.entry.text()[e.Start:e.End], "\n")))
		done = e.End
	}
	w.quote(w.entry, span(int(done), w.entry.end()))
}

func (w *wrapper) file() correlator.Source {
	return correlator.Source{Name: w.entry.file(), Data: []byte(w.source.String())}
}

// parse parses the entry between two pieces of glue. The result's positions are ahead by len(before).
func (e *entry) parse(before, after string) (*ast.File, error) {
	w := &wrapper{entry: e}
	w.glue("%s", before)
	w.quoteEdited()
	w.glue("%s", after)
	file, errs := parser.Parse(e.file(), w.file().Data)
	if len(errs) > 0 {
		return nil, w.explain(errs)
	}
	return file, nil
}

// parseClosed is parse for an entry that may lack its last semicolon, which it then returns.
func (e *entry) parseClosed(before, after string) (file *ast.File, semicolon string, err error) {
	last := e.token(len(e.tokens) - 1)
	if last == ";" || last == "}" {
		if file, err = e.parse(before, after); err == nil || last == ";" {
			return file, "", err
		}
	}
	// A brace can end a dictionary as well as a block. If neither reading parses, the one with less wrong is meant.
	file, closedErr := e.parse(before, ";"+after)
	if err != nil && closedErr != nil && len(err.Error()) <= len(closedErr.Error()) {
		return nil, "", err
	}
	return file, ";", closedErr
}

// within returns the part of the entry that a node covers, given the glue that it was parsed behind.
func (e *entry) within(before string, n ast.Node) diag.Span {
	at := n.Where()
	return span(int(at.Start)-len(before), min(int(at.End)-len(before), e.end()))
}

// explain turns errors in the wrapper into errors in what was typed. It leaves any other error alone.
func (w *wrapper) explain(err error) error {
	source := diag.NewSource(w.entry.file(), w.source.String())
	faults := faultsIn(source, err)
	// Faults in glue follow from any in the typed text.
	if typed := slices.DeleteFunc(slices.Clone(faults), w.inGlue); len(typed) > 0 {
		faults = typed
	}
	var reports []string
	for _, fault := range faults {
		if report := string(w.locate(fault)); !slices.Contains(reports, report) {
			reports = append(reports, report)
		}
	}
	if len(reports) == 0 {
		return err
	}
	return compileError(strings.Join(append(reports, pinnedPattern.FindAllString(err.Error(), -1)...), "\n"))
}

func (w *wrapper) inGlue(fault *diag.Error) bool {
	return !slices.ContainsFunc(w.pieces, func(p piece) bool {
		return p.at <= fault.Span.Start && fault.Span.Start < p.at+p.End-p.Start
	})
}

// pinnedPattern matches what correlator.Replace adds after its diagnostics.
var pinnedPattern = regexp.MustCompile(`(?m)^\S+ can change only if .*$`)

// locate reports a fault at the typed text that holds it, or else at the end of the text before it.
func (w *wrapper) locate(fault *diag.Error) compileError {
	in := w.pieces[0]
	for _, p := range w.pieces {
		if p.at <= fault.Span.Start {
			in = p
		}
	}
	start := min(in.Start+max(fault.Span.Start-in.at, 0), in.End)
	end := min(start+fault.Span.End-fault.Span.Start, in.End)
	return in.from.errorAt(diag.Span{Start: start, End: end}, fault.Message, fault.Hint)
}

// faultsIn returns the compile errors that err has for one source, whichever backend it came from.
func faultsIn(source *diag.Source, err error) diag.List {
	if list, ok := errors.AsType[diag.List](err); ok {
		return slices.DeleteFunc(slices.Clone(list), func(e *diag.Error) bool { return e.Source.Name != source.Name })
	}
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok {
		return nil
	}
	var list diag.List
	for _, d := range refusal.Diagnostics {
		if d.File == source.Name {
			list = append(list, &diag.Error{Span: tokenAt(source.Text, d.Line, d.Column), Message: d.Message, Hint: d.Hint})
		}
	}
	return list
}

// tokenAt returns the token at a line and column. It stands in for the extent that an api.Diagnostic lacks.
func tokenAt(text string, line, column int) diag.Span {
	lines := strings.SplitAfterN(text, "\n", line)
	rest := []rune(lines[len(lines)-1])
	tail := string(rest[min(column-1, len(rest)):])
	start := len(text) - len(tail)
	return span(start, start+len(tokenPattern.FindString(tail)))
}

// hasDiagnostics reports whether err is a compile error of either backend.
func hasDiagnostics(err error) bool {
	refusal, refused := errors.AsType[*api.Error](err)
	return refused && len(refusal.Diagnostics) > 0 || errors.As(err, new(diag.List))
}
