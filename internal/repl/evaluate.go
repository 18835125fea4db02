package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
)

// The glue around an entry that is only being parsed.
const (
	inMonitor = "monitor M { "
	inAction  = inMonitor + "action onload() { "
	inPrint   = inAction + "print "
)

func membersOf(file *ast.File) []ast.Decl { return file.Decls[0].(*ast.MonitorDecl).Members }
func bodyOf(file *ast.File) []ast.Stmt    { return membersOf(file)[0].(*ast.ActionDecl).Body.Stmts }

// program is what an entry asks for, as the body of a monitor's onload.
type program struct {
	entry    *entry
	runs     bool   // the entry is the body, and not only members
	edits    []edit // to the body
	declares map[string]member
}

// reporting returns the program with an expression's text form passed to the session as a report of some kind.
func (s *session) reporting(p program, expression diag.Span, kind string) program {
	p.edits = append(slices.Clone(p.edits),
		insertion(expression.Start, fmt.Sprintf(`print "%s %s " + [`, s.name, kind)),
		insertion(expression.End, "].toString()"))
	return p
}

// soleExpression returns the entry's expression, if that is all that it holds.
func (e *entry) soleExpression() (ast.Expr, diag.Span) {
	file, _, err := e.parseClosed(inPrint, " } }")
	if err != nil || len(bodyOf(file)) != 1 {
		return nil, diag.Span{}
	}
	last := len(e.tokens) - 1
	if e.token(last) == ";" {
		last--
	}
	return bodyOf(file)[0].(*ast.Print).Value, diag.Span{Start: e.tokens[0].Start, End: e.tokens[last].End}
}

// evaluate runs statements, and shows the value of a final expression.
func (s *session) evaluate(ctx context.Context, e *entry) error {
	p := program{entry: e, runs: true}
	result, at := e.soleExpression()
	closed := e.token(len(e.tokens)-1) == ";"
	if result == nil {
		file, semicolon, err := e.parseClosed(inAction, " } }")
		if err != nil {
			return err
		}
		body := bodyOf(file)
		if closed = semicolon == ""; len(body) == 0 {
			return nil
		}
		p.declares, p.edits = s.hoist(e, body)
		if last, ok := body[len(body)-1].(*ast.ExprStmt); ok && !ast.IsListener(last.X) {
			result, at = last.X, e.within(inAction, last)
			if e.text()[at.End-1] == ';' {
				at.End--
			}
		}
	}
	variants := []program{p}
	if _, mayLackValue := result.(*ast.Call); mayLackValue {
		variants = []program{s.reporting(p, at, valueReport), p}
	} else if result != nil {
		variants = []program{s.reporting(p, at, valueReport)}
	}
	var err error
	for _, variant := range variants {
		if !closed {
			variant.edits = append(variant.edits, insertion(diag.Pos(e.end()), ";"))
		}
		if err = s.run(ctx, variant); !isCompileError(err) {
			break
		}
	}
	return err
}

func isCompileError(err error) bool {
	_, is := errors.AsType[compileError](err)
	return is
}

// hoist makes globals of the variables that the body declares, and assignments of their declarations.
func (s *session) hoist(e *entry, body []ast.Stmt) (declared map[string]member, edits []edit) {
	declared = map[string]member{}
	var previous *ast.VarDecl
	for _, statement := range body {
		d, ok := statement.(*ast.VarDecl)
		if !ok {
			continue
		}
		m, name := member{from: e, part: e.within(inAction, d.Type), typeName: s.spell(d.Type)}, e.within(inAction, d.Name)
		if previous != nil && previous.Start == d.Start { // "T a, b;"
			i, _ := slices.BinarySearchFunc(e.tokens, name.Start, func(t token, at diag.Pos) int { return int(t.Start - at) })
			edits = append(edits, edit{e.tokens[i-1].Span, ";"})
		} else {
			edits = append(edits, edit{Span: m.part})
		}
		if d.Init == nil {
			edits = append(edits, insertion(name.End, " := new "+m.typeName))
		}
		declared[d.Name.Name], previous = m, d
	}
	return declared, edits
}

