package contexts

import (
	"cmp"

	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// nameListeners codes an instance's listeners, newest first, with the state of each attempt but none of its values.
func (f *family) nameListeners(in *Instance) {
	if f.Restoring() {
		var last *attempt
		for f.Bool(false) {
			last = f.restoreListener(in, last)
		}
		return
	}
	for first := in.attempts; first != nil; {
		f.Bool(true)
		first = f.saveListener(first)
	}
	f.Bool(false)
}

// saveListener returns the next listener's first attempt.
func (f *family) saveListener(first *attempt) *attempt {
	forks := 0
	if first.extra != nil {
		forks = first.extra.forks
	}
	s := first.state
	if s == nil {
		s = first.next.state
	}
	f.onStatement(s.Owner.Listener)
	f.Uint(first.listener)
	if f.Bool(first.state != nil) {
		f.state(s.Owner, s)
	}
	fork := first.next
	for range f.Len(forks) {
		f.state(s.Owner, fork.state)
		fork = fork.next
	}
	if s.Owner.Listener.Source {
		f.streams.Source(first.extra.source, itemOf(s.Owner.Listener))
	}
	return fork
}

// restoreListener links a listener in behind another's last attempt, and returns its own last.
func (f *family) restoreListener(in *Instance, after *attempt) *attempt {
	c := f.context
	s := c.statement(f.onStatement(nil))
	first := c.newAttempt(s, in, after)
	first.listener = f.Uint(0)
	c.counts.Listeners++
	s.Created++
	s.Alive++
	if f.Bool(false) {
		first.state = f.state(s, nil)
	} else {
		c.counts.SubListeners--
	}
	forks, last := f.Len(0), first
	f.Require(first.listener-1 < c.listenerCount && (first.state != nil || forks > 0), "a listener")
	if forks > 0 {
		first.needExtra().forks, first.extra.rank = forks, uint64(forks)
	}
	for rank := forks; rank > 0; rank-- {
		last = c.newAttempt(s, in, last)
		s.forks++
		last.listener, last.state = first.listener, f.state(s, nil)
		last.needExtra().first, last.extra.rank = first, uint64(rank)
	}
	if s.Listener.Source {
		f.Require(forks == 0, "a stream source")
		c.openSource(first, value.Handle(first, first.listener))
		f.streams.Source(first.extra.source, itemOf(s.Listener))
	}
	return last
}

func itemOf(source *bytecode.Listener) *types.Type { return cmp.Or(source.Nodes[0].Event, types.Any) }

func (f *family) state(s *statement, saved *state) *state {
	saved = value.CodeShared(f.Codec, saved, func() *state {
		if !f.Restoring() {
			f.Text(saved.Spelling())
			return saved
		}
		f.Require(s.start.Next != nil, "a listener that can never wait")
		for _, start := range append([]*change{s.start.Next}, s.start.Forks...) {
			if start.State.Ready == nil {
				return start.State.Spelt(f.Text(""))
			}
		}
		return nil
	})
	f.Require(saved != nil && saved.Owner == s, "the state of a pattern")
	return saved
}

// attempt codes an attempt's values, templates and timers.
func (f *family) attempt(a *attempt) {
	s := a.state.Owner
	l, values := s.Listener, a.values.Slice(s.values)
	f.sites.variables[l].Code(f.Codec, values)
	operands := f.Bool(s.savesOperands)
	f.Require(operands || !s.savesOperands, "a listener's operands")
	for i := 0; operands && i < len(l.Operands); i++ {
		if s.savesOperands {
			values[l.Captures+i] = f.Value(l.Operands[i], values[l.Captures+i])
		} else {
			f.Value(l.Operands[i], value.Value{})
		}
	}
	f.matches(a, values)
	for _, n := range a.state.Waiting {
		if l := &s.leaves[n]; l.Op == ir.Match {
			f.template(a, l)
		} else {
			f.deadline(a, l)
		}
	}
}

// matches codes the events that an attempt keeps, each with the position of its template.
func (f *family) matches(a *attempt, values []value.Value) {
	s := a.state.Owner
	var needed []int
	if s.values > s.Listener.Captures+len(s.savedOperandTypes()) {
		needed = f.keptNodes(a.state)
	}
	for i := range f.Len(len(needed)) {
		n, event := 0, value.Value{}
		if !f.Restoring() {
			n, event = needed[i], values[s.leaves[needed[i]].kept]
		}
		l := &s.leaves[f.Index(n, len(s.leaves))]
		f.Require(l.Node != nil && l.Op == ir.Match, "a partial match")
		event = f.Value(cmp.Or(l.Event, types.Any), event)
		if l.kept >= 0 {
			values[l.kept] = event
		}
	}
	for _, n := range needed {
		event := values[s.leaves[n].kept]
		f.Require(!event.Empty() && event.HeldType().Kind == types.KindEvent, "a partial match")
	}
}

func (s *statement) savedOperandTypes() []*types.Type {
	if s.savesOperands {
		return s.Listener.Operands
	}
	return nil
}

// keptNodes lists the templates whose events an attempt in this state keeps.
func (a *Archive) keptNodes(s *state) []int {
	nodes, known := a.kept[s]
	if !known {
		for _, m := range s.Matches() {
			if m.Kind == bytecode.ToParameter {
				nodes = append(nodes, m.Node)
			}
		}
		if a.kept == nil {
			a.kept = map[*state][]int{}
		}
		a.kept[s] = nodes
	}
	return nodes
}

func (f *family) template(a *attempt, l *leaf) {
	if l.group == nil {
		var group *match.Group
		if !f.Restoring() {
			group = a.group(l)
		}
		a.setGroup(l, f.anyGroup(l, group))
	}
	e := a.entryOf(l)
	if !isSource(e) {
		e.Tag = int32(l.tag)
	}
	a.group(l).Code(f.Codec, e)
}

// anyGroup codes which type and fields an any(...) template tests.
func (f *family) anyGroup(l *leaf, g *match.Group) *match.Group {
	var t *types.Type
	var fields []int
	if g != nil {
		t, fields = g.Event(), g.Fields(nil)
	}
	t = f.Type(t)
	f.Require(t == types.Any || t.Kind == types.KindEvent, "the type in an any template")
	var tests []match.Test
	value.CodeList(f.Codec, fields, func(i int) int {
		i = f.Index(i, len(t.Fields))
		f.Require(t.Fields[i].Type.Indexable(), "a field in an any template")
		tests = append(tests, match.Test{Field: i, Equal: true})
		return i
	})
	if g != nil {
		return g
	}
	if t == types.Any {
		t = nil
	}
	return f.context.index(t, l.Phase).Group(tests)
}

func (f *family) deadline(a *attempt, l *leaf) {
	t := a.timerOf(l)
	late := f.Bool(t.Tag&nextTick != 0)
	if t.Tag = l.tag; late {
		t.Tag |= nextTick
	}
	f.timer(t, &l.lane)
}
