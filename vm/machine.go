// Package vm runs bytecode. A Machine holds a stack and nothing that outlives a run: all of a program's state
// is in its values, and in the context that the machine reaches through Host.
package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// MaxDepth is the deepest that calls can nest.
const MaxDepth = 10_000

// Host is the context that a machine runs for. An error from it that is a *value.Fault becomes an exception.
// Any other ends the run, and cannot be caught. Slices are the caller's registers, and must not be kept.
type Host interface {
	builtin.World
	// Listen starts a listener, given its captured locals and then its operands.
	Listen(l *bytecode.Listener, args []value.Value) (handle value.Value, err error)
	// Consume starts a stream query or stream listener, given its streams and then its captured locals.
	Consume(c *bytecode.Consumer, args []value.Value) (handle value.Value, err error)
	// Send takes over an event, which it may give to Machine.Events when it is done with it.
	Send(s *bytecode.Sender, event *value.Record, to value.Value) error
	// EmitText emits a string in place of an event.
	EmitText(s *bytecode.Sender, text string, to value.Value) error
	Spawn(s *bytecode.Sender, action *value.Action, args []value.Value, to value.Value) error
	Print(text string)
	Logs(level ir.Level) bool
	Log(level ir.Level, text string)
	// Interrupted is called soon after Machine.Interrupt. It can read the machine's Stack.
	Interrupted() error
}

// Machine runs one function at a time, on one goroutine at a time. Only Interrupt is for other goroutines.
type Machine struct {
	interrupt atomic.Bool
	limit     uintptr // the address where the stack ends
	globals   unsafe.Pointer
	now       float64
	stack     []value.Value

	// While a run calls out to Go code that may look at the stack or move it, it is parked at pc, in the frame
	// that starts at slot fp. Otherwise pc is nil between runs, and stale during one.
	pc *bytecode.Instr
	fp int
	// Method is the built-in or plug-in method that an interrupt arrived in, during Host.Interrupted.
	Method  *types.Action
	err     error // what ends the run
	nesting int   // of methods that call methods, which have no frames to count

	Host
	Events  value.Pool
	scratch builtin.Scratch
	finger  value.Finger
	text    textBuffer
}

// Interrupt makes the machine call Host.Interrupted at its next jump, call or return.
func (m *Machine) Interrupt() { m.interrupt.Store(true) }

// TakeInterrupt lowers the interrupt flag and reports whether it was raised. A host polls it between runs.
func (m *Machine) TakeInterrupt() bool { return m.interrupt.Load() && m.interrupt.Swap(false) }

// Scratch returns the cache that built-in methods use.
func (m *Machine) Scratch() *builtin.Scratch { return &m.scratch }

// entryCode is what a run's first function returns to.
var entryCode = [2]bytecode.Instr{{Op: bytecode.Call}, {Op: bytecode.Halt}}

// Each run starts with an entry frame: a header with no function, whose link leads to the parked run if any.
const headerSlots = bytecode.ReceiverSlot

// free returns the first slot that no parked run uses.
func (m *Machine) free() int {
	if m.pc == nil {
		return 0
	}
	return m.fp + int(function(m.frameAt(m.fp)).FrameSize/bytecode.SlotSize)
}

// Inputs returns the registers for fn's receiver and parameters. Fill them in, then call Run.
func (m *Machine) Inputs(fn *bytecode.Func) []value.Value {
	first := m.free() + headerSlots
	if end := first + int(fn.FrameSize/bytecode.SlotSize); end >= len(m.stack) {
		m.grow(end)
	}
	return m.stack[first+bytecode.ReceiverSlot:][:len(fn.Inputs)]
}

// Run runs fn on the Inputs that were just filled in. It may be called from inside another run, by way of
// Host.Listen, Host.Consume or a method, for the same instance. The error is an *Exception, ErrDie, or one from the host.
func (m *Machine) Run(fn *bytecode.Func, globals *value.Record, now float64) (value.Value, error) {
	outerPC, outerFP, base := m.pc, m.fp, m.free()
	header := (*[2 * headerSlots]value.Value)(m.stack[base:])
	var depth uint64
	if outerPC != nil {
		if depth = m.stack[outerFP+1].N; depth >= MaxDepth {
			return value.Value{}, errStackOverflow
		}
	}
	header[0] = value.Value{P: unsafe.Pointer(outerPC), N: uint64(base-outerFP) * bytecode.SlotSize}
	header[1] = value.Value{}
	header[2] = value.Value{P: unsafe.Pointer(&entryCode[0]), N: headerSlots * bytecode.SlotSize}
	header[3] = value.Value{P: unsafe.Pointer(fn), N: depth + 1}
	m.globals, m.now = unsafe.Pointer(globals), now

	m.interpret(unsafe.SliceData(fn.Code), unsafe.Pointer(&header[headerSlots]))

	m.pc, m.fp = outerPC, outerFP
	if err := m.err; err != nil {
		m.err = nil
		return value.Value{}, err
	}
	return m.stack[base+headerSlots], nil
}

// Apply runs an action value for an instance.
func (m *Machine) Apply(action *value.Action, args []value.Value, globals *value.Record, now float64) (value.Value, error) {
	if action == nil {
		return value.Value{}, errEmptyAction
	}
	fn := bytecode.Of(action.Def)
	if fn == nil {
		if m.nesting++; m.nesting > MaxDepth {
			m.nesting--
			return value.Value{}, errStackOverflow
		}
		m.globals, m.now = unsafe.Pointer(globals), now
		result, err := bytecode.NativeOf(action.Def).Run(m, action.Def, append([]value.Value{action.Receiver}, args...))
		m.nesting--
		return result, err
	}
	inputs := m.Inputs(fn)
	inputs[0] = action.Receiver
	copy(inputs[1:], args)
	return m.Run(fn, globals, now)
}

// Call runs an action value from inside a method.
func (m *Machine) Call(action *value.Action, args []value.Value) (value.Value, error) {
	return m.Apply(action, args, (*value.Record)(m.globals), m.now)
}
