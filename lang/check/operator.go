package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

func isComparison(op ast.Op) bool {
	switch op {
	case ast.Eq, ast.Ne, ast.Lt, ast.Le, ast.Gt, ast.Ge:
		return true
	}
	return false
}

// appliesTo reports whether an operator is defined on operands of type t.
func appliesTo(op ast.Op, t *types.Type) bool {
	switch op {
	case ast.And, ast.Or, ast.Xor, ast.Not:
		return t == types.Boolean || t == types.Integer
	case ast.Shl, ast.Shr, ast.Rem:
		return t == types.Integer
	case ast.Add:
		return t.IsNumber() || t == types.String
	case ast.Sub, ast.Mul, ast.Div:
		return t.IsNumber()
	}
	return t.Comparable()
}

func (c *checker) unary(e *ast.Unary) ir.Expr {
	if k := literal(e); k != nil {
		return k
	}
	x := c.value(e.X, nil)
	t := x.ResultType()
	if !appliesTo(e.Op, t) || t == types.String {
		c.errUnary(e, t)
		return c.bad(e)
	}
	if e.Op == ast.Add {
		return x
	}
	return &ir.Unary{Typed: typed(e, t), Op: e.Op, X: x}
}

func (c *checker) binary(e *ast.Binary) ir.Expr {
	x, y := c.binaryOperands(e)
	left, right := x.ResultType(), y.ResultType()
	switch {
	case c.broken(left) || c.broken(right):
		return c.bad(e)
	case left != right:
		c.errOperandsDiffer(e, left, right)
		return c.bad(e)
	case !appliesTo(e.Op, left):
		c.errOperator(e, left)
		return c.bad(e)
	}
	result := left
	if isComparison(e.Op) {
		result = types.Boolean
	}
	return &ir.Binary{Typed: ir.Typed{At: ir.At{Pos: e.OpSpan.Start}, Type: result}, Op: e.Op, X: x, Y: y}
}

// binaryOperands checks both sides, and gives them one type where an implicit conversion can.
func (c *checker) binaryOperands(e *ast.Binary) (x, y ir.Expr) {
	comparison := isComparison(e.Op)
	switch {
	case !comparison:
		x, y = c.value(e.X, nil), c.value(e.Y, nil)
	case isContainerLiteral(e.X) && !isContainerLiteral(e.Y):
		y = c.value(e.Y, nil)
		x = c.value(e.X, y.ResultType())
	default:
		x = c.value(e.X, nil)
		y = c.value(e.Y, x.ResultType())
	}
	switch left, right := x.ResultType(), y.ResultType(); {
	case comparison && convertible(left, right):
		x = wrap(x, right)
	case comparison && convertible(right, left):
		y = wrap(y, left)
	case e.Op == ast.Add && (left == types.String || right == types.String):
		x, y = c.text(x), c.text(y)
	}
	return x, y
}
