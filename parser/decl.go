package parser

import "github.com/weir-epl/weir/lang/ast"

func (p *parser) fileItem() {
	file := p.file
	switch first := p.tokens[p.next]; first.kind {
	case kPackage:
		name := p.packageOrUsing()
		if file.Package != nil {
			p.report(first.Span, "a file has only one 'package'", "")
			return
		}
		if len(file.Usings)+len(file.Decls) > 0 {
			p.report(first.Span, "'package' must come first in the file", "")
		}
		file.Package = name
	case kUsing:
		file.Usings = append(file.Usings, p.packageOrUsing())
		if len(file.Decls) > 0 {
			p.report(first.Span, "'using' must come before the file's events, monitors and aggregates", "")
		}
	case tAtSign, kEvent, kMonitor, kPersistent, kAggregate:
		for _, d := range p.declaration(nil) {
			if _, name := definition(d); name == nil {
				p.reportLoss(first.Span, "only an event can be annotated outside a monitor or event", "")
			} else {
				file.Decls = append(file.Decls, d)
			}
		}
	default:
		panic(p.unexpected("'monitor', 'event' or 'aggregate'").withHint(fileItemHint(first.kind)))
	}
}

func fileItemHint(k kind) string {
	switch {
	case k == kImport:
		return "'using a.b.Name;' names a type of another package; 'import' loads a plug-in, inside a monitor or event"
	case k == kAction, k == kStatic, k == kConstant, k == kSimpleType, k == kGenericType:
		return "actions, constants and variables belong inside a monitor or event"
	case k.startsStatement():
		return statementsInActions
	}
	return ""
}

const statementsInActions = "statements belong inside an action, such as a monitor's 'action onload() { ... }'"

func (p *parser) packageOrUsing() *ast.QName {
	name := match[packageOrUsing](p).Name.(*ast.QName)
	p.semicolon()
	return name
}

// members parses the body of an event, monitor or aggregate.
func (p *parser) members() []ast.Decl {
	var members []ast.Decl
	p.body(inMembers, func() { members = p.declaration(members) })
	return members
}

// declaration appends to list what the next declaration declares.
func (p *parser) declaration(list []ast.Decl) []ast.Decl {
	annotations := p.annotations()
	start := p.here()
	switch k := p.peek(); {
	case k == kEvent && p.ahead(2).kind != tSemicolon:
		g := match[eventDecl](p)
		return append(list, &ast.EventDecl{
			Span: p.since(start), Annotations: annotations, Name: asName(g.Name),
			Members: p.ownMembers("event", g.Members),
		})
	case k == kStatic, k == kAction && p.ahead(1).kind != tLt:
		g := match[actionDecl](p)
		return append(list, &ast.ActionDecl{
			Span: p.since(start), Annotations: annotations, Static: g.Static, Name: asName(g.Name),
			Params: params(g.Params), Result: asType(g.Result), Body: asBlock(g.Body),
		})
	}
	list = p.plainDeclaration(list)
	if len(annotations) > 0 {
		p.report(annotations[0].Span, "only an event or an action can be annotated", "")
	}
	return list
}

// plainDeclaration parses the declarations that take no annotation.
func (p *parser) plainDeclaration(list []ast.Decl) []ast.Decl {
	start := p.here()
	switch k := p.peek(); k {
	case kMonitor, kPersistent:
		g := match[monitorDecl](p)
		return append(list, &ast.MonitorDecl{
			Span: p.since(start), Persistent: g.Persistent, Name: asName(g.Name),
			Members: p.ownMembers("monitor", g.Members),
		})
	case kAggregate:
		g := match[aggregateDecl](p)
		return append(list, &ast.AggregateDecl{
			Span: p.since(start), Bounded: g.Bounded, Unbounded: g.Unbounded, Name: asName(g.Name),
			Params: params(g.Params), Result: asType(g.Result), Members: p.ownMembers("aggregate", g.Members),
		})
	case kConstant:
		g := match[constDecl](p)
		p.endStatement(g.Value)
		return append(list, &ast.ConstDecl{
			Span: p.since(start), Type: asType(g.Type), Name: asName(g.Name), Value: p.initialiser(g.Value),
		})
	case kImport:
		g := match[importDecl](p)
		p.semicolon()
		return append(list, &ast.ImportDecl{Span: p.since(start), Plugin: g.Plugin.(*ast.StringLit), Alias: asName(g.Alias)})
	case kWildcard, kSimpleType, kGenericType, kAction, tName, tDot:
		return p.fields(list)
	}
	f := p.unexpected("a field, a constant or an action")
	switch k := p.peek(); {
	case k.startsStatement():
		f.hint = statementsInActions
	case k == kUsing, k == kPackage:
		f.hint = "it belongs at the top of the file"
	}
	panic(f)
}

func (p *parser) fields(list []ast.Decl) []ast.Decl {
	start := p.here()
	wildcard := p.accept(kWildcard)
	if second := p.ahead(1).kind; p.peek() == tName && (second == tAssign || second == tLParen) {
		panic(p.unexpected("a field, a constant or an action").withHint(statementsInActions))
	}
	g := p.variables()
	for _, v := range g.Vars {
		list = append(list, &ast.FieldDecl{
			Span: p.since(start), Wildcard: wildcard, Type: asType(g.Type), Name: asName(v.Name), Init: p.initialiser(v.Init),
		})
	}
	return list
}

func (p *parser) variables() *variables {
	g := match[variables](p)
	last := g.Vars[len(g.Vars)-1]
	if last.Init == nil && p.peek() == tLParen {
		panic(p.expected("';' or ':='").withHint(actionForm))
	}
	p.endStatement(last.Init)
	return g
}

// initialiser checks a value given outside any action.
func (p *parser) initialiser(value ast.Expr) ast.Expr {
	if !ast.IsListener(value) {
		return value
	}
	p.reportLoss(value.Where(), "a listener can be set up only inside an action", "assign it in 'onload'")
	return &ast.Bad{Span: value.Where()}
}

func (p *parser) annotations() []*ast.Annotation {
	var list []*ast.Annotation
	for p.peek() == tAtSign {
		start := p.here()
		g := match[annotation](p)
		list = append(list, &ast.Annotation{Span: p.since(start), Name: g.Name.(*ast.QName), Args: g.Args})
	}
	return list
}

// ownMembers drops and reports the definitions that cannot stand inside owner.
func (p *parser) ownMembers(owner string, parsed membersRule) []ast.Decl {
	members := asMembers(parsed)
	kept := members[:0]
	for _, m := range members {
		inner, name := definition(m)
		if inner == "" || owner == "monitor" && inner != "monitor" {
			kept = append(kept, m)
			continue
		}
		p.file.Incomplete = true
		if p.unclosed == 0 {
			p.report(name.Span, inner+" "+quote(name.Name)+" cannot be defined inside this "+owner, "move it to the top level of the file")
		}
	}
	return kept
}

// definition returns the keyword and name of an event, monitor or aggregate, and nothing for other declarations.
func definition(d ast.Decl) (keyword string, name *ast.Ident) {
	switch d := d.(type) {
	case *ast.EventDecl:
		return "event", d.Name
	case *ast.MonitorDecl:
		return "monitor", d.Name
	case *ast.AggregateDecl:
		return "aggregate", d.Name
	}
	return "", nil
}

func params(parsed []param) []*ast.Param {
	var list []*ast.Param
	for _, g := range parsed {
		list = append(list, &ast.Param{Type: asType(g.Type), Name: asName(g.Name)})
	}
	return list
}
