package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// definition is an event, monitor or aggregate as it is written.
type definition struct {
	decl     ast.Decl
	kind     types.Kind
	name     *ast.Ident
	fullName string
	members  []ast.Decl
	nested   bool // inside the last monitor before it
}

// definitions lists what a file defines, in textual order.
func definitions(f *ast.File) []definition {
	var all []definition
	var add func(decls []ast.Decl, prefix string, nested bool)
	add = func(decls []ast.Decl, prefix string, nested bool) {
		for _, decl := range decls {
			def := definition{decl: decl, nested: nested}
			switch d := decl.(type) {
			case *ast.EventDecl:
				def.kind, def.name, def.members = types.KindEvent, d.Name, d.Members
			case *ast.MonitorDecl:
				def.kind, def.name, def.members = types.KindMonitor, d.Name, d.Members
			case *ast.AggregateDecl:
				def.kind, def.name, def.members = types.KindAggregate, d.Name, d.Members
			default:
				continue
			}
			def.fullName = prefix + def.name.Name
			all = append(all, def)
			if def.kind == types.KindMonitor && !nested {
				add(def.members, def.fullName+".", true)
			}
		}
	}
	add(f.Decls, packagePrefix(f), false)
	return all
}

// owner is a definition while it is being checked.
type owner struct {
	definition
	typ     *types.Type
	repeats *types.Type // the loaded event with the same text, which the file uses in place of typ
	space   *namespace
	uses    map[*types.Type]bool

	actions     []writtenAction
	initialised []writtenGlobal
}

type writtenAction struct {
	decl   *ast.ActionDecl
	action *types.Action
}

type writtenGlobal struct {
	decl  *ast.FieldDecl
	index int
}

func (c *checker) declareTypes() {
	fileSpace := newNamespace(nil)
	var monitorSpace *namespace // nil while the enclosing monitor is one that was rejected
	for _, def := range definitions(c.file) {
		if def.nested && monitorSpace == nil {
			continue
		}
		o := c.declareType(def)
		if !def.nested {
			monitorSpace = nil
		}
		switch {
		case o == nil:
			continue
		case def.nested:
			o.space = monitorSpace
		case def.kind == types.KindMonitor:
			monitorSpace = newNamespace(o.typ)
			o.space = monitorSpace
		default:
			o.space = fileSpace
		}
		c.owners = append(c.owners, o)
	}
}

// declareType returns nil when the name cannot be given to this definition.
func (c *checker) declareType(def definition) *owner {
	if types.Predeclared(def.name.Name) != nil || types.Predeclared(def.fullName) != nil {
		c.errBuiltInName(def.name)
		return nil
	}
	if first := c.declared[def.fullName]; first != nil {
		c.errDefinedTwice(def.name, first)
		return nil
	}
	o := &owner{definition: def, uses: map[*types.Type]bool{}}
	whole := def.decl.Where()
	if event, ok := def.decl.(*ast.EventDecl); ok && len(event.Annotations) > 0 {
		whole.Start = event.Annotations[0].Start
	}
	o.typ = types.Declare(def.kind, def.fullName, &types.Declaration{Source: c.file.Source, Span: whole, NameSpan: def.name.Span})
	c.declared[def.fullName] = o.typ
	if c.surveying {
		return o
	}
	switch loaded := c.scope.Lookup(def.fullName); {
	case loaded == nil:
	case loaded.Kind != def.kind || def.kind == types.KindMonitor:
		c.errAlreadyLoaded(def.name, loaded)
	case !sameText(loaded.Declaration, o.typ.Declaration):
		c.errDifferentDefinition(def.name, loaded)
	default:
		o.repeats, c.declared[def.fullName] = loaded, loaded
	}
	return o
}

func (c *checker) declareMembers() {
	o := c.owner
	switch d := o.decl.(type) {
	case *ast.EventDecl:
		o.typ.Declaration.Annotations = c.annotations(d.Annotations, onEvent)
	case *ast.MonitorDecl:
		o.typ.Declaration.Persistent = d.Persistent
	}
	table := make(memberTable, len(o.members))
	c.tables[o.typ] = table
	for _, decl := range o.members {
		m := c.declareMember(decl)
		if m.name == nil {
			continue
		}
		if first, taken := table[m.name.Name]; taken {
			c.errRedeclared(m.name, first.name)
		} else {
			table[m.name.Name] = m
		}
	}
	if o.kind == types.KindMonitor && table["onload"].action == nil {
		c.errMissingOnload(o)
	}
	if d, ok := o.decl.(*ast.AggregateDecl); ok {
		c.checkAggregate(d)
	}
}

func (c *checker) declareMember(decl ast.Decl) member {
	switch d := decl.(type) {
	case *ast.FieldDecl:
		return member{kind: fieldMember, name: d.Name, index: c.declareField(d)}
	case *ast.ConstDecl:
		return member{kind: constantMember, name: d.Name, constant: c.declareConstant(d)}
	case *ast.ActionDecl:
		return member{kind: actionMember, name: d.Name, action: c.declareAction(d)}
	case *ast.ImportDecl:
		plugin := c.scope.Plugin(d.Plugin.Value)
		if plugin == nil {
			c.errUnknownPlugin(d.Plugin)
		}
		return member{kind: pluginMember, name: d.Alias, plugin: plugin}
	}
	return member{} // a nested definition, which is an owner itself
}

