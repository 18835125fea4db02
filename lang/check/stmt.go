package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// body is the state of checking one action, or the initialisers of a monitor's globals.
type body struct {
	action *types.Action // nil in an initialiser
	self   *ir.Local     // nil without a receiver

	loops       []loop // around this point, outermost first
	outerLoops  int    // how many of them are outside the innermost listener body
	inListener  bool
	unreachable bool // control cannot get to this point

	pattern    *coassignments // while the operands of a pattern are being checked
	projection *projection    // while a query's having or select is
}

type loop struct {
	end      diag.Pos
	hasBreak bool
}

func (c *checker) block(b *ast.Block) *ir.Block {
	outer := c.openScope()
	out := &ir.Block{At: at(b), Stmts: make([]ir.Stmt, len(b.Stmts))}
	for i, s := range b.Stmts {
		out.Stmts[i] = c.stmt(s)
	}
	c.closeScope(outer)
	return out
}

func (c *checker) stmt(s ast.Stmt) ir.Stmt {
	switch s := s.(type) {
	case *ast.Block:
		return c.block(s)
	case *ast.VarDecl:
		return c.varDecl(s)
	case *ast.Assign:
		return c.assign(s)
	case *ast.ExprStmt:
		return &ir.Eval{At: at(s), X: c.effect(s.X)}
	case *ast.If:
		return c.ifStmt(s)
	case *ast.IfPresent:
		return c.ifPresent(s)
	case *ast.Switch:
		return c.switchStmt(s)
	case *ast.While:
		return c.while(s)
	case *ast.For:
		return c.forStmt(s)
	case *ast.Try:
		return c.try(s)
	case *ast.Print:
		return &ir.Print{At: at(s), Value: c.text(c.value(s.Value, nil))}
	case *ast.Log:
		return c.log(s)
	case *ast.Send:
		return c.send(s)
	case *ast.Spawn:
		return c.spawn(s)
	}
	return c.jump(s)
}

func (c *checker) varDecl(s *ast.VarDecl) ir.Stmt {
	t := c.resolveType(s.Type)
	out := &ir.Declare{At: at(s), Local: &ir.Local{Name: s.Name.Name, Type: t}}
	switch s.Init.(type) {
	case nil:
		c.bind(s.Name, out.Local).unset = t.IsPrimitive()
	case *ast.On, *ast.From:
		c.bind(s.Name, out.Local)
		out.Init = c.stored(s.Init, t, asVariable(s.Name.Name))
	default:
		out.Init = c.stored(s.Init, t, asVariable(s.Name.Name))
		c.bind(s.Name, out.Local)
	}
	return out
}

func (c *checker) assign(s *ast.Assign) ir.Stmt {
	out := &ir.Assign{At: at(s)}
	if id, missing := c.undeclared(s.Target); missing {
		c.declareMissing(id, c.value(s.Value, c.invalid).ResultType())
		return out
	}
	out.Target = c.target(s.Target)
	out.Value = c.stored(s.Value, out.Target.ResultType(), asVariable(c.written(s.Target)))
	c.assigned(s.Target)
	return out
}

// declareMissing reports a store into an undeclared name, and declares it so that its uses are not reported too.
func (c *checker) declareMissing(id *ast.Ident, stored *types.Type) {
	c.errUndeclaredTarget(id, stored)
	c.declare(id, c.invalid)
}

// effect checks an expression that stands as a statement.
func (c *checker) effect(e ast.Expr) ir.Expr {
	if call, ok := e.(*ast.Call); ok {
		return c.call(call)
	}
	x := c.value(e, nil)
	switch x.(type) {
	case *ir.Listen, *ir.From:
	default:
		if x.ResultType() != c.invalid {
			c.errUnused(e, x.ResultType())
		}
	}
	return x
}

func (c *checker) log(s *ast.Log) ir.Stmt {
	out := &ir.Log{At: at(s), Value: c.text(c.value(s.Value, nil)), Level: ir.Info}
	if s.Level != nil {
		var known bool
		if out.Level, known = ir.LevelNamed(s.Level.Name); !known {
			c.errLogLevel(s.Level)
		}
	}
	return out
}

func (c *checker) send(s *ast.Send) ir.Stmt {
	out := &ir.Send{At: at(s), Verb: verb(s), Value: c.value(s.Value, nil)}
	switch t := out.Value.ResultType(); {
	case t == types.Any, t == types.String && out.Verb == ir.Emit:
	case t.Kind != types.KindEvent:
		c.errSendValue(s, t)
	case !t.Routable():
		c.errUnroutable(s.Value, t)
	}
	switch {
	case out.Verb == ir.SendTo:
		contexts := types.SequenceOf(types.Context)
		out.To = c.value(s.To, contexts)
		if t := out.To.ResultType(); t != types.String && t != types.Context && t != types.Channel && t != contexts {
			c.errDestination(s.To, t)
		}
	case s.To != nil:
		out.To = c.valueAs(s.To, types.String, asChannel())
	}
	return out
}

func verb(s *ast.Send) ir.Verb {
	switch {
	case s.Verb == "route":
		return ir.Route
	case s.Verb == "emit":
		return ir.Emit
	case s.Verb == "enqueue" && s.To == nil:
		return ir.Enqueue
	}
	return ir.SendTo
}

func (c *checker) spawn(s *ast.Spawn) ir.Stmt {
	call, ok := s.Call.(*ast.Call)
	if !ok {
		call = &ast.Call{Span: s.Call.Where(), Fn: s.Call}
	}
	out := &ir.Spawn{At: at(s), Fn: c.value(call.Fn, nil)}
	if t := out.Fn.ResultType(); t.Kind == types.KindAction {
		out.Args = c.arguments(call, t.Params, nil)
	} else {
		c.errSpawn(call.Fn, t)
		c.discard(call.Args...)
	}
	if s.To != nil {
		out.To = c.valueAs(s.To, types.Context, asSpawnTarget())
	}
	return out
}
