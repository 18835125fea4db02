// Package check resolves the names in a syntax tree, checks its types and writes the result as an ir.Unit.
//
// A file is checked in three passes, so that the order within it is free: the names of its types, their
// members, then the bodies. Whatever has been reported gets the type checker.invalid, which fits
// everywhere, so one fault gives one error. All wording is in errors.go, stream_errors.go and hints.go.
package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// Scope is what has been loaded before the file.
type Scope interface {
	// Lookup returns the event, aggregate or monitor with this full name, or nil.
	Lookup(fullName string) *types.Type
	// Names lists the full names that Lookup knows, in any order. It is called only to explain an error.
	Names() []string
	// Plugin returns the plug-in that programs import by this name, or nil.
	Plugin(name string) *types.Plugin
}

// File checks one file, and returns every error in order of position. It changes neither the tree nor anything
// in the scope.
//
// With errors, the unit has only Types and Monitors, so that files which use them can still be checked. Neither
// it nor theirs may be compiled. The same goes for a file with syntax errors, since an ast.Bad counts as reported.
func File(f *ast.File, scope Scope) (*ir.Unit, diag.List) {
	c := newChecker(f, scope)
	c.run()
	if len(c.errs) > 0 {
		c.errs.Sort()
		c.unit.Funcs = nil
		// The parser reads "x += y" as "x := x + y", in which a fault in x is met twice.
		return c.unit, slices.CompactFunc(c.errs, func(a, b *diag.Error) bool { return a.Span == b.Span })
	}
	return c.unit, nil
}

// invalidType is the same for all files, since the members of a faulty file's types can have it.
var invalidType = types.Declare(types.KindEvent, "?", nil)

type checker struct {
	file    *ast.File
	scope   Scope
	unit    *ir.Unit
	errs    diag.List
	invalid *types.Type

	// surveying is set by Order, which wants only to know the types that the file names.
	surveying bool
	named     map[*types.Type]bool

	declared map[string]*types.Type // by full name
	usings   map[string]*types.Type // by short name
	owners   []*owner
	tables   map[*types.Type]memberTable
	builtIns map[memberKey]member // the type's own search goes through all its written members first

	// Traits cannot be asked for until every field is known, so dictionary keys wait here until then.
	fieldsKnown bool
	waitingKeys []writtenKey

	owner *owner // the declaration being checked
	body  body   // the action being checked
	vars  variables
}

func newChecker(f *ast.File, scope Scope) *checker {
	return &checker{
		file:     f,
		scope:    scope,
		unit:     &ir.Unit{Source: f.Source},
		invalid:  invalidType,
		named:    map[*types.Type]bool{},
		declared: map[string]*types.Type{},
		usings:   map[string]*types.Type{},
		tables:   map[*types.Type]memberTable{},
		builtIns: map[memberKey]member{},
		vars:     variables{visible: map[string]*variable{}},
	}
}

func (c *checker) run() {
	c.declareTypes()
	c.resolveUsings()
	for _, c.owner = range c.owners {
		c.declareMembers()
	}
	c.rejectEndlessEvents()
	c.fieldsKnown = true
	for _, k := range c.waitingKeys {
		c.requireKey(k.at, k.typ)
	}
	for _, c.owner = range c.owners {
		if c.owner.repeats != nil {
			c.compareRepeat()
		} else {
			c.checkBodies()
		}
	}
}

func (c *checker) checkBodies() {
	o := c.owner
	if o.typ.Kind == types.KindMonitor {
		c.unit.Monitors = append(c.unit.Monitors, &ir.Monitor{Type: o.typ, Inits: c.initialisers()})
	} else {
		c.unit.Types = append(c.unit.Types, o.typ)
	}
	for _, a := range o.actions {
		c.unit.Funcs = append(c.unit.Funcs, c.function(a.decl, a.action))
	}
}

func (c *checker) initialisers() []*ir.Assign {
	c.body = body{}
	var inits []*ir.Assign
	for _, g := range c.owner.initialised {
		t := c.owner.typ.Fields[g.index].Type
		inits = append(inits, &ir.Assign{
			At:     at(g.decl.Name),
			Target: &ir.GlobalRef{Typed: typed(g.decl.Name, t), Index: g.index},
			Value:  c.stored(g.decl.Init, t, asVariable(g.decl.Name.Name)),
		})
	}
	return inits
}

func (c *checker) function(d *ast.ActionDecl, a *types.Action) *ir.Func {
	fn := &ir.Func{At: at(d.Name), Action: a, Params: make([]*ir.Local, len(d.Params))}
	if a.HasReceiver() {
		fn.Self = &ir.Local{Name: "self", Type: a.Owner}
	}
	c.body = body{action: a, self: fn.Self}
	outer := c.openScope()
	for i, p := range d.Params {
		fn.Params[i] = c.declare(p.Name, a.Type.Params[i]).local
	}
	fn.Body = c.block(d.Body)
	c.closeScope(outer)
	c.vars.ended = c.vars.ended[:0]
	if result := a.Type.Result; result != nil && result != c.invalid && !c.body.unreachable {
		c.errMissingReturn(d)
	}
	return fn
}

func at(n ast.Node) ir.At { return ir.At{Pos: n.Where().Start} }

func typed(n ast.Node, t *types.Type) ir.Typed { return ir.Typed{At: at(n), Type: t} }

// bad stands for an expression whose fault has been reported.
func (c *checker) bad(n ast.Node) ir.Expr { return &ir.New{Typed: typed(n, c.invalid)} }

// broken reports whether a fault in t has been reported. Only the type of a written action can have an
// invalid part without being invalid itself.
func (c *checker) broken(t *types.Type) bool {
	if t == nil {
		return false
	}
	for _, p := range t.Params {
		if p == c.invalid {
			return true
		}
	}
	return t == c.invalid || t.Result == c.invalid
}
