// Package pattern gives event expressions their meaning.
//
// A listener is a set of attempts, each a status for every node of the expression. When the operand of an all
// becomes true, the attempt forks: one carries the match upwards, and the other searches again. What an attempt
// becomes depends only on its statuses and on which leaves matched, so each transition is worked out once and
// then looked up. The package holds no events and no timers: a Step tells the context what to start and stop.
package pattern

import (
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// maxCached bounds the states and steps that an automaton remembers. Later ones are worked out each time.
const maxCached = 4096

// maxForks bounds one step. "all A() and all A() and ..." doubles its attempts with each term.
const maxForks = 10_000

var (
	errEndless = value.Throw(value.IllegalStateException,
		"the operand of 'all' is true from the start, so the listener would fire for ever")
	errTooManyForks = value.Throw(value.MemoryAllocationException,
		"one event or timer would split a partial match into more than 10,000; use 'all' less often in the event expression")
)

// Automaton is the transitions of one on statement. It is for one goroutine at a time.
type Automaton[T any] struct {
	owner            T
	nodes            []bytecode.Node
	states           map[string]*State[T]
	cached           int
	captures, params int
	// Start creates a listener. It never fires: what is true from the start becomes a Ready attempt.
	Start *Step[T]
}

// State is the statuses of an attempt. It is shared, and does not change.
type State[T any] struct {
	Owner T // as given to New
	// Waiting lists the templates and timers that are active.
	Waiting []int
	// Ready is set when the expression was true at creation. It is the step to take once the attempt has had
	// its turn in the route queue.
	Ready *Step[T]

	automaton *Automaton[T]
	status    []status
	steps     []*Step[T]          // by the one node that matched; nil in a state that is not cached
	combined  map[string]*Step[T] // by the nodes that one event matched together
}

// Step is what happens to an attempt.
type Step[T any] struct {
	Next  *Change[T]   // what it becomes; nil if it ends
	Forks []*Change[T] // new attempts, which start as copies of it
	Fires []Binding    // one for each run of the body
	// Moves is set when there is more to do than to fire or to end.
	Moves bool
	// Err is set when the step cannot be taken, as when an all would fire for ever.
	Err error
}

// Change leads from an attempt's state to a new one. Its lists are of templates and timers.
type Change[T any] struct {
	State             *State[T]
	Keep, Stop, Start []int
	Binding
}

// Binding says what an attempt's variables hold.
type Binding struct {
	Matches []Match // from left to right
	Unbound []int   // the declared parameters that none of them sets
}

// Match is a template that has matched and has a coassignment.
type Match struct {
	bytecode.Target
	Node int
	New  bool // it matched in this step
}

// New returns the automaton of a pattern.
func New[T any](l *bytecode.Listener, owner T) *Automaton[T] {
	nodes := l.Nodes
	a := &Automaton[T]{owner: owner, captures: l.Captures, params: len(l.Body.Inputs) - 1, nodes: nodes, states: map[string]*State[T]{}}
	none := make([]status, len(nodes))
	e := evaluation{nodes: nodes, status: slices.Clone(none)}
	e.activate(len(nodes) - 1)
	a.Start = a.step(none, e.status)
	for _, binding := range a.Start.Fires {
		ready := &State[T]{Owner: owner, Ready: &Step[T]{Fires: []Binding{binding}}}
		a.Start.add(&Change[T]{State: ready})
	}
	a.Start.Fires = nil
	return a
}

func (s *Step[T]) add(c *Change[T]) {
	if s.Next == nil {
		s.Next = c
	} else {
		s.Forks = append(s.Forks, c)
	}
}

// After returns the step for one template that matched or one timer that ran out.
func (s *State[T]) After(node int) *Step[T] {
	if node < len(s.steps) && s.steps[node] != nil {
		return s.steps[node]
	}
	return s.learn(node)
}

func (s *State[T]) learn(node int) *Step[T] {
	step := s.work([]int{node})
	if s.steps != nil && s.automaton.hasRoom() {
		s.steps[node] = step
	}
	return step
}

// AfterAll returns the step for several templates that one event matched.
func (s *State[T]) AfterAll(nodes []int) *Step[T] {
	key := make([]byte, 0, 32)
	for _, n := range nodes {
		key = append(key, byte(n), byte(n>>8))
	}
	step := s.combined[string(key)]
	if step == nil {
		if step = s.work(nodes); s.steps != nil && s.automaton.hasRoom() {
			if s.combined == nil {
				s.combined = map[string]*Step[T]{}
			}
			s.combined[string(key)] = step
		}
	}
	return step
}

func (a *Automaton[T]) hasRoom() bool {
	if a.cached >= maxCached {
		return false
	}
	a.cached++
	return true
}

func (s *State[T]) work(nodes []int) *Step[T] {
	a, marked := s.automaton, slices.Clone(s.status)
	for _, n := range nodes {
		marked[n] = passed
		if a.nodes[n].Op == ir.Within {
			(&evaluation{nodes: a.nodes, status: marked}).kill(n)
		}
	}
	step := a.step(s.status, marked)
	next := step.Next
	step.Moves = step.Err != nil || next != nil && (next.State != s || len(next.Start)+len(step.Forks) > 0)
	return step
}

// step evaluates an attempt, and each that forks from it.
func (a *Automaton[T]) step(before, marked []status) *Step[T] {
	step, root := &Step[T]{}, len(a.nodes)-1
	var survivors []*Change[T]
	attempts := 1
	for queue := [][]status{marked}; len(queue) > 0; queue = queue[1:] {
		e := evaluation{nodes: a.nodes, status: queue[0]}
		switch t := e.value(root); {
		case t.holds:
			step.Fires = append(step.Fires, a.binding(before, e.status))
		case !t.final:
			survivors = append(survivors, a.change(before, e.status))
		}
		if e.endless {
			return &Step[T]{Err: errEndless}
		}
		if attempts += len(e.forks); attempts > maxForks {
			return &Step[T]{Err: errTooManyForks}
		}
		queue = append(queue, e.forks...)
	}
	// The last to fork is the one that searches again, and has the most in common with the original.
	if last := len(survivors) - 1; last >= 0 {
		step.Next, step.Forks = survivors[last], survivors[:last]
	}
	return step
}

func (a *Automaton[T]) binding(before, after []status) (b Binding) {
	for n := range a.nodes {
		if after[n] == passed && a.nodes[n].Target.Kind != bytecode.NoTarget && !negated(a.nodes, n) {
			b.Matches = append(b.Matches, Match{a.nodes[n].Target, n, before[n] != passed})
		}
	}
	for i := a.captures; i < a.params; i++ {
		if !slices.ContainsFunc(b.Matches, func(m Match) bool { return m.Kind == bytecode.ToParameter && m.Index == i }) {
			b.Unbound = append(b.Unbound, i)
		}
	}
	return b
}

// IsLeaf reports whether a node has a template or a timer of its own.
func IsLeaf(n *bytecode.Node) bool { return n.Op <= ir.Within }

func (a *Automaton[T]) change(before, after []status) *Change[T] {
	c := &Change[T]{Binding: a.binding(before, after)}
	for n := range a.nodes {
		if node := &a.nodes[n]; IsLeaf(node) {
			// A template that starts again with the same operands can stay in the index.
			same := after[n] == waiting || after[n] == started && node.Op == ir.Match && !HasLateOperand(node)
			if before[n] == waiting && same {
				c.Keep = append(c.Keep, n)
			} else {
				if before[n] == waiting {
					c.Stop = append(c.Stop, n)
				}
				if after[n] == started {
					c.Start = append(c.Start, n)
				}
			}
		}
		if after[n] == started {
			after[n] = waiting
		}
	}
	c.State = a.state(after)
	return c
}

func (a *Automaton[T]) state(statuses []status) *State[T] {
	key := string(statuses)
	s := a.states[key]
	if s == nil {
		s = &State[T]{Owner: a.owner, automaton: a, status: statuses}
		for n := range a.nodes {
			if IsLeaf(&a.nodes[n]) && statuses[n] == waiting {
				s.Waiting = append(s.Waiting, n)
			}
		}
		if a.hasRoom() {
			s.steps, a.states[key] = make([]*Step[T], len(a.nodes)), s
		}
	}
	return s
}
