package pattern

import (
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
)

// letters spells each status in a snapshot. No state has started, so it has no letter of its own.
const letters = ".w?fpd"

// Spelling returns a letter for each template, timer and operator as written, operands before their operator.
func (s *State[T]) Spelling() string {
	text := make([]byte, len(s.status))
	for n, status := range s.status {
		text[n] = letters[status]
	}
	return string(text)
}

// Spelt returns the state of the same pattern that has this Spelling, or nil if no attempt could wait in it.
func (s *State[T]) Spelt(text string) *State[T] {
	a, statuses := s.automaton, make([]status, len(text))
	if a == nil || len(text) != len(a.nodes) {
		return nil
	}
	for n := range statuses {
		i := strings.IndexByte(letters, text[n])
		if statuses[n] = status(i); i < 0 || statuses[n] == started {
			return nil
		}
	}
	e, root := evaluation{nodes: a.nodes, status: slices.Clone(statuses)}, len(a.nodes)-1
	if !e.reached(root) {
		return nil
	}
	if t := e.value(root); t.holds || t.final || len(e.forks) > 0 || !slices.Equal(e.status, statuses) {
		return nil
	}
	state := a.state(statuses)
	if slices.ContainsFunc(state.Matches(), func(m Match) bool { return m.Kind == bytecode.ToParameter && !Outlasts(a.nodes, m.Node) }) {
		return nil
	}
	return state
}

// Matches lists the templates that have matched and have a coassignment.
func (s *State[T]) Matches() []Match { return s.automaton.binding(s.status, s.status).Matches }

// reached reports whether the statuses of n's subtree fit a node that has been activated.
func (e *evaluation) reached(n int) bool {
	node, own := &e.nodes[n], e.status[n]
	only := func(n int, also status) bool {
		return !slices.ContainsFunc(e.subtree(n), func(s status) bool { return s != off && s != also })
	}
	switch {
	case own == off || own == forked && node.Op != ir.All:
		return false
	case node.X < 0:
		return true
	case own == dead:
		return only(n, dead)
	case node.Op == ir.FollowedBy && own == passed:
		return only(node.X, passed) && e.reached(node.Y)
	case node.Op == ir.FollowedBy:
		return e.reached(node.X) && only(node.Y, off)
	case own == passed && node.Op != ir.Within:
		return only(n, passed)
	}
	return e.reached(node.X) && (node.Y < 0 || e.reached(node.Y))
}
