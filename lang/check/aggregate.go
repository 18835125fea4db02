package check

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// builtInAggregate is a function of com.apama.aggregates. Each of its forms is an action type.
type builtInAggregate struct {
	fn    ir.AggregateFunc
	typ   *types.Type
	forms []*types.Type
}

// builtInAggregates is keyed by full name.
var builtInAggregates = func() map[string]builtInAggregate {
	type list = []*types.Type
	fractions := list{types.Float, types.Decimal}
	numbers := list{types.Integer, types.Float, types.Decimal}
	plain := list{types.Integer, types.Float, types.Decimal, types.String, types.Boolean, types.Location}
	each := func(ts list, more ...*types.Type) (forms list) {
		for _, t := range ts {
			forms = append(forms, types.ActionOf(append(list{t}, more...), t))
		}
		return forms
	}
	counting := func(params ...*types.Type) *types.Type { return types.ActionOf(params, types.Integer) }

	all := map[string]builtInAggregate{}
	add := func(name string, fn ir.AggregateFunc, forms ...*types.Type) {
		name = "com.apama.aggregates." + name
		all[name] = builtInAggregate{fn, types.Declare(types.KindAggregate, name, nil), forms}
	}
	add("count", ir.Count, counting(), counting(types.Boolean), counting(types.Float), counting(types.Decimal))
	add("countUnique", ir.CountUnique, counting(types.String))
	add("sum", ir.Sum, each(numbers)...)
	add("avg", ir.Mean, each(fractions)...)
	add("mean", ir.Mean, each(fractions)...)
	add("wavg", ir.WeightedMean, append(each(list{types.Float}, types.Float), each(list{types.Decimal}, types.Decimal)...)...)
	add("stddev", ir.Deviation, each(fractions)...)
	add("stddev2", ir.SampleDeviation, each(fractions)...)
	add("min", ir.Min, each(numbers)...)
	add("max", ir.Max, each(numbers)...)
	add("percentile", ir.Percentile, each(fractions, types.Float)...)
	add("first", ir.First, each(plain)...)
	add("last", ir.Last, each(plain)...)
	add("nth", ir.Nth, each(plain, types.Integer)...)
	add("prior", ir.Prior, each(plain, types.Integer)...)
	return all
}()

// boundedMark is among the annotations of an aggregate that is declared bounded.
const boundedMark = "bounded"

func isBounded(t *types.Type) bool { return len(t.Declaration.Annotations) > 0 }

// checkAggregate checks that an aggregate has the actions that queries call.
func (c *checker) checkAggregate(d *ast.AggregateDecl) {
	t, table := c.owner.typ, c.tables[c.owner.typ]
	if d.Bounded {
		t.Declaration.Annotations = []types.Annotation{{Name: boundedMark}}
	}
	params, names := make([]*types.Type, len(d.Params)), make([]string, len(d.Params))
	for i, p := range d.Params {
		params[i], names[i] = c.resolveType(p.Type), p.Name.Name
	}
	require := func(name string, needed bool, params []*types.Type, names []string, result *types.Type) {
		want := types.ActionOf(params, result)
		switch m := table[name]; {
		case c.broken(want):
		case m.action == nil && needed:
			c.errAggregateLacks(d, name, want, names)
		case m.action != nil && m.action.Type != want && !c.broken(m.action.Type):
			c.errAggregateAction(m.name, want, names)
		}
	}
	var receipt *types.Type // what add returns, and remove then takes
	if add := table["add"].action; add != nil {
		receipt = add.Type.Result
	}
	require("init", false, nil, nil, nil)
	require("add", true, params, names, receipt)
	require("value", true, nil, nil, c.resolveType(d.Result))
	remove := table["remove"]
	if receipt != nil && (remove.action == nil || len(remove.action.Type.Params) != len(params)) {
		params, names = append(params, receipt), append(names, "added")
	}
	if d.Unbounded && remove.action != nil {
		c.errUnboundedRemove(remove.name)
	} else {
		require("remove", d.Bounded, params, names, nil)
	}
}

// calledAggregate returns the aggregate that a bare name calls in having or select, where no action hides it.
func (c *checker) calledAggregate(fn ast.Expr) *types.Type {
	if id, ok := fn.(*ast.Ident); ok && c.body.projection != nil && !c.body.projection.inAggregate {
		if t := c.searchType(id.Name); t != nil && t.Kind == types.KindAggregate {
			return c.lookupType(id.Name)
		}
	}
	return nil
}

// aggregate checks a call of an aggregate, adds it to the query, and returns what stands for its result.
func (c *checker) aggregate(e *ast.Call, t *types.Type) ir.Expr {
	p := c.body.projection
	if p == nil || p.inAggregate {
		c.errAggregatePlace(e, p != nil)
		c.discard(e.Args...)
		return c.bad(e)
	}
	p.aggregated, p.inAggregate = true, true
	defer func() { p.inAggregate = false }()
	out := &ir.Aggregate{}
	var result *types.Type
	if builtIn := builtInAggregates[t.Name]; builtIn.typ == t {
		out.Func = builtIn.fn
		out.Args, result = c.overloaded(e, builtIn.forms)
	} else {
		out.Custom = t
		out.Args, result = c.customAggregate(e, t, p.query.Inputs[0].RetainAll)
	}
	if result == nil {
		return c.bad(e)
	}
	out.Result = &ir.Local{Type: result}
	p.query.Aggregates = append(p.query.Aggregates, out)
	return localRef(e, out.Result)
}

// overloaded checks a call's arguments against several action types. The result is nil if none fits.
func (c *checker) overloaded(e *ast.Call, forms []*types.Type) (args []ir.Expr, result *types.Type) {
	got := make([]*types.Type, len(e.Args))
	for i, arg := range e.Args {
		args = append(args, c.value(arg, nil))
		got[i] = args[i].ResultType()
	}
	for _, form := range forms {
		if slices.Equal(form.Params, got) {
			return args, form.Result
		}
	}
	c.errAggregateArguments(e, got, forms)
	return nil, nil
}

func (c *checker) customAggregate(e *ast.Call, t *types.Type, retainAll bool) (args []ir.Expr, result *types.Type) {
	table := c.table(t)
	add, value := table["add"].action, table["value"].action
	if add == nil || value == nil { // reported where it is defined
		c.discard(e.Args...)
		return nil, nil
	}
	switch bounded := isBounded(t); {
	case retainAll && bounded:
		c.errBoundedAggregate(e, t)
	case !retainAll && !bounded && table["remove"].action == nil:
		c.errUnboundedAggregate(e, t)
	}
	return c.arguments(e, add.Type.Params, add.ParamNames), value.Type.Result
}
