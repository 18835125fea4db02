package contexts

import (
	"slices"

	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/contexts/pattern"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
)

// statement is what a context keeps for one on statement.
//
// The values of each of its attempts are the captured locals; then the operands, if a leaf can start later; then
// a place for each event that an attempt may have to keep.
type statement struct {
	ListenCount
	start  *step
	leaves []leaf // by node

	values          int // how many an attempt has
	savesOperands   bool
	entries, timers int
	needsExtra      bool

	free  *attempt // a list of spare attempts
	spare int
	forks int // attempts beyond the first of each listener

	monitor *Monitor // whose instances run it
}

type (
	state  = pattern.State[*statement]
	step   = pattern.Step[*statement]
	change = pattern.Change[*statement]
)

// leaf is what a statement keeps for one template or timer.
type leaf struct {
	*bytecode.Node
	place int // among the attempt's entries, or its timers
	tag   uint16
	kept  int  // the place of its event among the attempt's values, or -1
	late  bool // it has a late operand

	group *match.Group // nil for any(...), whose group depends on its operands
	lane  timer.Lane[unowned]
}

func (c *Context) statement(l *bytecode.Listener) *statement {
	if s := c.statements.get(l.Serial); s != nil {
		return s
	}
	key := c.keyOf(&l.Site)
	if s := c.statements.get(key); s != nil {
		return s
	}
	s := &statement{ListenCount: ListenCount{Listener: l}, monitor: c.running.Monitor, leaves: make([]leaf, len(l.Nodes)), values: l.Captures}
	s.start = pattern.New(l, s).Start
	for n := range l.Nodes {
		s.savesOperands = s.savesOperands || pattern.IsLeaf(&l.Nodes[n]) && pattern.StartsLater(l.Nodes, n)
	}
	if s.savesOperands {
		s.values += len(l.Operands)
	}
	for n := range l.Nodes {
		if pattern.IsLeaf(&l.Nodes[n]) {
			c.prepareLeaf(s, n)
		}
	}
	s.needsExtra = s.needsExtra || s.entries > 1 || s.timers > 1
	c.statements.add(key, s)
	return s
}

func (c *Context) prepareLeaf(s *statement, n int) {
	nodes := s.Listener.Nodes
	l := &s.leaves[n]
	l.Node, l.kept, l.late = &nodes[n], -1, pattern.HasLateOperand(&nodes[n])
	if l.Op != ir.Match {
		l.place = s.timers
		s.timers++
		l.tag = tagFor(n, l.place)
		return
	}
	l.place = s.entries
	s.entries++
	l.tag = tagFor(n, l.place)
	if l.Target.Kind == bytecode.ToParameter && pattern.Outlasts(nodes, n) {
		l.kept = s.values
		s.values++
	}
	if l.Event == nil {
		s.needsExtra = true
		return
	}
	tests := slices.Grow([]match.Test(nil), len(l.Tests))
	for _, t := range l.Tests {
		tests = append(tests, match.Test(t))
	}
	l.group = c.index(l.Event, l.Phase).Group(tests)
}
