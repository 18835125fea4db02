package contexts

import (
	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/contexts/stream"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// maxSpare is how many ended attempts a statement keeps for reuse.
const maxSpare = 1024

// attempt is one partial match of a listener; most listeners have only one. With a template and a timer, it is a
// single allocation.
//
// A listener's first attempt also stands for the listener: a handle is that attempt with the listener's number.
// If it ends before its forks do, it stays in its instance's list without a state.
type attempt struct {
	state    *state
	listener uint64 // its number, in order of creation; 0 in a spare attempt
	owner    *Instance
	values   value.Slots
	entry    entry
	extra    *extra
	timer    alarm

	prev, next *attempt
}

// extra is the part of an attempt that simple patterns do without.
type extra struct {
	entries []outlier[entry] // after the first
	timers  []outlier[alarm] // after the first
	groups  []*match.Group   // of any(...) templates, by place
	source  *stream.Node     // the stream that takes the matches, if this is a source

	first *attempt // of a fork
	rank  uint64   // of a fork, among the listener's; in the first attempt, that of the latest fork
	forks int      // in the first attempt, how many are live
}

// first returns the attempt that stands for a's listener.
func (a *attempt) first() *attempt {
	if a.extra != nil && a.extra.first != nil {
		return a.extra.first
	}
	return a
}

// rank orders the attempts of one listener: forks by age, and then the first, which is the one still searching.
func (a *attempt) rank() uint64 {
	if a.first() == a {
		return ^uint64(0)
	}
	return a.extra.rank
}

func (a *attempt) needExtra() *extra {
	if a.extra == nil {
		a.extra = &extra{}
	}
	return a.extra
}

// newAttempt returns an attempt with no state, linked in behind after, or first in its instance's list.
func (c *Context) newAttempt(s *statement, owner *Instance, after *attempt) *attempt {
	a := s.free
	if a != nil {
		s.free = a.next
		s.spare--
	} else {
		a = s.allocate()
	}
	link := &owner.attempts
	if after != nil {
		link = &after.next
	}
	a.owner, a.prev, a.next, *link = owner, after, *link, a
	if a.next != nil {
		a.next.prev = a
	}
	c.counts.SubListeners++
	return a
}

func (s *statement) allocate() *attempt {
	a := &attempt{values: value.NewSlots(s.values)}
	if s.needsExtra {
		a.extra = &extra{entries: outliers[entry](a, s.entries), timers: outliers[alarm](a, s.timers)}
	}
	return a
}

// finish ends one attempt, and its listener if that was the last.
func (c *Context) finish(a *attempt) {
	s := a.state.Owner
	for _, n := range a.state.Waiting {
		c.stopLeaf(a, &s.leaves[n])
	}
	a.state = nil
	c.counts.SubListeners--
	first := a.first()
	if first != a {
		first.extra.forks--
		s.forks--
		a.extra.first = nil
		s.recycle(a)
	}
	if first.state == nil && (first.extra == nil || first.extra.forks == 0) {
		s.Alive--
		c.counts.Listeners--
		s.recycle(first)
	}
}

func (s *statement) recycle(a *attempt) {
	if a.next != nil {
		a.next.prev = a.prev
	}
	if a.prev != nil {
		a.prev.next = a.next
	} else {
		a.owner.attempts = a.next
	}
	a.listener, a.owner, a.prev, a.next = 0, nil, nil, nil
	if s.values > 0 {
		clear(a.values.Slice(s.values))
	}
	if s.spare < maxSpare {
		a.next, s.free = s.free, a
		s.spare++
	}
}

// quit ends a listener, given its first attempt.
func (c *Context) quit(first *attempt) {
	for first.listener != 0 && first.extra != nil && first.extra.forks > 0 {
		c.finish(first.next)
	}
	if first.state != nil {
		c.finish(first)
	}
}

func (c *Context) quitAll(in *Instance) {
	if in.streams != nil {
		in.streams.close()
	}
	for in.attempts != nil {
		c.quit(in.attempts)
	}
}

// Quit implements the quit method.
func (c *Context) Quit(kind types.Kind, handle value.Value) {
	if node, ours := stream.NodeOf(handle); node != nil {
		node.Quit()
		networkOf(node).setTimer()
	} else if !ours && c.Alive(kind, handle) {
		first, _ := value.HandleParts[attempt](handle)
		c.quit(first)
	}
}

// Alive reports whether a listener can still fire, or a stream still produce.
func (c *Context) Alive(_ types.Kind, handle value.Value) bool {
	if node, ours := stream.NodeOf(handle); ours {
		return node != nil
	}
	first, listener := value.HandleParts[attempt](handle)
	return first != nil && first.listener == listener
}
