package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

type mode uint8

const (
	valueMode  mode = iota // value
	actionMode             // action, and its receiver in value; nil when it was named through its type
	typeMode               // typ, and path unless it was written as a type
	pluginMode             // plugin
	pathMode               // path means nothing yet, but may be the start of a longer name
)

// operand is the meaning of an expression that need not be a value: what precedes a dot or an argument list.
type operand struct {
	mode   mode
	value  ir.Expr
	action *types.Action
	typ    *types.Type
	plugin *types.Plugin
	path   string
	dots   int // added to path since it last meant something
	// lacking is the last selection in a path that asked a type, typ, for a member that it does not have.
	lacking *ast.Select
}

// maxPathDots bounds the search for a type in a dotted expression, which tries every prefix.
const maxPathDots = 100

func (c *checker) badOperand(n ast.Node) operand { return operand{value: c.bad(n)} }

func (c *checker) operand(e ast.Expr) operand {
	if key := c.groupKey(e); key != nil {
		return operand{value: key}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return c.name(e)
	case *ast.Select:
		return c.selection(e)
	case *ast.Type:
		return c.typeOperand(e, c.resolveType(e), "")
	}
	return operand{value: c.value(e, nil)}
}

func (c *checker) typeOperand(n ast.Node, t *types.Type, path string) operand {
	switch t {
	case nil:
		return operand{mode: pathMode, path: path}
	case c.invalid:
		return c.badOperand(n)
	}
	return operand{mode: typeMode, typ: t, path: path}
}

func (c *checker) pathOperand(n ast.Node, path string) operand {
	return c.typeOperand(n, c.lookupType(path), path)
}

// name resolves a bare name: a local, a member of the owner, a predefined name, a type.
func (c *checker) name(id *ast.Ident) operand {
	if v := c.vars.visible[id.Name]; v != nil {
		c.read(v, id)
		return operand{value: localRef(id, v.local)}
	}
	own := c.owner.typ
	if m, ok := c.tables[own][id.Name]; ok {
		return c.ownMember(id, m)
	}
	switch {
	case id.Name == "self" && c.body.self != nil:
		return operand{value: localRef(id, c.body.self)}
	case id.Name == "currentTime":
		return operand{value: &ir.CurrentTime{Typed: typed(id, types.Float)}}
	case id.Name == "monitor":
		return operand{mode: typeMode, typ: types.MonitorStatics}
	}
	if m := c.tables[c.owner.space.monitor][id.Name]; m.kind == constantMember {
		return c.ownMember(id, m)
	}
	x := c.pathOperand(id, id.Name)
	if x.mode == pathMode && own.Kind == types.KindEvent {
		if m := c.member(own, id.Name); m.kind == actionMember {
			return c.ownMember(id, m)
		}
	}
	return x
}

func localRef(n ast.Node, l *ir.Local) ir.Expr {
	return &ir.LocalRef{Typed: typed(n, l.Type), Local: l}
}

// ownMember gives a member of the owner its implicit receiver.
func (c *checker) ownMember(id *ast.Ident, m member) operand {
	own := c.owner.typ
	if m.kind == fieldMember && own.Kind == types.KindMonitor {
		return operand{value: &ir.GlobalRef{Typed: typed(id, own.Fields[m.index].Type), Index: m.index}}
	}
	var self ir.Expr
	if m.kind == fieldMember || m.kind == actionMember && m.action.HasReceiver() {
		if c.body.self == nil {
			c.errNoInstance(id)
			return c.badOperand(id)
		}
		self = localRef(id, c.body.self)
	}
	return c.memberOperand(id, self, m)
}

func (c *checker) memberOperand(id *ast.Ident, receiver ir.Expr, m member) operand {
	switch {
	case m.kind == fieldMember:
		t := receiver.ResultType().Fields[m.index].Type
		return operand{value: &ir.Field{Typed: typed(id, t), X: receiver, Index: m.index}}
	case m.kind == constantMember:
		return operand{value: constant(id, m.constant)}
	case m.kind == actionMember:
		return operand{mode: actionMode, action: m.action, value: receiver}
	case m.plugin != nil:
		return operand{mode: pluginMode, plugin: m.plugin}
	}
	return c.badOperand(id)
}

func (c *checker) selection(e *ast.Select) operand {
	if e.X == nil {
		return c.pathOperand(e, "."+e.Name.Name)
	}
	x := c.operand(e.X)
	switch x.mode {
	case pathMode:
		return c.longerPath(e, x)
	case typeMode:
		return c.staticMember(e, x)
	case pluginMode:
		for _, a := range x.plugin.Methods {
			if a.Name == e.Name.Name {
				return operand{mode: actionMode, action: a}
			}
		}
		c.errNoPluginMethod(e.Name, x.plugin)
		return c.badOperand(e)
	}
	return c.instanceMember(e, c.asValue(e.X, x))
}

