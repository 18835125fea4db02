package check

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// literal returns the value of a primitive literal, which may have a sign. For anything else it returns nil.
func literal(e ast.Expr) *ir.Const {
	switch e := e.(type) {
	case *ast.BoolLit:
		return &ir.Const{Typed: typed(e, types.Boolean), Value: e.Value}
	case *ast.IntLit:
		return &ir.Const{Typed: typed(e, types.Integer), Value: e.Value}
	case *ast.FloatLit:
		return &ir.Const{Typed: typed(e, types.Float), Value: e.Value}
	case *ast.DecimalLit:
		return &ir.Const{Typed: typed(e, types.Decimal), Value: e.Text}
	case *ast.StringLit:
		return &ir.Const{Typed: typed(e, types.String), Value: e.Value}
	case *ast.Unary:
		if _, twice := e.X.(*ast.Unary); twice || e.Op == ast.Not {
			return nil
		}
		if k := literal(e.X); k != nil && k.Type.IsNumber() {
			if k.At = at(e); e.Op == ast.Sub {
				k.Value = negated(k.Value)
			}
			return k
		}
	}
	return nil
}

func negated(number any) any {
	switch n := number.(type) {
	case int64:
		return -n
	case float64:
		return -n
	}
	return "-" + number.(string)
}

func isContainerLiteral(e ast.Expr) bool {
	switch e.(type) {
	case *ast.SeqLit, *ast.DictLit:
		return true
	}
	return false
}

// literalType returns the type that a container literal takes from its place, or nil if its elements decide.
func literalType(want *types.Type, kind types.Kind) *types.Type {
	if want != nil && want.Kind == types.KindOptional {
		want = want.Elem
	}
	if want != nil && want.Kind == kind {
		return want
	}
	return nil
}

func (c *checker) sequenceLiteral(e *ast.SeqLit, want *types.Type) ir.Expr {
	if t := literalType(want, types.KindSequence); t != nil {
		return &ir.SeqLit{Typed: typed(e, t), Elems: c.elementsAs(e.Elems, t.Elem, asElement())}
	}
	if len(e.Elems) == 0 {
		c.errEmptyLiteral(e, want)
		return c.bad(e)
	}
	elems, elem := c.inferElements(e.Elems, want)
	if c.broken(elem) {
		return c.bad(e)
	}
	return &ir.SeqLit{Typed: typed(e, types.SequenceOf(elem)), Elems: elems}
}

func (c *checker) dictionaryLiteral(e *ast.DictLit, want *types.Type) ir.Expr {
	if t := literalType(want, types.KindDictionary); t != nil {
		return &ir.DictLit{
			Typed:  typed(e, t),
			Keys:   c.elementsAs(e.Keys, t.Key, asKey()),
			Values: c.elementsAs(e.Values, t.Elem, asElement()),
		}
	}
	if len(e.Keys) == 0 {
		c.errEmptyLiteral(e, want)
		return c.bad(e)
	}
	keys, key := c.inferElements(e.Keys, want)
	values, elem := c.inferElements(e.Values, want)
	if c.broken(key) || c.broken(elem) {
		return c.bad(e)
	}
	c.requireKey(e.Keys[0], key)
	return &ir.DictLit{Typed: typed(e, types.DictionaryOf(key, elem)), Keys: keys, Values: values}
}

func (c *checker) elementsAs(written []ast.Expr, t *types.Type, p place) []ir.Expr {
	elems := make([]ir.Expr, len(written))
	for i, e := range written {
		elems[i] = c.valueAs(e, t, p)
	}
	return elems
}

// inferElements gives the elements the type of the first. In a literal that goes into an any, a mixture
// of types makes them all any.
func (c *checker) inferElements(written []ast.Expr, want *types.Type) ([]ir.Expr, *types.Type) {
	if want == c.invalid {
		c.discard(written...)
		return nil, c.invalid
	}
	if want != types.Any {
		want = nil
	}
	elems := make([]ir.Expr, len(written))
	elems[0] = c.value(written[0], want)
	t := elems[0].ResultType()
	for i := 1; i < len(written); i++ {
		elems[i] = c.value(written[i], t)
		if want != nil && !convertible(elems[i].ResultType(), t) {
			t = types.Any
		}
	}
	for i, x := range elems {
		if !convertible(x.ResultType(), t) {
			c.errMixedElements(written[i], x.ResultType(), t)
			return nil, c.invalid
		}
		elems[i] = wrap(x, t)
	}
	return elems, t
}
