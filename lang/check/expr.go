package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// value checks an expression that must have a result. The type that the context wants, which may be nil,
// only gives container literals their type. It may be invalid only if the place has an error of its own.
func (c *checker) value(e ast.Expr, want *types.Type) ir.Expr {
	if key := c.groupKey(e); key != nil {
		return key
	}
	switch e := e.(type) {
	case *ast.Ident, *ast.Select, *ast.Type:
		return c.asValue(e, c.operand(e))
	case *ast.BoolLit, *ast.IntLit, *ast.FloatLit, *ast.DecimalLit, *ast.StringLit:
		return literal(e)
	case *ast.SeqLit:
		return c.sequenceLiteral(e, want)
	case *ast.DictLit:
		return c.dictionaryLiteral(e, want)
	case *ast.Index:
		return c.index(e)
	case *ast.Call:
		if x := c.call(e); x.ResultType() != nil {
			return x
		}
		c.errNoResult(e)
	case *ast.New:
		return &ir.New{Typed: typed(e, c.resolveType(e.Type))}
	case *ast.Cast:
		return c.cast(e)
	case *ast.Unary:
		return c.unary(e)
	case *ast.Binary:
		return c.binary(e)
	case *ast.On:
		return c.listen(e)
	case *ast.From:
		return c.from(e)
	case *ast.Source:
		return c.source(e)
	case *ast.Query:
		return c.query(e)
	}
	return c.bad(e)
}

// valueAs checks e and converts it to the type that its place requires.
func (c *checker) valueAs(e ast.Expr, want *types.Type, p place) ir.Expr {
	return c.convert(e, c.value(e, want), want, p)
}

// discard checks expressions for their own faults, when their place has had one.
func (c *checker) discard(exprs ...ast.Expr) {
	for _, e := range exprs {
		if e != nil {
			c.value(e, c.invalid)
		}
	}
}

// convertible reports whether a value of type from may stand where to is wanted.
func convertible(from, to *types.Type) bool {
	return from == to || to == types.Any || to.Kind == types.KindOptional && to.Elem == from
}

// wrap converts x, which must be convertible.
func wrap(x ir.Expr, to *types.Type) ir.Expr {
	if x.ResultType() == to {
		return x
	}
	return &ir.Wrap{Typed: ir.Typed{At: ir.At{Pos: x.Position()}, Type: to}, X: x}
}

// convert converts x, which was written as e.
func (c *checker) convert(e ast.Expr, x ir.Expr, want *types.Type, p place) ir.Expr {
	if convertible(x.ResultType(), want) {
		return wrap(x, want)
	}
	c.errMismatch(e, x.ResultType(), want, p)
	return c.bad(e)
}

// stored checks the value of an assignment or initialiser. A listener goes only into a listener variable.
func (c *checker) stored(e ast.Expr, want *types.Type, p place) ir.Expr {
	if want != types.Listener {
		switch e := e.(type) {
		case *ast.On:
			c.errListenerTarget(e, want)
			want = c.invalid
		case *ast.From:
			c.errFromTarget(e, want)
			want = c.invalid
		}
	}
	return c.valueAs(e, want, p)
}

// text turns a value of any type into a string.
func (c *checker) text(x ir.Expr) ir.Expr {
	t := x.ResultType()
	if t == types.String || t == c.invalid {
		return x
	}
	a := c.member(t, "toString").action
	if t == types.Any || a == nil || len(a.Type.Params) > 0 || a.Type.Result != types.String {
		x, a = wrap(x, types.Any), types.Any.Action("valueToString")
	}
	return &ir.Call{Typed: ir.Typed{At: ir.At{Pos: x.Position()}, Type: types.String}, Action: a, Receiver: x}
}

func (c *checker) index(e *ast.Index) ir.Expr {
	x := c.value(e.X, nil)
	switch t := x.ResultType(); t.Kind {
	case types.KindSequence:
		return &ir.Index{Typed: typed(e.Index, t.Elem), X: x, Key: c.valueAs(e.Index, types.Integer, asIndex())}
	case types.KindDictionary:
		return &ir.Index{Typed: typed(e.Index, t.Elem), X: x, Key: c.valueAs(e.Index, t.Key, asKey())}
	default:
		c.errNotIndexable(e, t)
		c.discard(e.Index)
		return c.bad(e)
	}
}

func (c *checker) cast(e *ast.Cast) ir.Expr {
	to := c.resolveType(e.Type)
	x := c.value(e.X, to)
	switch from := x.ResultType(); {
	case convertible(from, to):
		return wrap(x, to)
	case from != types.Any:
		c.errCast(e, from, to)
	}
	return &ir.Cast{Typed: typed(e, to), X: x}
}
