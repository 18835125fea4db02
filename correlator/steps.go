package correlator

import "github.com/weir-epl/weir/vm/bytecode"

// stepOverdraft is how many times its allowance a count of steps can take, to see a run to its end.
const stepOverdraft = 10

// Steps are exact counts of what the code did for a short while. A step is an instruction that polls for an
// interrupt: a jump that is taken, a call, a return, or an operation that leaves the interpreter's loop. They are
// counted by raising the interrupt again each time, so code costs nothing more while none are wanted.
type Steps struct {
	Counts map[Step]int64
	Runs   map[*bytecode.Func]int64 // how often each Root was entered
}

// Step is instruction At of Func, on behalf of the listener body or other code that the context started.
type Step struct {
	Root, Func *bytecode.Func
	At         int
}

// Add adds other's counts.
func (s *Steps) Add(other Steps) {
	for step, n := range other.Counts {
		s.prepare()
		s.Counts[step] += n
	}
	for root, n := range other.Runs {
		s.Runs[root] += n
	}
}

func (s *Steps) prepare() {
	if s.Counts == nil {
		s.Counts, s.Runs = map[Step]int64{}, map[*bytecode.Func]int64{}
	}
}

// stepCounter is a runner's part in counting steps.
type stepCounter struct {
	Steps
	allowance int64          // of all runners together; 0 while this one is not counting
	root      *bytecode.Func // nil between runs
}

func (p *place) countStep() {
	m, s := &p.runner.machine, &p.runner.steps
	fn, at, depth := m.Position()
	if fn == nil || depth == 1 && fn != s.root {
		s.root = nil
	}
	if taken := p.c.stepsTaken.Add(1); taken > s.allowance && s.root == nil || taken > stepOverdraft*s.allowance {
		s.allowance = 0
		return
	}
	m.Interrupt()
	if fn == nil {
		return
	}
	s.prepare()
	if s.root == nil {
		for f := range m.Stack {
			s.root = f.Func
		}
		s.Runs[s.root]++
	}
	s.Counts[Step{s.root, fn, at}]++
	if op := fn.Code[at].Op; depth == 1 && op >= bytecode.Return && op <= bytecode.ReturnValue {
		s.root = nil
	}
}
