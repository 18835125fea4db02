package stream

import (
	"math"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// ranking is min, max and percentile. It ignores NaN.
type ranking struct {
	code    *bytecode.Aggregate
	values  tree
	percent float64 // as the newest item gave it
	forEver bool    // nothing will leave
}

// sortKey maps numbers to words that are in the same order.
func sortKey(t *types.Type, v value.Value) uint64 {
	const sign = 1 << 63
	bits := uint64(v.Int())
	switch {
	case t == types.Decimal:
		return v.Decimal().OrderKey()
	case t == types.Float && bits&sign != 0:
		return ^bits
	}
	return bits ^ sign
}

func (r *ranking) add(args []value.Value) error {
	if r.code.Func == ir.Percentile {
		r.percent = args[1].Float()
	}
	if isNaN(r.code.Of, args[0]) {
		return nil
	}
	r.values.insert(sortKey(r.code.Of, args[0]), args[0])
	if r.forEver && r.code.Func != ir.Percentile && r.values.size() > 1 {
		r.values.delete(r.values.at(count(r.code.Func == ir.Min)).key)
	}
	return nil
}

func (r *ranking) remove(args []value.Value) error {
	if !isNaN(r.code.Of, args[0]) {
		r.values.delete(sortKey(r.code.Of, args[0]))
	}
	return nil
}

func (r *ranking) result() (value.Value, error) {
	last := r.values.size() - 1
	switch {
	case last < 0 || math.IsNaN(r.percent):
		return nothing(r.code.Of), nil
	case r.code.Func == ir.Min:
		return r.values.at(0).value, nil
	case r.code.Func == ir.Max:
		return r.values.at(last).value, nil
	}
	return r.values.at(int(math.Round(min(max(r.percent, 0), 100) * float64(last) / 100))).value, nil
}

// ends is first and last. An item's argument gives way to its link.
type ends struct {
	code    *bytecode.Aggregate
	values  list[value.Value]
	spare   *pool[link[value.Value]]
	forEver bool
}

func (e *ends) add(args []value.Value) error {
	if only := e.values.first; e.forEver && only != nil {
		if e.code.Func == ir.Last {
			only.item = args[0]
		}
		return nil
	}
	k := e.spare.get()
	k.item, args[0] = args[0], value.Handle(k, 0)
	e.values.append(k)
	return nil
}

func (e *ends) remove(args []value.Value) error {
	k := pointerIn[link[value.Value]](args[0])
	e.values.remove(k)
	e.spare.put(k)
	return nil
}

func (e *ends) result() (value.Value, error) {
	switch {
	case e.values.first == nil:
		return nothing(e.code.Of), nil
	case e.code.Func == ir.First:
		return e.values.first.item, nil
	}
	return e.values.last.item, nil
}

// positions is nth and prior. An item's first argument gives way to its number.
type positions struct {
	code   *bytecode.Aggregate
	values tree
	added  int64
	index  int64 // as the newest item gave it to nth: from the oldest, or if negative from the newest
	trims  bool  // nothing leaves and the index is fixed, so items that it cannot reach are dropped
}

func (p *positions) add(args []value.Value) error {
	if p.index = args[1].Int(); p.code.Func == ir.Prior {
		p.index = ^p.index
	}
	p.added++
	p.values.insert(uint64(p.added), args[0])
	args[0] = value.Int(p.added)
	switch last := int64(p.values.size() - 1); {
	case !p.trims:
	case p.index >= 0 && last > p.index:
		p.values.delete(uint64(p.added))
	case p.index < 0 && last > ^p.index:
		p.values.delete(p.values.at(0).key)
	}
	return nil
}

func (p *positions) remove(args []value.Value) error {
	p.values.delete(uint64(args[0].Int()))
	return nil
}

func (p *positions) result() (value.Value, error) {
	i, size := p.index, int64(p.values.size())
	if i < 0 {
		i += size
	}
	if i < 0 || i >= size {
		return nothing(p.code.Of), nil
	}
	return p.values.at(int(i)).value, nil
}
