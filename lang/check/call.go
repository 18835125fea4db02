package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// calledName returns the part of a callee that positions and errors point at: f in a.b.f(x).
func calledName(fn ast.Expr) ast.Expr {
	if s, ok := fn.(*ast.Select); ok {
		return s.Name
	}
	return fn
}

// call checks a call or a constructor. Its type is nil if it has no result.
func (c *checker) call(e *ast.Call) ir.Expr {
	if t := c.calledAggregate(e.Fn); t != nil {
		return c.aggregate(e, t)
	}
	fn := c.operand(e.Fn)
	if id, ok := e.Fn.(*ast.Ident); ok && fn.mode == valueMode && fn.value.ResultType().Kind != types.KindAction {
		// A variable that cannot be called does not hide a constructor.
		if t := c.lookupType(id.Name); t != nil {
			fn = c.typeOperand(id, t, id.Name)
		}
	}
	switch fn.mode {
	case typeMode:
		return c.construct(e, fn.typ)
	case actionMode:
		return c.callAction(e, fn.action, fn.value)
	}
	x := c.asValue(e.Fn, fn)
	t := x.ResultType()
	if t.Kind != types.KindAction {
		c.errNotCallable(e.Fn, t)
		c.discard(e.Args...)
		return c.bad(e)
	}
	return &ir.CallValue{Typed: typed(calledName(e.Fn), t.Result), Fn: x, Args: c.arguments(e, t.Params, nil)}
}

func (c *checker) callAction(e *ast.Call, a *types.Action, receiver ir.Expr) ir.Expr {
	call := &ir.Call{Typed: typed(calledName(e.Fn), a.Type.Result), Action: a, Receiver: receiver}
	if receiver != nil || !a.HasReceiver() {
		call.Args = c.arguments(e, a.Type.Params, a.ParamNames)
	} else if args := c.arguments(e, append([]*types.Type{a.Owner}, a.Type.Params...), nil); args != nil {
		call.Receiver, call.Args = args[0], args[1:] // the static form, as in float.abs(x)
	}
	return call
}

// arguments converts a call's arguments. It returns nil if there are not as many as params. The names
// of the parameters are for messages, and may be nil.
func (c *checker) arguments(e *ast.Call, params []*types.Type, names []string) []ir.Expr {
	if len(e.Args) != len(params) {
		c.errArgumentCount(e, params, names)
		c.discard(e.Args...)
		return nil
	}
	callee := c.written(calledName(e.Fn))
	args := make([]ir.Expr, len(params))
	for i, arg := range e.Args {
		args[i] = c.valueAs(arg, params[i], asArgument(i, callee))
	}
	return args
}

func (c *checker) construct(e *ast.Call, t *types.Type) ir.Expr {
	switch {
	case t.Kind == types.KindEvent:
		return c.constructEvent(e, t)
	case t.Kind == types.KindAggregate:
		return c.aggregate(e, t)
	case t.Kind == types.KindOptional && len(e.Args) == 0:
		return &ir.New{Typed: typed(e, t)}
	case t.Kind == types.KindOptional:
		if args := c.arguments(e, []*types.Type{t.Elem}, nil); args != nil {
			return wrap(args[0], t)
		}
	case len(t.Constructors()) > 0:
		return c.constructBuiltIn(e, t)
	default:
		c.errNoConstructor(e, t)
		c.discard(e.Args...)
	}
	return c.bad(e)
}

func (c *checker) constructEvent(e *ast.Call, t *types.Type) ir.Expr {
	x := &ir.Construct{Typed: typed(e, t), Fields: make([]ir.Expr, len(e.Args))}
	if len(e.Args) != len(t.Fields) {
		c.errFieldCount(e, t)
		c.discard(e.Args...)
		return x
	}
	for i, f := range t.Fields {
		x.Fields[i] = c.valueAs(e.Args[i], f.Type, asField(f.Name, t))
	}
	return x
}

// constructBuiltIn picks a constructor by the number of arguments, and among those by their types.
func (c *checker) constructBuiltIn(e *ast.Call, t *types.Type) ir.Expr {
	var fitting []*types.Action
	for _, a := range t.Constructors() {
		if len(a.Type.Params) == len(e.Args) {
			fitting = append(fitting, a)
		}
	}
	if len(fitting) == 1 {
		return c.callAction(e, fitting[0], nil)
	}
	args, got := make([]ir.Expr, len(e.Args)), make([]*types.Type, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.value(arg, nil)
		got[i] = args[i].ResultType()
	}
	signature := types.ActionOf(got, t)
	for _, a := range fitting {
		if a.Type == signature {
			return &ir.Call{Typed: typed(e, t), Action: a, Args: args}
		}
	}
	c.errNoSuchConstructor(e, signature)
	return &ir.New{Typed: typed(e, t)}
}
