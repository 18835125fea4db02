package stream

import (
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// grouping is the state of a query that has aggregates.
type grouping struct {
	only       group // without "group by"
	groups     table[group]
	keepsGroup bool     // each item's payload starts with its group
	touched    []*group // by this activation, in order
	spares
}

// group is the items that share a group key.
type group struct {
	accumulators []accumulator // one for each aggregate
	size         int
	touched      bool
	key          value.Value
	few          [1]accumulator // saves a cache miss for the usual single aggregate
}

func (q *query) touch(g *group, change int) {
	if g.size += change; !g.touched {
		g.touched, q.touched = true, append(q.touched, g)
	}
}

// accumulate adds the item or pair in hand to its group.
func (q *query) accumulate(p *partition, payload []value.Value) error {
	g, at := &q.only, 0
	if q.keepsGroup {
		found, isNew, key, err := q.groups.lookup(&q.env, q.code.Group)
		if err != nil {
			return err
		}
		if g, at, payload[0] = found, 1, value.Handle(found, 0); isNew {
			g.key = key
		}
	} else if q.code.GroupIsPartition {
		if g = &p.group; g.accumulators == nil {
			g.key = p.key
		}
	}
	if g.accumulators == nil {
		if err := q.startAccumulators(g); err != nil {
			return err
		}
	}
	q.touch(g, 1)
	for i, acc := range g.accumulators {
		a := &q.code.Aggregates[i]
		args := payload[at : at+a.Width]
		if len(a.Args) == 1 && a.Args[0].Form != bytecode.Computed {
			args[0] = q.env.read(a.Args[0])
		} else if err := q.env.evalAll(a.Args, args); err != nil {
			return err
		}
		if err := acc.add(args); err != nil {
			return err
		}
		at += a.Width
	}
	return nil
}

func (q *query) retract(p *partition, payload []value.Value) error {
	g, at := &q.only, 0
	if q.keepsGroup {
		g, at = pointerIn[group](payload[0]), 1
	} else if q.code.GroupIsPartition {
		g = &p.group
	}
	q.touch(g, -1)
	for i, acc := range g.accumulators {
		end := at + q.code.Aggregates[i].Width
		if err := acc.remove(payload[at:end]); err != nil {
			return err
		}
		at = end
	}
	return nil
}

// report outputs a group, if it passes having.
func (q *query) report(g *group) (err error) {
	code, slots := q.code, q.env.slots
	switch len(code.KeySlots) {
	case 0:
	case 1:
		slots[code.KeySlots[0]] = private(code.Group, g.key)
	default:
		key := g.key
		if !code.Group.Table.Key.Flat() {
			key = private(code.Group, key)
		}
		for i, slot := range code.KeySlots {
			slots[slot] = *key.Record().Field(i)
		}
	}
	for i, acc := range g.accumulators {
		if slots[code.Aggregates[i].Slot], err = acc.result(); err != nil {
			return err
		}
	}
	if code.Having != nil {
		if passes, err := q.env.eval(code.Having); err != nil || !passes.Bool() {
			return err
		}
	}
	return q.output()
}

// releaseGroups ends an activation, and discards the groups that it left empty.
func (q *query) releaseGroups() {
	for _, g := range q.touched {
		g.touched = false
		switch {
		case g.size > 0:
		case q.keepsGroup:
			q.groups.remove(q.code.Group, g.key)
		case q.code.GroupIsPartition:
			*g = group{}
		}
	}
	empty(&q.touched)
}
