package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// projection is the state of checking a query's having and select.
type projection struct {
	query       *ir.Query
	keys        []string // the essence of each group by expression
	inAggregate bool
	aggregated  bool // an aggregate was called, even if wrongly
}

func (c *checker) streamOf(item *types.Type) *types.Type {
	if c.broken(item) {
		return c.invalid
	}
	return types.StreamOf(item)
}

// stream checks an expression that must be a stream, and also returns the type of its items.
func (c *checker) stream(e ast.Expr) (ir.Expr, *types.Type) {
	x := c.value(e, nil)
	t := x.ResultType()
	if t.Kind != types.KindStream {
		c.errNotAStream(e, t)
		return x, c.invalid
	}
	return x, t.Elem
}

func (c *checker) source(e *ast.Source) ir.Expr {
	template, t := c.template(e.Template)
	match := &ir.Pattern{At: at(e.Template), Op: ir.Match, Template: template}
	return &ir.Source{Typed: typed(e, c.streamOf(t)), Pattern: &ir.Pattern{At: at(e), Op: ir.All, X: match}}
}

func (c *checker) from(e *ast.From) ir.Expr {
	out := &ir.From{Typed: typed(e, types.Listener)}
	var item *types.Type
	out.Stream, item = c.stream(e.Stream)
	name := e.Coassign.Name
	if _, missing := c.undeclared(name); e.Coassign.Declares || missing {
		names := &coassignments{}
		_, sure := c.coassign(e.Coassign, item, names)
		out.Item, out.Body = names.locals[0], c.listenerBody(e.Body, names, sure)
		return out
	}
	target := c.target(name)
	has := target.ResultType()
	if out.Lots = has.Kind == types.KindSequence && has.Elem == item; out.Lots {
		item = has
	} else if !convertible(item, has) {
		c.errItemTarget(name, has, item)
	}
	c.assigned(name)
	out.Body = c.listenerBody(e.Body, &coassignments{}, nil)
	if ref, ok := target.(*ir.LocalRef); ok && has == item {
		out.Item = ref.Local
		return out
	}
	out.Item = &ir.Local{Name: name.Name, Type: item}
	store := &ir.Assign{At: at(name), Target: target, Value: wrap(localRef(name, out.Item), has)}
	out.Body.Stmts = slices.Insert(out.Body.Stmts, 0, ir.Stmt(store))
	return out
}

func (c *checker) query(e *ast.Query) ir.Expr {
	out := &ir.Query{RStream: e.RStream}
	defer func(outer *projection) { c.body.projection = outer }(c.body.projection)
	c.body.projection = nil
	for _, in := range e.Inputs {
		out.Inputs = append(out.Inputs, c.queryInput(in))
		if w := in.Window; w != nil && w.RetainAll && (len(e.Inputs) > 1 || e.RStream) {
			c.errRetainAll(w, e)
		}
	}
	defer c.closeScope(c.openScope())
	for i, in := range e.Inputs {
		c.bind(in.Item, out.Inputs[i].Item)
	}
	if e.LeftKey != nil {
		c.joinKeys(e, out.Inputs[0], out.Inputs[1])
	}
	if e.Filter != nil {
		out.Where = c.valueAs(e.Filter, types.Boolean, asCondition())
	}
	c.project(e, out)
	out.Typed = typed(e, c.streamOf(out.Select.ResultType()))
	return out
}

func (c *checker) queryInput(in *ast.QueryInput) *ir.QueryInput {
	out := &ir.QueryInput{Item: &ir.Local{Name: in.Item.Name}}
	out.Stream, out.Item.Type = c.stream(in.Stream)
	w := in.Window
	if w == nil {
		return out
	}
	size := func(e ast.Expr, t *types.Type, p place) ir.Expr {
		if e == nil {
			return nil
		}
		return c.valueAs(e, t, p)
	}
	out.RetainAll = w.RetainAll
	out.Within, out.Retain = size(w.Within, types.Float, asSeconds()), size(w.Retain, types.Integer, asItemCount())
	if w.Within != nil {
		out.Every = size(w.Every, types.Float, asSeconds())
	} else {
		out.Every = size(w.Every, types.Integer, asItemCount())
	}
	defer c.closeScope(c.openScope())
	c.bind(in.Item, out.Item)
	for _, key := range w.PartitionBy {
		out.PartitionBy = append(out.PartitionBy, c.streamKey(key, "partition by"))
	}
	if w.Unique != nil {
		out.Unique = c.streamKey(w.Unique, "with unique")
	}
	return out
}

