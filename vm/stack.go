package vm

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// minStack is a new stack's size in slots.
const minStack = 128

// grow makes the stack longer than n slots. Nothing on it points into it, so moving it is a copy. The spare
// slot keeps a pointer to the end of a frame inside the allocation.
func (m *Machine) grow(n int) {
	stack := make([]value.Value, max(2*n, minStack))
	copy(stack, m.stack)
	m.stack, m.room = stack, uintptr(len(stack)-headerSlots)*bytecode.SlotSize
	m.inputs = stack[headerSlots+bytecode.ReceiverSlot:]
	m.limit = uintptr(unsafe.Pointer(&stack[len(stack)-1]))
}

// Rest drops what finished runs left behind, so that an idle machine keeps no garbage alive.
func (m *Machine) Rest() {
	if len(m.stack) > 8*minStack {
		m.stack, m.inputs, m.room = nil, nil, 0
	}
	clear(m.stack)
	m.scratch.Release()
	m.finger = value.Finger{}
	m.globals, m.text = nil, textBuffer{parts: m.text.parts}
}

func (m *Machine) frameAt(slot int) unsafe.Pointer { return unsafe.Pointer(&m.stack[slot]) }

// park records where the run is, before Go code that may read the stack or move it.
func (m *Machine) park(pc *bytecode.Instr, fp unsafe.Pointer) {
	m.pc, m.fp = pc, int(uintptr(fp)-uintptr(unsafe.Pointer(unsafe.SliceData(m.stack))))/bytecode.SlotSize
}

// The accessors of a frame. They must stay small enough to be inlined into the interpreter's loop.

func slot(fp unsafe.Pointer, offset uint16) *value.Value {
	return (*value.Value)(unsafe.Add(fp, offset))
}

func integer(fp unsafe.Pointer, offset uint16) *int64 { return (*int64)(unsafe.Add(fp, int(offset)+8)) }

func float(fp unsafe.Pointer, offset uint16) *float64 {
	return (*float64)(unsafe.Add(fp, int(offset)+8))
}

func pointer(fp unsafe.Pointer, offset uint16) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Add(fp, offset))
}

func sequence(fp unsafe.Pointer, offset uint16) *value.Sequence {
	return *(**value.Sequence)(unsafe.Add(fp, offset))
}

func function(fp unsafe.Pointer) *bytecode.Func {
	return *(**bytecode.Func)(unsafe.Add(fp, bytecode.SlotSize))
}

func slots(fp unsafe.Pointer, offset uint16, n int) []value.Value {
	return unsafe.Slice(slot(fp, offset), n)
}

func typeOf(pc *bytecode.Instr) *types.Type { return (*types.Type)(pc.Ref) }

const instrSize = int(unsafe.Sizeof(bytecode.Instr{}))

func next(pc *bytecode.Instr) *bytecode.Instr {
	return (*bytecode.Instr)(unsafe.Add(unsafe.Pointer(pc), instrSize))
}

func skip(pc *bytecode.Instr, n int) *bytecode.Instr {
	return (*bytecode.Instr)(unsafe.Add(unsafe.Pointer(pc), n*instrSize))
}

// position returns pc's place in fn's code.
func position(fn *bytecode.Func, pc *bytecode.Instr) int {
	return int(uintptr(unsafe.Pointer(pc))-uintptr(unsafe.Pointer(&fn.Code[0]))) / instrSize
}

// caller follows a frame's link.
func caller(fp unsafe.Pointer) (*bytecode.Instr, unsafe.Pointer) {
	link := slot(fp, 0)
	return (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
}

// Frame is a function that is running, and the source line that it has reached.
type Frame struct {
	Func *bytecode.Func
	Line int
}

// Stack yields the frames of a machine that is calling its host, innermost first. Between runs there are none.
func (m *Machine) Stack(yield func(Frame) bool) {
	if m.pc == nil {
		return
	}
	for pc, fp := m.pc, m.frameAt(m.fp); pc != nil; pc, fp = caller(fp) {
		if fn := function(fp); fn != nil && !yield(Frame{fn, int(fn.Lines[position(fn, pc)])}) {
			return
		}
	}
}