// longerPath adds the selected name to the path x.
func (c *checker) longerPath(e *ast.Select, x operand) operand {
	if x.dots == maxPathDots {
		return x
	}
	x.path += "." + e.Name.Name
	x.dots++
	if t := c.lookupType(x.path); t != nil {
		return c.typeOperand(e, t, x.path)
	}
	return x
}

func (c *checker) staticMember(e *ast.Select, x operand) operand {
	t := x.typ
	m := c.member(t, e.Name.Name)
	isAction := m.kind == actionMember
	switch {
	case m.kind == constantMember, isAction && (m.action.Static || m.action.Origin == types.BuiltIn):
		return c.memberOperand(e.Name, nil, m)
	case m.kind == noMember && x.path != "":
		x.mode, x.lacking = pathMode, e
		return c.longerPath(e, x)
	case m.kind == noMember || m.kind == pluginMember || t.Kind == types.KindMonitor:
		c.errNoMember(e, t)
	default:
		c.errNeedsInstance(e, t)
	}
	return c.badOperand(e)
}

func (c *checker) instanceMember(e *ast.Select, receiver ir.Expr) operand {
	t := receiver.ResultType()
	if c.broken(t) {
		return c.badOperand(e)
	}
	switch m := c.member(t, e.Name.Name); {
	case m.kind == noMember, m.kind == pluginMember && t != c.owner.typ:
		c.errNoMember(e, t)
	case m.kind != fieldMember && m.kind != actionMember && !isVariable(receiver):
		c.errDroppedReceiver(e, t)
	default:
		return c.memberOperand(e.Name, receiver, m)
	}
	return c.badOperand(e)
}

// isVariable reports whether x is a variable or a field of one, so that evaluating it has no effect.
func isVariable(x ir.Expr) bool {
	switch x := x.(type) {
	case *ir.LocalRef, *ir.GlobalRef:
		return true
	case *ir.Field:
		return isVariable(x.X)
	}
	return false
}

// asValue requires the operand x, which was written as e, to be a value.
func (c *checker) asValue(e ast.Expr, x operand) ir.Expr {
	switch x.mode {
	case valueMode:
		return x.value
	case actionMode:
		if x.value != nil || !x.action.HasReceiver() {
			return &ir.Bind{Typed: typed(e, x.action.Type), Action: x.action, Receiver: x.value}
		}
		c.errNeedsInstance(e.(*ast.Select), x.action.Owner)
	case pathMode:
		c.unresolved(e, x)
	default:
		c.errNotAValue(e, x)
	}
	return c.bad(e)
}

// unresolved reports a dotted name that led nowhere, at the part where it went wrong.
func (c *checker) unresolved(e ast.Expr, x operand) {
	if x.lacking != nil {
		c.errNoMember(x.lacking, x.typ)
		return
	}
	var parts []*ast.Ident
	for s, ok := e.(*ast.Select); ok; s, ok = e.(*ast.Select) {
		parts, e = append(parts, s.Name), s.X
	}
	if e != nil {
		parts = append(parts, e.(*ast.Ident))
	}
	slices.Reverse(parts)
	c.errUnknownPath(parts, e == nil)
}

// target resolves what an assignment, a for loop or a coassignment stores into. The caller calls assigned
// once the value has been checked.
func (c *checker) target(e ast.Expr) ir.Expr {
	switch e := e.(type) {
	case *ast.Ident:
		if v := c.vars.visible[e.Name]; v != nil {
			return localRef(e, v.local)
		}
	case *ast.Select, *ast.Index, *ast.Bad:
	default:
		if c.value(e, nil).ResultType() != c.invalid {
			c.errNotAssignable(e, nil)
		}
		return c.bad(e)
	}
	x := c.asValue(e, c.operand(e))
	switch x.(type) {
	case *ir.GlobalRef, *ir.Field, *ir.Index:
		return x
	}
	if x.ResultType() != c.invalid {
		c.errNotAssignable(e, x)
	}
	return c.bad(e)
}

// undeclared reports whether e is a bare name that means nothing here.
func (c *checker) undeclared(e ast.Expr) (*ast.Ident, bool) {
	id, ok := e.(*ast.Ident)
	if !ok || c.vars.visible[id.Name] != nil || id.Name == "self" {
		return nil, false
	}
	if _, isMember := c.tables[c.owner.typ][id.Name]; isMember || c.member(c.owner.typ, id.Name).kind != noMember {
		return nil, false
	}
	return id, c.name(id).mode == pathMode
}
