package compile

import (
	"fmt"
	"math"

	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// reg is a register's number.
type reg int

// offset returns the register as an operand.
func (r reg) offset() uint16 { return uint16(r * bytecode.SlotSize) }

// label is a place in the code, by its position in function.labels.
type label int

// jump is an instruction whose target is filled in at the end.
type jump struct {
	pc int
	to label
}

// function is the state of compiling one function.
type function struct {
	*compiler
	fn  *bytecode.Func
	pos diag.Pos // of the code being emitted

	registers map[*ir.Local]reg
	top       reg              // the first free register
	hoisted   map[constant]reg // constants loaded ahead of the loop being compiled
	loops     []loop

	labels  []int
	jumps   []jump
	indexes map[any]int // positions in fn's tables
	tooBig  string      // the limit that was passed
}

// reserve takes n registers and returns the first. They are freed by setting top back.
func (f *function) reserve(n int) reg {
	first := f.top
	f.top += reg(n)
	f.fn.FrameSize = max(f.fn.FrameSize, uintptr(f.top)*bytecode.SlotSize)
	if f.top > bytecode.MaxSlots {
		f.tooBig = fmt.Sprintf("%d variables and intermediate values at once", bytecode.MaxSlots-bytecode.FirstParam)
	}
	return first
}

func (f *function) line() int { return f.unit.Source.Line(f.pos) }

func (f *function) emit(op bytecode.Op, a, b, c uint16) {
	f.fn.Code = append(f.fn.Code, bytecode.Instr{Op: op, A: a, B: b, C: c})
	f.fn.Lines = append(f.fn.Lines, int32(f.line()))
}

// emitRegs emits an instruction whose operands are all registers.
func (f *function) emitRegs(op bytecode.Op, a, b, c reg) {
	f.emit(op, a.offset(), b.offset(), c.offset())
}

func (f *function) emitWide(op bytecode.Op, a reg, n int32) {
	f.emit(op, a.offset(), 0, 0)
	f.fn.Code[len(f.fn.Code)-1].SetWide(n)
}

func (f *function) newLabel() label {
	f.labels = append(f.labels, -1)
	return label(len(f.labels) - 1)
}

func (f *function) place(l label) { f.labels[l] = len(f.fn.Code) }

func (f *function) emitJump(op bytecode.Op, a, b uint16, to label) {
	f.jumps = append(f.jumps, jump{len(f.fn.Code), to})
	f.emit(op, a, b, 0)
}

func (f *function) jump(to label) { f.emitJump(bytecode.Jump, 0, 0, to) }

// index returns item's position in one of fn's tables, adding it unless key has been seen. A nil key always adds.
func index[T any](f *function, table *[]T, key any, item T) int {
	if i, ok := f.indexes[key]; ok {
		return i
	}
	*table = append(*table, item)
	if key != nil {
		if f.indexes == nil {
			f.indexes = map[any]int{}
		}
		f.indexes[key] = len(*table) - 1
	}
	return len(*table) - 1
}

// shortIndex is index for a 16-bit operand.
func shortIndex[T any](f *function, table *[]T, key any, item T) uint16 {
	i := index(f, table, key, item)
	if i > math.MaxUint16 {
		f.tooBig = fmt.Sprintf("%d statements or names of one kind", math.MaxUint16+1)
	}
	return uint16(i)
}

func (f *function) typeIndex(t *types.Type) uint16 { return shortIndex(f, &f.fn.Types, t, t) }

// finish fills in the jumps and fuses pairs.
func (f *function) finish() {
	if len(f.fn.Code) > math.MaxInt16 {
		f.lengthenJumps()
	}
	code := f.fn.Code
	for _, j := range f.jumps {
		distance := f.labels[j.to] - j.pc
		if in := &code[j.pc]; in.Op == bytecode.Jump {
			in.SetWide(int32(distance))
		} else {
			in.C = uint16(distance)
		}
	}
	if f.optimise {
		fuse(code)
	}
}

// lengthenJumps sends every conditional jump through a Jump, which reaches further.
func (f *function) lengthenJumps() {
	fn := f.fn
	code, lines, jumps := fn.Code, fn.Lines, f.jumps
	fn.Code, fn.Lines, f.jumps = nil, nil, nil
	moved := make([]int, len(code))
	for pc, in := range code {
		moved[pc] = len(fn.Code)
		expanded := []bytecode.Instr{in}
		if len(jumps) > 0 && jumps[0].pc == pc {
			if in.Op != bytecode.Jump {
				expanded[0].C = 2
				expanded = append(expanded, bytecode.Instr{Op: bytecode.Jump, B: 2}, bytecode.Instr{Op: bytecode.Jump})
			}
			f.jumps = append(f.jumps, jump{moved[pc] + len(expanded) - 1, jumps[0].to})
			jumps = jumps[1:]
		}
		for _, e := range expanded {
			fn.Code, fn.Lines = append(fn.Code, e), append(fn.Lines, lines[pc])
		}
	}
	for l, pc := range f.labels {
		f.labels[l] = moved[pc]
	}
	for i := range fn.Handlers {
		h := &fn.Handlers[i]
		h.Start, h.End, h.Target = moved[h.Start], moved[h.End], moved[h.Target]
	}
}

// fuse marks the first of each known pair. The second stays in place, so jumps to it still work.
func fuse(code []bytecode.Instr) {
	for pc := range len(code) - 1 {
		for _, p := range &bytecode.Pairs {
			if code[pc].Op == p.First && code[pc+1].Op == p.Second {
				code[pc].Op = p.Fused
			}
		}
	}
}
