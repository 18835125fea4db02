package stream

import (
	"slices"

	"github.com/cockroachdb/apd/v3"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

func (q *queryCoder) codeAccumulators(g *group) {
	if q.Restoring() {
		q.Require(g.accumulators == nil, "a group")
		g.accumulators = g.few[:0]
		for i := range q.code.Aggregates {
			if a := &q.code.Aggregates[i]; a.Func == ir.Custom {
				g.accumulators = append(g.accumulators, &custom{env: &q.env, code: a})
			} else {
				g.accumulators = append(g.accumulators, q.newBuiltIn(a))
			}
		}
	}
	for _, acc := range g.accumulators {
		q.codeAccumulator(acc)
	}
}

// codeAccumulator leaves out the values of a ranking or a distinct if the window's rows have them.
func (q *queryCoder) codeAccumulator(acc accumulator) {
	hasRows := q.windows[0].stores
	switch acc := acc.(type) {
	case *custom:
		acc.self = q.Value(acc.code.Of, acc.self)
	case *counter:
		q.number(&acc.n)
	case *integerSum:
		acc.total = q.Int(acc.total)
	case *floatSum:
		q.number(&acc.n)
		q.floatTotals(&acc.total)
	case *floatWeightedMean:
		q.floatTotals(&acc.products, &acc.weights)
	case *floatDeviation:
		q.number(&acc.n)
		q.floatTotals(&acc.values, &acc.squares)
	case *decimalMoments:
		q.wideDecimals(&acc.products, &acc.weights, &acc.squares)
		q.nonFinite(&acc.wildProducts)
		q.nonFinite(&acc.wildWeights)
	case *distinct:
		if !hasRows {
			acc.copies = q.Value(acc.copies.Type(), acc.copies.Value()).Dictionary()
		}
	case *ranking:
		if acc.percent = q.Float(acc.percent); !hasRows {
			value.CodeList(q.Codec, acc.values.root.appendValues(nil), func(v value.Value) value.Value { return q.ranked(acc, v) })
		}
	case *ends:
		q.codeEnds(acc)
	case *positions:
		q.codePositions(acc)
	default:
		q.Require(false, "an aggregate")
	}
}

// codeArguments codes what one row keeps for an accumulator's remove.
func (q *queryCoder) codeArguments(a *bytecode.Aggregate, acc accumulator, args []value.Value) {
	switch acc := acc.(type) {
	case *custom:
		if a.Remove != nil {
			for i, t := range a.Remove.Inputs[1:] {
				args[i] = q.Value(t, args[i])
			}
		}
	case *ends, *positions:
		args[0] = q.tokens[acc].take(q.Codec, args[0])
	case *ranking:
		args[0] = q.ranked(acc, args[0])
	case *distinct:
		if args[0] = q.Value(types.String, args[0]); q.Restoring() {
			q.Check(acc.add(args))
		}
	default:
		for i := range args {
			args[i] = q.Value(a.Of, args[i])
		}
	}
}

func (q *queryCoder) ranked(r *ranking, v value.Value) value.Value {
	if v = q.Value(r.code.Of, v); q.Restoring() && !isNaN(r.code.Of, v) {
		r.values.insert(sortKey(r.code.Of, v), v)
	}
	return v
}

// each calls fn for the branches from here down, in order.
func (b *branch) each(fn func(*branch)) {
	if b != nil {
		b.children[0].each(fn)
		fn(b)
		b.children[1].each(fn)
	}
}

func (b *branch) appendValues(values []value.Value) []value.Value {
	b.each(func(b *branch) { values = append(values, slices.Repeat([]value.Value{b.value}, b.copies)...) })
	return values
}

func (q *queryCoder) newTokens(acc accumulator) *roster[value.Value] {
	if q.tokens == nil {
		q.tokens = map[accumulator]*roster[value.Value]{}
	}
	q.tokens[acc] = &roster[value.Value]{}
	return q.tokens[acc]
}

func (q *queryCoder) codeEnds(e *ends) {
	var links []*link[value.Value]
	for k := e.values.first; k != nil; k = k.next {
		links = append(links, k)
	}
	tokens := q.newTokens(e)
	value.CodeList(q.Codec, links, func(k *link[value.Value]) *link[value.Value] {
		if q.Restoring() {
			k = &link[value.Value]{}
			e.values.append(k)
		}
		k.item = q.Value(e.code.Of, k.item)
		tokens.add(q.Codec, value.Handle(k, 0))
		return k
	})
}

// codePositions numbers the restored values afresh, as only their order matters.
func (q *queryCoder) codePositions(p *positions) {
	p.index = q.Int(p.index)
	var branches []*branch
	p.values.root.each(func(b *branch) { branches = append(branches, b) })
	tokens := q.newTokens(p)
	value.CodeList(q.Codec, branches, func(b *branch) *branch {
		if q.Restoring() {
			p.added++
			p.values.insert(uint64(p.added), q.Value(p.code.Of, value.Value{}))
			tokens.add(q.Codec, value.Int(p.added))
		} else {
			q.Value(p.code.Of, b.value)
			tokens.add(q.Codec, value.Int(int64(b.key)))
		}
		return b
	})
}

func (q *queryCoder) number(n *int) { *n = int(q.Int(int64(*n))) }

func (q *queryCoder) nonFinite(n *nonFinite) {
	q.number(&n.above)
	q.number(&n.below)
	q.number(&n.undefined)
}

func (q *queryCoder) exactSum(s *exactSum) {
	s.high, s.low, s.rest = q.Float(s.high), q.Float(s.low), value.CodeList(q.Codec, s.rest, q.Float)
}

func (q *queryCoder) floatTotals(totals ...*floatTotal) {
	for _, t := range totals {
		if q.exactSum(&t.exactSum); !q.Bool(t.outliers != nil) {
			continue
		}
		if q.Restoring() {
			t.outliers = &outliers{}
		}
		q.number(&t.outliers.terms)
		q.exactSum(&t.outliers.huge)
		q.nonFinite(&t.outliers.nonFinite)
	}
}

func (q *queryCoder) wideDecimals(totals ...*apd.Decimal) {
	for _, d := range totals {
		if text := q.Text(d.String()); q.Restoring() {
			_, _, err := d.SetString(text)
			q.Require(err == nil && d.Form == apd.Finite, "a total of decimals")
		}
	}
}
