package contexts

import (
	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// startLeaf puts node n's template in the index, or starts its timer.
func (c *Context) startLeaf(a *attempt, n int, operands []value.Value) error {
	s := a.state.Owner
	l := &s.leaves[n]
	if l.Op != ir.Match {
		return c.startTimer(a, n, operands)
	}
	group := l.group
	if group == nil {
		var err error
		if group, operands, err = c.anyTemplate(l, operands); err != nil {
			return err
		}
		a.setGroup(l, group)
	}
	entry := a.entryOf(l)
	entry.Tag = int32(l.tag)
	return group.Add(entry, operands)
}

func (c *Context) stopLeaf(a *attempt, l *leaf) {
	if l.Op != ir.Match {
		c.timers.Remove(a.timerOf(l), &l.lane)
	} else if entry := a.entryOf(l); entry.Active() {
		a.group(l).Remove(entry)
	}
}

// copyLeaf gives a fork the same template or deadline as its original has at node n.
func (c *Context) copyLeaf(fork, original *attempt, n int) {
	l := &fork.state.Owner.leaves[n]
	if l.Op != ir.Match {
		t, like := fork.timerOf(l), original.timerOf(l)
		t.Tag = like.Tag
		c.timers.Add(t, like.Time(), &l.lane)
		return
	}
	group, entry := original.group(l), fork.entryOf(l)
	if l.group == nil {
		fork.setGroup(l, group)
	}
	entry.Tag = int32(l.tag)
	group.AddLike(entry, original.entryOf(l))
}

func (a *attempt) group(l *leaf) *match.Group {
	if l.group != nil {
		return l.group
	}
	return a.extra.groups[l.place]
}

func (a *attempt) setGroup(l *leaf, g *match.Group) {
	if a.extra.groups == nil {
		a.extra.groups = make([]*match.Group, a.state.Owner.entries)
	}
	a.extra.groups[l.place] = g
}

// anyTemplate works out what any(typeName=..., values=...) tests.
func (c *Context) anyTemplate(l *leaf, given []value.Value) (*match.Group, []value.Value, error) {
	if len(given) == 0 {
		return c.index(nil, l.Phase).Group(nil), nil, nil
	}
	t := c.LookupType(given[0].Str())
	if t == nil || t.Kind != types.KindEvent || !t.Routable() {
		return nil, nil, value.Throw(value.IllegalArgumentException, "%q is not the name of a routable event type", given[0].Str())
	}
	var tests []match.Test
	var operands []value.Value
	if len(given) > 1 {
		for name, v := range given[1].Dictionary().All() {
			i := t.FieldIndex(name.Str())
			if i < 0 || t.Fields[i].Wildcard || !t.Fields[i].Type.Indexable() {
				return nil, nil, value.Throw(value.IllegalArgumentException, "%s has no field %q that a template can test", t, name.Str())
			}
			want := t.Fields[i].Type
			if v.HeldType() != want {
				return nil, nil, value.Throw(value.CastException, "the value for field %s of %s must be of type %s", name.Str(), t, want)
			}
			tests, operands = append(tests, match.Test{Field: i, Equal: true}), append(operands, v.Unwrap(want))
		}
	}
	return c.index(t, l.Phase).Group(tests), operands, nil
}
