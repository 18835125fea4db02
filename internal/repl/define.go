package repl

import (
	"context"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
)

// define injects events, monitors and aggregates, and keeps package and using lines for later entries.
func (s *session) define(ctx context.Context, e *entry) error {
	if e.token(0) == "package" && strings.TrimSuffix(e.token(1), ";") == "" && len(e.tokens) <= 2 {
		s.pkg = ""
		return nil
	}
	file, semicolon, err := e.parseClosed("", "")
	if err != nil {
		return err
	}
	next, header := s.scope, edit{}
	if file.Package != nil {
		next.pkg, header.End = file.Package.Name, diag.Pos(e.end())
		if i := slices.IndexFunc(e.tokens, func(t token) bool { return t.text == ";" }); i >= 0 {
			header.End = e.tokens[i].End
		} else {
			semicolon = ""
		}
	}
	own, monitors := definedBy(file, next.pkg)
	for _, u := range file.Usings {
		own = append(own, types.ShortName(u.Name))
	}
	w := &wrapper{entry: e}
	w.glue("%s%s", next.packageLine(), next.usingLines(slices.DeleteFunc(e.names(), func(name string) bool {
		return slices.Contains(own, name)
	})))
	w.quoteEdited(header)
	w.glue("%s", semicolon)
	if len(own) > 0 {
		if err := s.inject(ctx, len(file.Decls) > 0, monitors, w.file()); err != nil {
			return w.explain(err)
		}
	}
	s.pkg = next.pkg
	for _, u := range file.Usings {
		s.usings[types.ShortName(u.Name)] = u.Name
	}
	return s.backend.settle(ctx)
}

// definedBy returns the short names that a file defines, and the full names of its monitors.
func definedBy(file *ast.File, pkg string) (names, monitors []string) {
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.EventDecl:
			names = append(names, d.Name.Name)
		case *ast.AggregateDecl:
			names = append(names, d.Name.Name)
		case *ast.MonitorDecl:
			names, monitors = append(names, d.Name.Name), append(monitors, (&scope{pkg: pkg}).qualify(d.Name.Name))
		}
	}
	return names, monitors
}

// load injects the sources and sends the event files that the paths name.
func (s *session) load(ctx context.Context, paths []string) error {
	if slices.Contains(paths, "-") {
		return sources.UsageError("standard input is where the entries come from; name a file")
	}
	plan, err := sources.Load(paths, nil, nil)
	if err != nil {
		return err
	}
	for _, step := range plan.Steps {
		if step.Events != nil {
			err = s.sendFile(ctx, step.Events)
		} else {
			err = s.inject(ctx, true, monitorsIn(step.Sources), step.Sources...)
		}
		if err != nil {
			return err
		}
		if err := s.backend.settle(ctx); err != nil {
			return err
		}
	}
	return nil
}

func monitorsIn(list []correlator.Source) (all []string) {
	for _, source := range list {
		file, _ := parser.Parse(source.Name, source.Data)
		pkg := ""
		if file.Package != nil {
			pkg = file.Package.Name
		}
		_, monitors := definedBy(file, pkg)
		all = append(all, monitors...)
	}
	return all
}

// inject lets Ctrl-C know of the monitors meanwhile.
func (s *session) inject(ctx context.Context, replace bool, monitors []string, list ...correlator.Source) error {
	s.loading.Store(&monitors)
	defer s.loading.Store(nil)
	return s.backend.inject(ctx, replace, list...)
}
