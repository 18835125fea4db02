package contexts

import (
	"github.com/weir-epl/weir/contexts/pattern"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// maxForkedLeaves bounds a listener's partial matches, each of which has room for all its templates and timers.
const maxForkedLeaves = 10_000_000

var errTooManyAttempts = value.Throw(value.MemoryAllocationException,
	"a listener's partial matches, times the templates and timers in its expression, exceed 10,000,000; end them with 'within' or 'and not'")

// Listen implements the on statement.
func (c *Context) Listen(l *bytecode.Listener, args []value.Value) (value.Value, error) {
	s := c.statement(l)
	switch {
	case s.start.Err != nil:
		return value.Value{}, s.start.Err
	case s.start.Next == nil || c.running.phase != living:
		return value.Value{}, nil
	}
	a := c.newAttempt(s, c.running, nil)
	c.listenerCount++
	c.counts.Listeners++
	s.Created++
	s.Alive++
	a.listener, a.state = c.listenerCount, s.start.Next.State
	handle := value.Handle(a, a.listener)
	if c.tracing {
		c.traceListen(a, args[l.Captures:])
	}
	if s.values > 0 {
		s.capture(a.values.Slice(s.values), args, handle)
	}
	if err := c.change(a, s.start, nil, args[l.Captures:]); err != nil {
		c.Quit(types.KindListener, handle)
		return value.Value{}, err
	}
	if l.Source {
		return c.openSource(a, handle), nil
	}
	return handle, nil
}

func (s *statement) capture(values, args []value.Value, handle value.Value) {
	l := s.Listener
	for i, t := range l.Body.Inputs[1 : 1+l.Captures] {
		values[i] = args[i].Clean(value.ClassOf(t))
	}
	if l.Handle >= 0 {
		values[l.Handle] = handle
	}
	if s.savesOperands {
		for i, t := range l.Operands {
			v := args[l.Captures+i].Clean(value.ClassOf(t))
			if !t.IsPrimitive() {
				v = value.Clone(t, v)
			}
			values[l.Captures+i] = v
		}
	}
}

// advance takes an attempt through one step, caused by an event or, if that is nil, by time.
func (c *Context) advance(a *attempt, step *step, event *value.Record) {
	if c.tracing {
		c.traceStep(a, step, event)
	}
	switch {
	case step.Moves && !c.move(a, step, event):
	case len(step.Fires) == 1:
		c.fire(a, &step.Fires[0], event, step.Next == nil)
	case len(step.Fires) > 1:
		turn := hit{attempt: a, listener: a.listener}
		for i := 0; i < len(step.Fires) && turn.valid(); i++ {
			c.fire(a, &step.Fires[i], event, step.Next == nil && i == len(step.Fires)-1)
		}
	case step.Next == nil:
		owner := a.owner
		if c.finish(a); owner.attempts == nil {
			c.conclude(owner, nil)
		}
	}
}

// move applies a step's changes, and reports whether the attempt has survived them.
func (c *Context) move(a *attempt, step *step, event *value.Record) bool {
	s, owner, turn := a.state.Owner, a.owner, hit{attempt: a, listener: a.listener}
	err := step.Err
	if err == nil {
		err = c.change(a, step, event, s.savedOperands(a))
	}
	if err != nil || !turn.valid() {
		c.fail(owner, &s.Listener.Site, err)
		return false
	}
	return true
}

// fire runs a listener's body, after ending the attempt if this is its last.
func (c *Context) fire(a *attempt, binding *pattern.Binding, event *value.Record, last bool) {
	s, owner := a.state.Owner, a.owner
	body := s.Listener.Body
	c.bind(c.machine.Inputs(body)[1:], a, binding, event)
	if s.Fired++; last {
		c.finish(a)
	}
	if c.poll(); owner.phase == living && !c.stopped {
		c.run(owner, body)
	}
}

// fail ends an instance whose listener or query could not go on.
func (c *Context) fail(in *Instance, at *bytecode.Site, err error) {
	if e := vm.AsException(err, vm.Frame{Func: at.In, Line: at.Line}); e != nil {
		err = e
	}
	c.conclude(in, err)
}

func (s *statement) savedOperands(a *attempt) []value.Value {
	if !s.savesOperands {
		return nil
	}
	return a.values.Slice(s.values)[s.Listener.Captures:]
}

// change makes a step's forks, and then moves the attempt itself on. A late operand can run any code, even
// code that quits the listener, so every start is followed by a check.
func (c *Context) change(a *attempt, step *step, event *value.Record, operands []value.Value) error {
	s, turn := a.state.Owner, hit{attempt: a, listener: a.listener}
	for _, to := range step.Forks {
		if family := a.first().extra; family != nil && family.forks*(s.entries+s.timers) >= maxForkedLeaves {
			return errTooManyAttempts
		}
		if err := c.enter(c.fork(a, to), to, event, operands); err != nil || !turn.valid() {
			return err
		}
	}
	for _, n := range step.Next.Stop {
		c.stopLeaf(a, &s.leaves[n])
	}
	a.state = step.Next.State
	return c.enter(a, step.Next, event, operands)
}

// fork returns a copy of an attempt in a new state, with the leaves that carry over.
func (c *Context) fork(a *attempt, to *change) *attempt {
	s, first := a.state.Owner, a.first()
	fork, family := c.newAttempt(s, a.owner, first), first.needExtra()
	family.forks++
	s.forks++
	family.rank++
	fork.needExtra().first, fork.extra.rank = first, family.rank
	fork.listener, fork.state = a.listener, to.State
	copy(fork.values.Slice(s.values), a.values.Slice(s.values))
	for _, n := range to.Keep {
		c.copyLeaf(fork, a, n)
	}
	return fork
}

// enter keeps the event where the attempt's new state needs it, and starts that state's new leaves.
func (c *Context) enter(a *attempt, to *change, event *value.Record, operands []value.Value) error {
	s, turn := to.State.Owner, hit{attempt: a, listener: a.listener}
	for _, m := range to.Matches {
		if l := &s.leaves[m.Node]; m.New && l.kept >= 0 {
			*a.values.At(l.kept) = copyOf(event)
		} else if m.New {
			c.coassign(a, &l.Target, event)
		}
	}
	for _, n := range to.Start {
		var own []value.Value
		if l := &s.leaves[n]; l.late {
			var err error
			if own, err = c.lateOperands(a, l, &to.Binding, operands); err != nil || !turn.valid() {
				return err
			}
		} else if len(l.Operands) > 0 {
			own = operands[l.Operands[0].Index:][:len(l.Operands)]
		}
		if err := c.startLeaf(a, n, own); err != nil {
			return err
		}
	}
	if to.State.Ready != nil {
		c.routed = append(c.routed, work{readyListener, turn})
	}
	return nil
}

func (c *Context) lateOperands(a *attempt, l *leaf, binding *pattern.Binding, early []value.Value) ([]value.Value, error) {
	defer func(outer *Instance) { c.running = outer }(c.running)
	c.running = a.owner
	own, turn := make([]value.Value, len(l.Operands)), hit{attempt: a, listener: a.listener}
	for i, o := range l.Operands {
		if o.Late == nil {
			own[i] = early[o.Index]
			continue
		}
		c.bind(c.machine.Inputs(o.Late)[1:], a, binding, nil)
		var err error
		if own[i], err = c.machine.Run(o.Late, a.owner.globals, c.now); err != nil || !turn.valid() {
			return nil, err
		}
	}
	return own, nil
}
