package check

import (
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

func asItemCount() place { return place{"a number of items"} }

// Queries and stream listeners.

func (c *checker) errNotAStream(e ast.Expr, t *types.Type) {
	hint := c.unwrapHint(e, t, nil)
	switch t.Kind {
	case types.KindEvent:
		hint = "'all " + t.Name + "()' is the stream of these events"
	case types.KindSequence:
		hint = "'for' goes through a sequence"
	}
	c.report(e, hint, "'from' needs a stream, not %s", t)
}

func (c *checker) errFromTarget(from *ast.From, t *types.Type) {
	hint := ""
	if t.Kind == types.KindStream {
		hint = "to keep the stream, end the statement after the 'select' expression"
	}
	c.report(keyword(from, "from"), hint, "'from' with a body gives a listener, which cannot be stored in %s", t)
}

func (c *checker) errItemTarget(name *ast.Ident, has, item *types.Type) {
	c.report(name, "write 'as "+name.Name+"' to declare a new variable, or use a sequence<"+item.Name+"> to receive whole lots",
		"%s is %s, but the stream's items are %s", name.Name, has, item)
}

func (c *checker) errRetainAll(w *ast.Window, q *ast.Query) {
	const hint = "limit the window with 'retain n' or 'within seconds'"
	if len(q.Inputs) > 1 {
		c.report(w, hint, "'retain all' stores no items, so it cannot be joined")
	} else {
		c.report(w, hint, "nothing leaves 'retain all', so 'rstream' would have no output")
	}
}

func (c *checker) errStreamKey(e ast.Expr, t *types.Type, clause string) {
	c.report(e, c.obstacle(t, (*types.Type).Comparable), "%s cannot be a key of '%s', because it is not comparable", t, clause)
}

func (c *checker) errJoinKeySide(e ast.Expr, side string, own, other *ir.Local) {
	c.report(e, "the first input's key comes first; any other condition belongs in 'where'",
		"the key %s 'equals' must use %s, and not %s", side, own.Name, other.Name)
}

func (c *checker) errJoinKeyTypes(e ast.Expr, left, right *types.Type) {
	c.report(e, c.conversionHint(e, right, left), "the keys of a join must have one type, not %s and %s", left, right)
}

func (c *checker) errAggregatedRStream(e ast.Expr) {
	c.report(e, "remove 'rstream': an aggregate is also output when items leave", "'rstream' cannot be used with aggregates")
}

func (c *checker) errNeedsAggregate(e ast.Expr, clause string) {
	hint := "select an aggregate such as count(), or remove the clause"
	if clause == "having" {
		hint = "'where' tests single items"
	}
	c.report(e, hint, "'%s' needs an aggregate in 'select' or 'having'", clause)
}

func (c *checker) errItemBesideAggregate(n ast.Node, item *ir.Local) {
	c.report(n, "put it inside an aggregate such as last(...), or repeat an expression of 'group by'",
		"this query aggregates many items, so %s has no single value here", item.Name)
}

// Aggregates.

func (c *checker) errAggregatePlace(e *ast.Call, nested bool) {
	name := calledName(e.Fn)
	if nested {
		c.report(name, "select the inner one in a query of its own, and aggregate that query's output",
			"%s cannot be used inside another aggregate", c.written(name))
	} else {
		c.report(name, "", "%s is an aggregate, which only a query's 'select' and 'having' can call", c.written(name))
	}
}

func (c *checker) errAggregateArguments(e *ast.Call, got, forms []*types.Type) {
	if slices.ContainsFunc(got, c.broken) {
		return
	}
	callee := c.written(calledName(e.Fn))
	written := make([]string, len(forms))
	for i, form := range forms {
		written[i] = signature(callee, form.Params, nil)
	}
	hint := "there is " + strings.Join(written, " or ")
	if len(got) == 1 && got[0] == types.Integer && slices.Equal(forms[0].Params, []*types.Type{types.Float}) {
		hint = c.conversionHint(e.Args[0], got[0], types.Float)
	}
	c.report(calledName(e.Fn), hint, "there is no aggregate %s", signature(callee, got, nil))
}

func (c *checker) errBoundedAggregate(e *ast.Call, t *types.Type) {
	c.report(calledName(e.Fn), "limit the window, or remove 'bounded' at "+origin(t),
		"%s is bounded, so it cannot be used with 'retain all'", t.Name)
}

func (c *checker) errUnboundedAggregate(e *ast.Call, t *types.Type) {
	c.report(calledName(e.Fn), "", "%s has no remove action, so it can be used only with 'retain all'", t.Name)
}

func actionHeading(name string, t *types.Type, params []string) string {
	heading := "'action " + signature(name, t.Params, params)
	if t.Result != nil {
		heading += " returns " + t.Result.Name
	}
	return heading + "'"
}

func (c *checker) errAggregateLacks(d *ast.AggregateDecl, name string, want *types.Type, params []string) {
	c.report(d.Name, "add "+actionHeading(name, want, params), "aggregate %s has no %s action", d.Name.Name, name)
}

func (c *checker) errAggregateAction(name *ast.Ident, want *types.Type, params []string) {
	c.report(name, "write "+actionHeading(name.Name, want, params), "queries call %s, and cannot call it with this signature", name.Name)
}

func (c *checker) errUnboundedRemove(name *ast.Ident) {
	c.report(name, "delete this action, or the word 'unbounded'", "nothing is ever removed from an unbounded aggregate")
}

func (c *checker) errAggregateInitialiser(d *ast.FieldDecl) {
	c.report(d.Init, "assign it in 'action init()'", "an aggregate's field cannot have an initial value")
}
