package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// fork follows reachability through a statement that runs exactly one of its branches.
type fork struct {
	c             *checker
	before, after bool // unreachable
}

func (c *checker) fork() fork { return fork{c: c, before: c.body.unreachable, after: true} }

// branch checks one branch. For a missing else it returns nil. Afterwards the end of the statement is
// reachable if the end of any branch so far is.
func (f *fork) branch(s ast.Stmt) *ir.Block {
	body := &f.c.body
	body.unreachable = f.before
	var out *ir.Block
	switch s := s.(type) {
	case nil:
	case *ast.Block:
		out = f.c.block(s)
	default:
		out = &ir.Block{At: at(s), Stmts: []ir.Stmt{f.c.stmt(s)}}
	}
	f.after = f.after && body.unreachable
	body.unreachable = f.after
	return out
}

// branchWith checks a branch that has a local of its own. Without a name there is none.
func (f *fork) branchWith(name *ast.Ident, t *types.Type, b *ast.Block) (local *ir.Local, out *ir.Block) {
	outer := f.c.openScope()
	if name != nil {
		local = f.c.declare(name, t).local
	}
	out = f.branch(b)
	f.c.closeScope(outer)
	return local, out
}

func (c *checker) ifStmt(s *ast.If) ir.Stmt {
	out := &ir.If{At: at(s), Cond: c.valueAs(s.Cond, types.Boolean, asCondition())}
	f := c.fork()
	out.Then = f.branch(s.Then)
	out.Else = f.branch(s.Else)
	return out
}

// boundName returns the name after "as", or else that of a bare or cast variable, or nil.
func boundName(b *ast.Binding) *ast.Ident {
	if b.Name != nil {
		return b.Name
	}
	e := b.Value
	if cast, ok := e.(*ast.Cast); ok {
		e = cast.X
	}
	id, _ := e.(*ast.Ident)
	return id
}

func (c *checker) ifPresent(s *ast.IfPresent) ir.Stmt {
	out := &ir.IfPresent{At: at(s), Bindings: make([]ir.Binding, len(s.Bindings))}
	outer := c.openScope()
	for i, b := range s.Bindings {
		x := c.value(b.Value, nil)
		local := &ir.Local{Type: x.ResultType()}
		if !local.Type.CanBeEmpty() {
			c.errNeverEmpty(b.Value, local.Type)
		} else if local.Type.Kind == types.KindOptional {
			local.Type = local.Type.Elem
		}
		if name := boundName(b); name != nil {
			local.Name = name.Name
			c.bind(name, local)
		}
		out.Bindings[i] = ir.Binding{Value: x, Local: local}
	}
	f := c.fork()
	out.Then = f.branch(s.Then)
	c.closeScope(outer)
	out.Else = f.branch(s.Else)
	return out
}

// switchStmt needs no branch for a missing default, because that throws.
func (c *checker) switchStmt(s *ast.Switch) ir.Stmt {
	out := &ir.Switch{At: at(s), Subject: wrap(c.value(s.Subject.Value, types.Any), types.Any)}
	name := boundName(s.Subject)
	seen := make(map[*types.Type]*ast.Type, len(s.Cases))
	f := c.fork()
	for _, written := range s.Cases {
		k := &ir.Case{Type: c.resolveType(written.Type)}
		switch first := seen[k.Type]; {
		case k.Type == types.Any:
			c.errCaseAny(written.Type)
		case first == nil:
			seen[k.Type] = written.Type
		case k.Type != c.invalid:
			c.errRepeatedCase(written.Type, first)
		}
		k.Local, k.Body = f.branchWith(name, k.Type, written.Body)
		out.Cases = append(out.Cases, k)
	}
	if s.Default != nil {
		out.Default = &ir.Case{Type: types.Any}
		out.Default.Local, out.Default.Body = f.branchWith(name, types.Any, s.Default)
	}
	return out
}

func (c *checker) try(s *ast.Try) ir.Stmt {
	out := &ir.Try{At: at(s)}
	f := c.fork()
	out.Body = f.branch(s.Body)
	t := c.resolveType(s.CatchType)
	if t != types.Exception && t != c.invalid {
		c.errCatchType(s.CatchType)
		t = c.invalid
	}
	out.Caught, out.Catch = f.branchWith(s.CatchVar, t, s.Catch)
	return out
}

func (c *checker) while(s *ast.While) ir.Stmt {
	out := &ir.While{At: at(s), Cond: c.valueAs(s.Cond, types.Boolean, asCondition())}
	k, constant := out.Cond.(*ir.Const)
	out.Body = c.loopBody(s.Body, constant && k.Value == any(true))
	return out
}

func (c *checker) forStmt(s *ast.For) ir.Stmt {
	out := &ir.For{At: at(s)}
	_, missing := c.undeclared(s.Var)
	var want *types.Type
	if !missing {
		out.Var = c.target(s.Var)
		if want = out.Var.ResultType(); want != c.invalid {
			want = types.SequenceOf(want)
		}
	}
	out.Seq = c.value(s.Seq, want)
	elem := c.invalid
	if t := out.Seq.ResultType(); t.Kind == types.KindSequence {
		elem = t.Elem
	} else {
		c.errNotASequence(s.Seq, t)
	}
	if missing {
		c.errUndeclaredLoopVariable(s.Var, elem)
		c.declare(s.Var, c.invalid)
	} else if t := out.Var.ResultType(); !convertible(elem, t) {
		c.errLoopVariable(s.Var, t, elem)
	}
	c.assigned(s.Var)
	out.Body = c.loopBody(s.Body, false)
	return out
}

func (c *checker) loopBody(b *ast.Block, endless bool) *ir.Block {
	body := &c.body
	before, depth := body.unreachable, len(body.loops)
	body.loops = append(body.loops, loop{end: b.End})
	out := c.block(b)
	body.unreachable = before || endless && !body.loops[depth].hasBreak
	body.loops = body.loops[:depth]
	return out
}

// jump checks a statement after which control does not go on to the next one.
func (c *checker) jump(s ast.Stmt) (out ir.Stmt) {
	switch s := s.(type) {
	case *ast.Break:
		if c.requireLoop(s, "break") {
			c.body.loops[len(c.body.loops)-1].hasBreak = true
		}
		out = &ir.Break{At: at(s)}
	case *ast.Continue:
		c.requireLoop(s, "continue")
		out = &ir.Continue{At: at(s)}
	case *ast.Die:
		out = &ir.Die{At: at(s)}
	case *ast.Throw:
		out = &ir.Throw{At: at(s), Value: c.valueAs(s.Value, types.Exception, asThrown())}
	case *ast.Return:
		out = &ir.Return{At: at(s), Value: c.returned(s)}
	}
	c.body.unreachable = true
	return out
}

func (c *checker) requireLoop(s ast.Stmt, word string) bool {
	inLoop := len(c.body.loops) > c.body.outerLoops
	if !inLoop {
		c.errOutsideLoop(s, word)
	}
	return inLoop
}

func (c *checker) returned(s *ast.Return) ir.Expr {
	a := c.body.action
	wanted := !c.body.inListener && a.Type.Result != nil
	switch {
	case wanted && s.Value != nil:
		return c.valueAs(s.Value, a.Type.Result, asResult(a.Name))
	case wanted:
		c.errReturnNeedsValue(s, a)
	case s.Value != nil && c.body.inListener:
		c.errReturnInListener(s.Value)
		c.discard(s.Value)
	case s.Value != nil:
		c.errReturnHasValue(s.Value, a, c.value(s.Value, c.invalid).ResultType())
	}
	return nil
}