func (c *checker) streamKey(e ast.Expr, clause string) ir.Expr {
	x := c.value(e, nil)
	if t := x.ResultType(); !t.Comparable() {
		c.errStreamKey(e, t, clause)
	}
	return x
}

func (c *checker) joinKeys(e *ast.Query, left, right *ir.QueryInput) {
	left.JoinKey, right.JoinKey = c.streamKey(e.LeftKey, "join"), c.streamKey(e.RightKey, "join")
	a, b := left.JoinKey.ResultType(), right.JoinKey.ResultType()
	belongs := func(own, other *ir.QueryInput) bool {
		return firstUse(own.JoinKey, own.Item) != nil && firstUse(own.JoinKey, other.Item) == nil
	}
	switch {
	case c.broken(a) || c.broken(b) || left.Item.Name == right.Item.Name:
	case !belongs(left, right):
		c.errJoinKeySide(e.LeftKey, "before", left.Item, right.Item)
	case !belongs(right, left):
		c.errJoinKeySide(e.RightKey, "after", right.Item, left.Item)
	case convertible(a, b):
		left.JoinKey = wrap(left.JoinKey, b)
	case convertible(b, a):
		right.JoinKey = wrap(right.JoinKey, a)
	default:
		c.errJoinKeyTypes(e.RightKey, a, b)
	}
}

// firstUse returns where x first names a local, or nil. x may be nil.
func firstUse(x ir.Expr, local *ir.Local) (use *ir.LocalRef) {
	if x != nil {
		ir.Inspect(x, func(n ir.Node) bool {
			if ref, ok := n.(*ir.LocalRef); ok && ref.Local == local && use == nil {
				use = ref
			}
			return use == nil
		})
	}
	return use
}

func (c *checker) project(e *ast.Query, out *ir.Query) {
	p := &projection{query: out}
	for _, key := range e.GroupBy {
		x := c.streamKey(key, "group by")
		out.GroupBy, out.Keys = append(out.GroupBy, x), append(out.Keys, &ir.Local{Type: x.ResultType()})
		p.keys = append(p.keys, c.essenceOf(key))
	}
	c.body.projection = p
	before := len(c.errs)
	if e.Having != nil {
		out.Having = c.valueAs(e.Having, types.Boolean, asCondition())
	}
	out.Select = c.value(e.Select, nil)
	switch {
	case len(c.errs) > before || c.broken(out.Select.ResultType()):
	case p.aggregated && e.RStream:
		c.errAggregatedRStream(e.Select)
	case p.aggregated:
		for _, in := range out.Inputs {
			for _, x := range [...]ir.Expr{out.Having, out.Select} {
				if use := firstUse(x, in.Item); use != nil {
					c.errItemBesideAggregate(keyword(diag.Span{Start: use.Pos}, in.Item.Name), in.Item)
				}
			}
		}
	case e.GroupBy != nil:
		c.errNeedsAggregate(e.GroupBy[0], "group by")
	case e.Having != nil:
		c.errNeedsAggregate(e.Having, "having")
	}
}

func (c *checker) essenceOf(e ast.Expr) string {
	return essence(&types.Declaration{Source: c.file.Source, Span: e.Where()})
}

// groupKey returns the group's key if e repeats a group by expression in having or select, and otherwise nil.
func (c *checker) groupKey(e ast.Expr) ir.Expr {
	p := c.body.projection
	if p == nil || p.inAggregate || p.keys == nil {
		return nil
	}
	if i := slices.Index(p.keys, c.essenceOf(e)); i >= 0 {
		return localRef(e, p.query.Keys[i])
	}
	return nil
}
