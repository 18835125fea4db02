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
	limit     uintptr       // the address where the stack ends
	room      uintptr       // the largest frame that an outermost run has space for
	inputs    []value.Value // of an outermost run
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

// InterruptRaised reports whether the flag is up.
func (m *Machine) InterruptRaised() bool { return m.interrupt.Load() }

// Interrupting reports whether the interrupt flag is raised.
func (m *Machine) Interrupting() bool { return m.interrupt.Load() }

// TakeInterrupt lowers the interrupt flag and reports whether it was raised. A host polls it between runs.
func (m *Machine) TakeInterrupt() bool { return m.interrupt.Load() && m.interrupt.Swap(false) }

// Scratch returns the cache that built-in methods use.
func (m *Machine) Scratch() *builtin.Scratch { return &m.scratch }

// entryCode is what a run's first function returns to.
var entryCode = [2]bytecode.Instr{{Op: bytecode.Call}, {Op: bytecode.Halt}}

// Each run starts with an entry frame: a header with no function, whose link leads to the parked run if any.
const headerSlots = bytecode.ReceiverSlot

// Inputs returns the registers for fn's receiver and parameters. Fill them in, then call Run.
func (m *Machine) Inputs(fn *bytecode.Func) []value.Value {
	if m.pc != nil || fn.FrameSize >= m.room {
		return m.prepare(fn)
	}
	return m.inputs[:len(fn.Inputs)]
}

// free returns the first slot that no parked run uses.
func (m *Machine) free() int {
	if m.pc == nil {
		return 0
	}
	return m.fp + int(function(m.frameAt(m.fp)).FrameSize/bytecode.SlotSize)
}

func (m *Machine) prepare(fn *bytecode.Func) []value.Value {
	first := m.free() + headerSlots
	if end := first + int(fn.FrameSize/bytecode.SlotSize); end >= len(m.stack) {
		m.grow(end)
	}
	return m.stack[first+bytecode.ReceiverSlot:][:len(fn.Inputs)]
}

// Run runs fn on the Inputs that were just filled in. It may be called from inside another run, by way of
// Host.Listen, Host.Consume or a method, for the same instance. The error is an *Exception, ErrDie, or one from
// the host.
func (m *Machine) Run(fn *bytecode.Func, globals *value.Record, now float64) (value.Value, error) {
	if m.pc != nil {
		return m.runNested(fn, globals, now)
	}
	// The entry frame of an outermost run is the two zero slots at the bottom of the stack.
	fp := unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.stack)), headerSlots*bytecode.SlotSize)
	m.globals, m.now = unsafe.Pointer(globals), now
	fp = m.interpret(enter(fp, fn, 1), fp)
	if m.pc = nil; m.err != nil {
		return m.failure()
	}
	return *slot(fp, headerSlots*bytecode.SlotSize), nil
}

// enter sets up the first frame of a run, and returns its first instruction.
func enter(fp unsafe.Pointer, fn *bytecode.Func, depth uint64) *bytecode.Instr {
	*slot(fp, 0) = value.Value{P: unsafe.Pointer(&entryCode[0]), N: headerSlots * bytecode.SlotSize}
	*slot(fp, bytecode.SlotSize) = value.Value{P: unsafe.Pointer(fn), N: depth}
	return unsafe.SliceData(fn.Code)
}

func (m *Machine) failure() (_ value.Value, err error) {
	err, m.err = m.err, nil
	return value.Value{}, err
}

func (m *Machine) runNested(fn *bytecode.Func, globals *value.Record, now float64) (value.Value, error) {
	outerPC, outerFP, base := m.pc, m.fp, m.free()
	depth := m.stack[outerFP+1].N
	if depth >= MaxDepth {
		return value.Value{}, errStackOverflow
	}
	m.stack[base] = value.Value{P: unsafe.Pointer(outerPC), N: uint64(base-outerFP) * bytecode.SlotSize}
	m.stack[base+1] = value.Value{}
	m.globals, m.now = unsafe.Pointer(globals), now
	fp := m.frameAt(base + headerSlots)
	m.interpret(enter(fp, fn, depth+1), fp)
	if m.pc, m.fp = outerPC, outerFP; m.err != nil {
		return m.failure()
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