// declare adds actions, constants and imports to the scope.
func (s *session) declare(ctx context.Context, e *entry) error {
	file, semicolon, err := e.parseClosed(inMonitor, " }")
	if err != nil {
		return err
	}
	p := program{entry: e, declares: map[string]member{}}
	for _, decl := range membersOf(file) {
		m, name := member{from: e, part: e.within(inMonitor, decl)}, ""
		if int(m.part.End) == e.end() {
			m.closer = semicolon
		}
		switch d := decl.(type) {
		case *ast.ActionDecl:
			name = d.Name.Name
		case *ast.ConstDecl:
			name = d.Name.Name
		case *ast.ImportDecl:
			name = d.Alias.Name
		default:
			return e.errorAt(m.part, "this cannot follow an action, constant or import", "make it an entry of its own")
		}
		p.declares[name] = m
	}
	return s.run(ctx, p)
}

// catcher ends the body's try statement. It reports an exception as the correlator would log it, but without
// counting as the correlator's fault or depending on its log level.
const catcher = ` } catch (` + exceptionType + ` $e) {` +
	` print "%[1]s ` + errorReport + ` " + $e.getType() + " - " + $e.getMessage();` +
	` com.apama.exceptions.StackTraceElement $f; for $f in $e.getStackTrace() {` +
	` print "%[1]s ` + frameReport + ` \t" + $f.getTypeName() + "." + $f.getActionName() + "() " +` +
	` $f.getFilename() + ":" + $f.getLineNumber().toString(); } } }`

// wrap writes the monitor that runs a program.
func (s *session) wrap(p program, monitor string) *wrapper {
	visible := maps.Clone(s.members)
	maps.Copy(visible, p.declares)
	needed, names := needs(p.entry.names(), visible)

	w := &wrapper{entry: p.entry}
	w.glue("%s%smonitor %s { .%s %s; action onload() { try { ",
		s.packageLine(), s.usingLines(names), monitor, s.name, correlator.SharedGlobals)
	if p.runs {
		if slices.ContainsFunc(p.entry.tokens, func(t token) bool { return t.text == "monitor.subscribe" }) {
			w.glue("on .%s() {} ", s.name) // a subscription lasts only as long as its instance
		}
		w.quoteEdited(p.edits...)
	}
	w.glue(catcher, s.name)
	for _, name := range sortedKeys(needed) {
		m := needed[name]
		if w.glue(" "); m.from == p.entry || m.typeName == "" {
			w.quote(m.from, m.part)
		} else {
			w.glue("%s", m.typeName)
		}
		if w.glue("%s", m.closer); m.typeName != "" {
			w.glue(" #%s;", name)
		}
	}
	w.glue(" }")
	return w
}

// run injects a program and lets it settle. If it leaves listeners behind, it joins the live entries.
func (s *session) run(ctx context.Context, p program) error {
	monitor := fmt.Sprintf("%s_%d", s.name, p.entry.number)
	w, fullName := s.wrap(p, monitor), s.qualify(monitor)
	sources := []correlator.Source{w.file()}
	if _, loaded := s.events[s.name]; !loaded {
		sources = slices.Insert(sources, 0, correlator.Source{Name: "<repl>", Data: []byte("event " + s.name + " {}")})
		s.hasCode = true
	}
	s.out.takeOutcome()
	if err := s.inject(ctx, false, []string{fullName}, sources...); err != nil {
		return w.explain(err)
	}
	s.live = append(s.live, &liveEntry{entry: p.entry, monitor: fullName})
	err := s.backend.settle(ctx)
	threw := s.out.threw()
	for name, m := range p.declares {
		// An entry that failed may not have got as far as the declaration, so it hides no older variable.
		if _, older := s.members[name]; !older || !threw && !s.interrupted.Load() {
			s.members[name] = m
		}
	}
	return err
}