func (c *checker) declareField(d *ast.FieldDecl) int {
	o := c.owner
	index := len(o.typ.Fields)
	if index == types.MaxFields {
		c.errTooManyFields(d.Name, o.typ)
	}
	o.typ.Fields = append(o.typ.Fields, types.Field{Name: d.Name.Name, Type: c.resolveType(d.Type), Wildcard: d.Wildcard})
	if declared := o.typ.Declaration; o.kind == types.KindMonitor {
		if declared.FieldSpans == nil {
			declared.FieldSpans = map[string]diag.Span{}
		}
		declared.FieldSpans[d.Name.Name] = d.Name.Span
	}
	if d.Wildcard && o.kind != types.KindEvent {
		c.errWildcardGlobal(d.Name)
	}
	if d.Init != nil {
		switch o.kind {
		case types.KindEvent:
			c.errFieldInitialiser(d)
		case types.KindAggregate:
			c.errAggregateInitialiser(d)
		default:
			o.initialised = append(o.initialised, writtenGlobal{d, index})
		}
	}
	return index
}

func (c *checker) declareConstant(d *ast.ConstDecl) *types.Constant {
	k := &types.Constant{Name: d.Name.Name, Type: c.resolveType(d.Type)}
	c.owner.typ.Constants = append(c.owner.typ.Constants, k)
	switch {
	case k.Type == c.invalid:
	case !k.Type.IsPrimitive():
		c.errConstantType(d.Type, k.Type)
	default:
		k.Value = c.literalValue(d.Value, k.Type, asConstant(k.Name))
	}
	return k
}

// literalValue returns the value of e, which must be a literal of the primitive type t.
func (c *checker) literalValue(e ast.Expr, t *types.Type, p place) any {
	k := literal(e)
	if k == nil {
		if _, reported := e.(*ast.Bad); !reported {
			c.errNotLiteral(e, p)
		}
		return nil
	}
	if k.Type != t {
		c.errLiteralType(e, k.Type, t, p)
	}
	return k.Value
}

func (c *checker) declareAction(d *ast.ActionDecl) *types.Action {
	o := c.owner
	a := &types.Action{Name: d.Name.Name, Owner: o.typ, Static: d.Static, ParamNames: make([]string, len(d.Params))}
	if d.Static && o.kind != types.KindEvent {
		c.errStaticInMonitor(d.Name)
		a.Static = false
	}
	for _, note := range c.annotations(d.Annotations, onAction) {
		a.SideEffectFree = a.SideEffectFree || note.Name == sideEffectFree
	}
	params := make([]*types.Type, len(d.Params))
	for i, p := range d.Params {
		a.ParamNames[i], params[i] = p.Name.Name, c.resolveType(p.Type)
	}
	var result *types.Type
	if d.Result != nil {
		result = c.resolveType(d.Result)
	}
	a.Type = types.ActionOf(params, result)
	c.checkLifeCycle(d, a)
	o.typ.Actions = append(o.typ.Actions, a)
	o.actions = append(o.actions, writtenAction{d, a})
	return a
}

// checkLifeCycle checks the signature of an action that the correlator calls by its name.
func (c *checker) checkLifeCycle(d *ast.ActionDecl, a *types.Action) {
	switch a.Name {
	case "onload", "ondie", "onunload":
		if a.Owner.Kind != types.KindMonitor {
			return
		}
	case "onBeginRecovery", "onConcludeRecovery":
	default:
		return
	}
	params := a.Type.Params
	takesCause := a.Name == "ondie" &&
		slices.Equal(params, []*types.Type{types.OptionalOf(types.Exception), types.OptionalOf(types.String)})
	if (len(params) > 0 && !takesCause || a.Type.Result != nil || a.Static) && !c.broken(a.Type) {
		c.errLifeCycle(d.Name)
	}
}

// rejectEndlessEvents finds the events that contain themselves with no container in between, or are too large.
func (c *checker) rejectEndlessEvents() {
	const unseen, open, closed = 0, 1, 2
	state := make(map[*types.Type]int, len(c.owners))
	var visit func(t *types.Type)
	visit = func(t *types.Type) {
		table, written := c.tables[t]
		if !written || state[t] != unseen {
			return
		}
		state[t] = open
		for i := range t.Fields {
			if f := &t.Fields[i]; state[f.Type] == open {
				c.errContainsItself(table[f.Name].name, f.Type)
				f.Type = c.invalid
			} else {
				visit(f.Type)
			}
		}
		state[t] = closed
		if tooLarge(t) && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return tooLarge(f.Type) }) {
			c.errTooManyNestedFields(t)
		}
	}
	for _, o := range c.owners {
		visit(o.typ)
	}
}

func tooLarge(t *types.Type) bool { return t.NestedFields() > types.MaxNestedFields }

// constant makes the expression for a named constant.
func constant(n ast.Node, k *types.Constant) ir.Expr {
	return &ir.Const{Typed: typed(n, k.Type), Value: k.Value}
}
