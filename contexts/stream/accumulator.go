package stream

import (
	"math"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// accumulator is the state of one aggregate in one group. Items leave in any order. add may overwrite its
// arguments, and remove gets them as add left them.
type accumulator interface {
	add(args []value.Value) error
	remove(args []value.Value) error
	result() (value.Value, error)
}

// spares are the nodes that a query's accumulators share.
type spares struct {
	links    pool[link[value.Value]]
	branches pool[branch]
}

func (q *query) startAccumulators(g *group) error {
	g.accumulators = g.few[:0]
	for i := range q.code.Aggregates {
		a := &q.code.Aggregates[i]
		if a.Func != ir.Custom {
			g.accumulators = append(g.accumulators, q.newBuiltIn(a))
			continue
		}
		c := &custom{env: &q.env, code: a, self: value.Default(a.Of, q.node.net.now)}
		if g.accumulators = append(g.accumulators, c); a.Init != nil {
			if _, err := c.call(a.Init, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *query) newBuiltIn(a *bytecode.Aggregate) accumulator {
	forEver := q.windows[0].code.RetainAll
	switch a.Func {
	case ir.Count:
		return &counter{of: a.Of}
	case ir.CountUnique:
		return &distinct{value.NewDictionary(types.DictionaryOf(types.String, types.Integer))}
	case ir.Min, ir.Max, ir.Percentile:
		return &ranking{code: a, values: tree{spare: &q.branches}, forEver: forEver}
	case ir.First, ir.Last:
		return &ends{code: a, spare: &q.links, forEver: forEver}
	case ir.Nth, ir.Prior:
		return &positions{code: a, values: tree{spare: &q.branches}, trims: forEver && a.FixedIndex}
	}
	switch {
	case a.Of == types.Integer:
		return new(integerSum)
	case a.Of == types.Decimal:
		return &decimalMoments{fn: a.Func}
	case a.Func == ir.Sum || a.Func == ir.Mean:
		return &floatSum{mean: a.Func == ir.Mean}
	case a.Func == ir.WeightedMean:
		return new(floatWeightedMean)
	}
	return &floatDeviation{lost: count(a.Func == ir.SampleDeviation)}
}

func isNaN(t *types.Type, v value.Value) bool {
	return t == types.Float && math.IsNaN(v.Float()) || t == types.Decimal && v.Decimal().IsNaN()
}

// nothing is the result of an aggregate that has no item to give.
func nothing(t *types.Type) value.Value {
	switch t {
	case types.Float:
		return value.Float(math.NaN())
	case types.Decimal:
		return value.Decimal(decimal.NaN)
	}
	return value.Default(t, 0)
}

// custom is an aggregate written in EPL.
type custom struct {
	env  *environment
	code *bytecode.Aggregate
	self value.Value
}

func (c *custom) call(fn *bytecode.Func, args []value.Value) (value.Value, error) {
	inputs := c.env.machine.Inputs(fn)
	inputs[0] = c.self
	copy(inputs[1:], args)
	return c.env.host.Run(fn)
}

func (c *custom) add(args []value.Value) error {
	receipt, err := c.call(c.code.Add, args)
	if n := len(c.code.Args); n < len(args) {
		args[n] = receipt
	}
	return err
}

func (c *custom) remove(args []value.Value) error {
	_, err := c.call(c.code.Remove, args)
	return err
}

func (c *custom) result() (value.Value, error) { return c.call(c.code.Value, nil) }

// counter is count.
type counter struct {
	of *types.Type // nil without an argument
	n  int
}

func (c *counter) weigh(args []value.Value) int {
	if c.of == types.Boolean {
		return count(args[0].Bool())
	}
	return count(c.of == nil || !isNaN(c.of, args[0]))
}

func (c *counter) add(args []value.Value) error {
	c.n += c.weigh(args)
	return nil
}

func (c *counter) remove(args []value.Value) error {
	c.n -= c.weigh(args)
	return nil
}

func (c *counter) result() (value.Value, error) { return value.Int(int64(c.n)), nil }

// distinct is countUnique.
type distinct struct{ copies *value.Dictionary }

func (d *distinct) add(args []value.Value) error {
	if n := d.copies.FindString(args[0].Str()); n != nil {
		*n = value.Int(n.Int() + 1)
		return nil
	}
	return d.copies.Put(args[0], value.Int(1))
}

func (d *distinct) remove(args []value.Value) error {
	if n := d.copies.FindString(args[0].Str()); n.Int() > 1 {
		*n = value.Int(n.Int() - 1)
		return nil
	}
	_, err := d.copies.Remove(args[0])
	return err
}

func (d *distinct) result() (value.Value, error) { return value.Int(int64(d.copies.Len())), nil }

// integerSum wraps around as + does, so it is right again whenever the true sum fits.
type integerSum struct{ total int64 }

func (s *integerSum) add(args []value.Value) error {
	s.total += args[0].Int()
	return nil
}

func (s *integerSum) remove(args []value.Value) error {
	s.total -= args[0].Int()
	return nil
}

func (s *integerSum) result() (value.Value, error) { return value.Int(s.total), nil }
