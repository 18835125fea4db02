package contexts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Monitor is a loaded monitor. All contexts share it.
type Monitor struct {
	Code      *bytecode.Monitor
	instances atomic.Int64 // spawns on their way count too
	// Deleted and Killed are set before contexts are told, for the sake of spawns that are on their way.
	Deleted, Killed atomic.Bool
}

// Name returns the monitor's full name.
func (m *Monitor) Name() string { return m.Code.Type.Name }

// Instances returns how many instances the monitor has, in all contexts.
func (m *Monitor) Instances() int { return int(m.instances.Load()) }

type phase uint8

const (
	living phase = iota
	dying        // in ondie or onunload
	ended
)

// Instance is one instance of a monitor.
type Instance struct {
	ID      int64
	Monitor *Monitor
	globals *value.Record
	phase   phase

	attempts      *attempt // a list; those of one listener are adjacent
	streams       *streams // nil until it has had one
	subscriptions map[string]int
	prev, next    *Instance
}

// Spawn is an instance that has not started, with the action that it is to run.
type Spawn struct {
	instance *Instance
	action   *value.Action
	args     []value.Value
}

func (c *Context) newInstance(m *Monitor, globals *value.Record, in *value.Context) *Instance {
	m.instances.Add(1)
	return &Instance{ID: c.InstanceCreated(in), Monitor: m, globals: globals}
}

// Load starts a monitor's first instance.
func (c *Context) Load(m *Monitor) { c.load(m, value.Default(m.Code.Type, c.now).Record()) }

func (c *Context) load(m *Monitor, globals *value.Record) {
	in := c.newInstance(m, globals, c.ref)
	if c.adopt(in) {
		c.machine.Inputs(m.Code.Startup)
		c.run(in, m.Code.Startup)
	}
	c.drain()
}

// Spawn implements the spawn statement.
func (c *Context) Spawn(s *bytecode.Sender, action *value.Action, args []value.Value, to value.Value) error {
	parent, target := c.running, c.ref
	if parent.phase != living {
		return value.Throw(value.IllegalStateException, "cannot spawn in ondie or onunload")
	}
	if s.To != nil {
		if target = to.Context(); target == nil {
			return value.Throw(value.DefaultContextException, "cannot spawn to an empty context")
		}
	} else if err := c.roomToRoute(); err != nil {
		return err
	}
	c.count(s)
	state := append([]value.Value{parent.globals.Value(), action.Value()}, args...)
	value.CloneForSpawn(append([]*types.Type{parent.globals.Type(), s.Value}, s.Value.Params...), state)
	spawn := &Spawn{c.newInstance(parent.Monitor, state[0].Record(), target), state[1].Action(), state[2:]}
	if c.tracing {
		c.traceSend(s, fmt.Sprintf("%s as instance %d", action.Def.Name, spawn.instance.ID), to)
	}
	if s.To != nil {
		return c.DeliverSpawn(spawn, target)
	}
	c.routed = append(c.routed, work{kind: spawned, item: spawn})
	return nil
}

// Start runs an instance that was spawned to this context.
func (c *Context) Start(s *Spawn) {
	c.start(s)
	c.drain()
}

func (c *Context) start(s *Spawn) {
	if in := s.instance; c.adopt(in) {
		c.running = in
		_, err := c.machine.Apply(s.action, s.args, in.globals, c.now)
		c.running = nil
		c.conclude(in, err)
	}
}

// adopt adds an instance to the context, and reports whether it is to run.
func (c *Context) adopt(in *Instance) bool {
	if in.next = c.instances; in.next != nil {
		in.next.prev = in
	}
	c.instances = in
	c.counts.Instances++
	if n := c.Injections(); n != c.injections { // new code can only come with an instance
		c.injections = n
		for e := range c.events.all {
			e.completes = c.Completes(e.typ)
		}
	}
	if in.Monitor.Killed.Load() {
		c.kill(in)
	} else if in.Monitor.Deleted.Load() {
		c.end(in, nil, types.EPLDeleted)
	}
	return in.phase == living && !c.stopped
}

// run runs fn, whose inputs have been filled in, and ends the instance if that is what follows.
func (c *Context) run(in *Instance, fn *bytecode.Func) {
	c.running = in
	_, err := c.machine.Run(fn, in.globals, c.now)
	c.running = nil
	if err != nil || in.attempts == nil {
		c.conclude(in, err)
	}
}

// conclude ends an instance whose code failed or died, or that has nothing left to wait for.
func (c *Context) conclude(in *Instance, err error) {
	if errors.Is(err, ErrStopped) {
		c.stopped = true
	}
	e := vm.AsException(err, vm.Frame{})
	if e != nil {
		c.Uncaught(in, e)
	}
	switch {
	case c.stopped || in.phase != living:
	case e != nil:
		c.end(in, e, "")
	case err != nil:
		c.end(in, nil, types.DieCalled)
	case in.idle():
		c.end(in, nil, types.NoListeners)
	}
}

// end ends an instance for a reason or because of an exception.
func (c *Context) end(in *Instance, e *vm.Exception, reason string) {
	in.phase = dying
	c.quitAll(in)
	code := in.Monitor.Code
	if code.OnDie != nil {
		if inputs := c.machine.Inputs(code.OnDie); len(inputs) > 1 {
			inputs[1], inputs[2] = value.Value{}, value.Wrap(types.String, value.String(reason))
			if e != nil {
				inputs[1], inputs[2] = value.Wrap(types.Exception, e.Record.Value()), value.Value{}
			}
		}
		c.run(in, code.OnDie)
	}
	last := in.Monitor.instances.Add(-1) == 0
	if last && code.OnUnload != nil && in.phase == dying {
		c.machine.Inputs(code.OnUnload)
		c.run(in, code.OnUnload)
	}
	c.discard(in, last)
}

// kill ends an instance without running its code. That of a dying one is cut short, and end does the rest.
func (c *Context) kill(in *Instance) {
	if in.phase == living {
		c.discard(in, in.Monitor.instances.Add(-1) == 0)
	}
	in.phase = ended
}

func (c *Context) discard(in *Instance, last bool) {
	in.phase = ended
	c.quitAll(in)
	for _, channel := range slices.Sorted(maps.Keys(in.subscriptions)) {
		c.leave(channel)
	}
	in.subscriptions = nil
	if in.next != nil {
		in.next.prev = in.prev
	}
	if in.prev != nil {
		in.prev.next = in.next
	} else {
		c.instances = in.next
	}
	c.counts.Instances--
	c.InstanceEnded()
	if last {
		c.Unloaded(in.Monitor)
	}
}

// Instances yields the context's instances, newest first.
func (c *Context) Instances(yield func(*Instance) bool) {
	for in := c.instances; in != nil && yield(in); in = in.next {
	}
}

func (c *Context) instancesOf(m *Monitor) (oldestFirst []*Instance) {
	for in := range c.Instances {
		if in.Monitor == m {
			oldestFirst = append(oldestFirst, in)
		}
	}
	slices.Reverse(oldestFirst)
	return oldestFirst
}

// Delete ends the context's instances of a monitor.
func (c *Context) Delete(m *Monitor) {
	for _, in := range c.instancesOf(m) {
		if in.phase == living {
			c.end(in, nil, types.EPLDeleted)
		}
	}
	c.drain()
}

// Kill ends them without running ondie or onunload. It can be called in the middle of an input, from Host.Attend
// or while the host makes the context wait.
func (c *Context) Kill(m *Monitor) {
	for _, in := range c.instancesOf(m) {
		c.kill(in)
	}
}
