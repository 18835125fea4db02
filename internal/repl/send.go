package repl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

// typedEvent is an entry of the form Type(...) or "channel",Type(...).
type typedEvent struct {
	*entry
	channel string // with its quotes and comma; empty for the default one
	start   int    // the token that names the type
}

// asEvent returns nil if the entry has another form.
func (e *entry) asEvent() *typedEvent {
	v := &typedEvent{entry: e}
	if strings.HasPrefix(e.token(0), `"`) && e.token(1) == "," {
		v.channel, v.start = e.token(0)+",", 2
	}
	if e.token(v.start+1) != "(" || !e.tokens[v.start].isName() {
		return nil
	}
	depth := 0
	for i := v.start + 1; i < len(e.tokens); i++ {
		if e.token(i) == "(" {
			depth++
		} else if e.token(i) == ")" {
			depth--
		}
		if depth > 0 {
			continue
		}
		if next := e.token(i + 1); next == "" || next == ";" && e.token(i+2) == "" {
			return v
		}
		break
	}
	return nil
}

// eventType returns the full name of the event's type, or "" if the entry is a call of something else.
func (s *session) eventType(v *typedEvent) string {
	if _, hidden := s.members[v.token(v.start)]; hidden && v.channel == "" {
		return ""
	}
	return s.events[s.resolve(v.token(v.start))].Name
}

// sendEvent tries the entry as event text, which needs no compiling, and then as an expression.
func (s *session) sendEvent(ctx context.Context, v *typedEvent, typeName string) error {
	var refusal error
	if text, literal := s.eventText(v); literal {
		if refusal = s.sendLine(ctx, v.channel+text); !errors.As(refusal, new(rejection)) {
			return refusal
		}
	}
	fields := &entry{number: v.number, line: v.line}
	from := v.tokens[v.start].Start
	fields.tokens = v.tokens[v.start:]
	fields.typed.WriteString(strings.Map(blankOut, v.text()[:from]) + v.text()[from:])
	x, at := fields.soleExpression()
	call, ok := x.(*ast.Call)
	if !ok && refusal != nil {
		return refusal
	} else if !ok {
		_, _, err := fields.parseClosed(inPrint, " } }")
		return err
	}
	if err := s.refresh(ctx); err != nil {
		return err
	}
	p := program{entry: v.entry, runs: true, edits: append(s.wholeNumbers(fields, call, typeName), edit{Span: span(0, int(from))})}
	if p = s.reporting(p, at, eventReport); int(at.End) == v.end() {
		p.edits = append(p.edits, insertion(at.End, ";"))
	}
	if err := s.run(ctx, p); err != nil {
		return err
	}
	if text := s.out.takeOutcome().event; text != "" {
		return s.sendLine(ctx, v.channel+text)
	}
	return nil
}

// blankOut hides a character, and keeps the positions of those after it.
func blankOut(r rune) rune {
	if r == '\n' || r >= 0x80 {
		return r
	}
	return ' '
}

// eventText returns the event on one line with full type names. It is not literal if it has to be computed.
func (s *session) eventText(v *typedEvent) (text string, literal bool) {
	var line strings.Builder
	for i := v.start; i < len(v.tokens); i++ {
		t := v.token(i)
		_, isMember := s.members[v.tokens[i].head()]
		isSign := (t == "-" || t == "+") && strings.Contains("([{,:", v.token(i-1))
		if isMember && i > v.start || strings.Contains("+-*/%=", t) && !isSign {
			return "", false
		}
		if i > v.start && v.tokens[i].Start > v.tokens[i-1].End {
			line.WriteByte(' ')
		}
		if full := s.resolve(t); full != "" {
			t = full
		}
		line.WriteString(t)
	}
	return line.String(), true
}

// wholeNumbers lets a whole number stand for a float or decimal field, as it can in event text.
func (s *session) wholeNumbers(e *entry, call *ast.Call, typeName string) (edits []edit) {
	fields := s.events[typeName].Fields
	for i, arg := range call.Args[:min(len(call.Args), len(fields))] {
		if signed, ok := arg.(*ast.Unary); ok {
			arg = signed.X
		}
		suffix := map[string]string{"float": ".0", "decimal": ".0d"}[fields[i].Type]
		if number, ok := arg.(*ast.IntLit); ok && suffix != "" {
			edits = append(edits, edit{e.within(inPrint, number), fmt.Sprint(number.Value, suffix)})
		}
	}
	return edits
}

// rejection is why the correlator did not take a line.
type rejection string

func (r rejection) Error() string { return string(r) }

// sendLine sends one line of an event file, and lets it settle.
func (s *session) sendLine(ctx context.Context, line string) error {
	var refusal error
	err := s.backend.send(ctx, strings.NewReader(line+"\n"), func(r api.Rejection) { refusal = rejection(r.Cause) })
	if err != nil {
		return err
	}
	if refusal != nil {
		return refusal
	}
	return s.backend.settle(ctx)
}

// warnIfUnheard explains why an event on a channel is about to do nothing.
func (s *session) warnIfUnheard(ctx context.Context, v *typedEvent) error {
	heard := func() bool {
		return v.channel == "" || v.channel == `"",` ||
			slices.ContainsFunc(s.channels(), func(name string) bool { return quoted(name)+"," == v.channel })
	}
	if heard() {
		return nil
	}
	err := s.refresh(ctx)
	if err == nil && !heard() {
		s.out.notice("no context subscribes to %s; monitor.subscribe(%[1]s) would", v.token(0))
	}
	return err
}

// unknownEvent reports a channel line whose type is not loaded, or a short name that several types have.
func (s *session) unknownEvent(v *typedEvent) error {
	name := v.tokens[v.start]
	if full := s.short[name.text]; len(full) > 1 && s.members[name.text].from == nil {
		return v.errorAt(name.Span, "several types are called "+name.text, "write "+strings.Join(full, " or "))
	}
	if v.channel == "" {
		return nil
	}
	hint := diag.Nearest(name.text, slices.Concat(sortedKeys(s.events), sortedKeys(s.short)))
	if hint != "" {
		hint = "did you mean " + hint + "?"
	}
	return v.errorAt(name.Span, "no event type "+name.text+" is loaded", hint)
}

func (s *session) sendFile(ctx context.Context, file *sources.EventFile) error {
	if sources.FormatOf(file.Name).ByName() {
		return fmt.Errorf("%s: only .evt files can be sent from here", file.Name)
	}
	lines, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()
	return s.backend.send(ctx, lines, func(r api.Rejection) { s.out.fail(fmt.Sprintf("%s:%d: %s", file.Name, r.Line, r.Cause)) })
}
