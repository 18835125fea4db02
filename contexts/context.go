// Package contexts is one EPL context: its monitor instances, listeners, timers and route queue.
//
// A Context is a passive state machine. A scheduler hands it one input at a time, on one goroutine at a time,
// and each call returns when the input and everything routed from it have been handled. All its state is data:
// no closure or goroutine holds any between inputs.
package contexts

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/weir-epl/weir/contexts/match"
	"github.com/weir-epl/weir/contexts/timer"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// ErrStopped, from a Host, makes the context abandon its work for good.
var ErrStopped = errors.New("the correlator has stopped")

// Host is everything outside one context.
type Host interface {
	// Deliver takes over an event that is not routed. to has type s.To.
	Deliver(s *bytecode.Sender, event *value.Record, to value.Value) error
	DeliverText(channel, text string) error
	// DeliverSpawn takes a new instance to the context that will Start it.
	DeliverSpawn(s *Spawn, to *value.Context) error
	// Join and Leave report a channel's first subscription in the context, and the end of its last.
	Join(channel string)
	Leave(channel string)

	// InstanceCreated returns the id of an instance that will live in a context, and InstanceEnded reports the
	// end of one in this context.
	InstanceCreated(in *value.Context) int64
	InstanceEnded()
	Unloaded(m *Monitor)

	Print(text string)
	Logs(level ir.Level) bool
	WriteLog(level ir.Level, from *Instance, text string)
	Uncaught(in *Instance, e *vm.Exception)
	Trace(text string)
	// Attend is called soon after the machine is interrupted. Meanwhile the context can be read, and told to Kill.
	Attend() error

	LookupType(name string) *types.Type
	// Completes reports whether any loaded code has a completed template that events of this type can match.
	// The answer can change only when Injections does.
	Completes(event *types.Type) bool
	Injections() uint64

	NewContext(name string, public bool) *value.Context
	QueueSize(c *value.Context) int
	Random() *rand.Rand
	UniqueID() int64
	IncrementCounter(name string) int64
	Intern(text string)
	Zone() *time.Location
}

// Context is one context's state.
type Context struct {
	Host
	// Tap, if set before any code runs, gives the observer of the events that a monitor sends.
	Tap func(*Monitor) func([]*value.Record)

	ref     *value.Context
	machine *vm.Machine
	now     float64
	stopped bool
	tracing bool

	events     table[eventState]
	statements table[statement]
	sends      table[sendCount]
	consumers  table[consumerCount]
	anyEvent   [phases]*match.Index // the any() templates that name no type
	injections uint64               // when the eventStates last asked what completes

	timers timer.Queue[unowned]
	// tickTarget is the time that Advance is moving to; ticking is set meanwhile.
	tickTarget float64
	ticking    bool

	routed  []work // a stack; see route.go
	entries []*entry
	hits    []hit
	nodes   []int
	offered []*streams

	instances     *Instance // a list, newest first
	running       *Instance
	streaming     *streams    // the network that is being activated
	matching      *types.Type // the type of the event in hand
	subscriptions map[string]int
	listenerCount uint64 // how many have been made; it orders them
	counts        Counts
}

// New returns an empty context whose clock shows now. Several contexts can share a machine; see Resume.
func New(ref *value.Context, host Host, machine *vm.Machine, now float64) *Context {
	return &Context{Host: host, ref: ref, machine: machine, now: now}
}

// Resume makes the machine work for this context. It comes before the first input, and again whenever another
// context has used the machine.
func (c *Context) Resume() { c.machine.Host = c }

// Now returns the context's time.
func (c *Context) Now() float64 { return c.now }

// CurrentContext returns the reference by which programs know the context.
func (c *Context) CurrentContext() *value.Context { return c.ref }

// Log implements the log statement.
func (c *Context) Log(level ir.Level, text string) {
	if c.Logs(level) {
		c.WriteLog(level, c.running, text)
	}
}

// errKilled ends the code of an instance that was killed while it ran.
var errKilled = errors.New("killed")

// Interrupted answers the machine's interrupt.
func (c *Context) Interrupted() error {
	if err := c.Attend(); err != nil {
		c.stopped = true
		return err
	}
	if c.running != nil && c.running.phase == ended {
		return errKilled
	}
	return nil
}

// poll answers an interrupt between runs of the machine.
func (c *Context) poll() {
	if c.machine.InterruptRaised() {
		c.attend()
	}
}

func (c *Context) attend() {
	if c.machine.TakeInterrupt() && c.Attend() != nil {
		c.stopped = true
	}
}

// Activity says what the context is doing: the instance whose code is running, or else the work in hand.
func (c *Context) Activity() (running *Instance, matching *types.Type, ticking bool) {
	return c.running, c.matching, c.ticking
}
