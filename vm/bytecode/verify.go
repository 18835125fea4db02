package bytecode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// content is what a register is sure to hold.
type content uint8

const (
	nothing content = iota
	number          // a valid number word
	whole           // two valid words
)

func contentOf(t *types.Type) content {
	switch {
	case t == nil:
		return nothing
	case value.ClassOf(t) <= value.Word:
		return number
	}
	return whole
}

// Verify checks what the machine takes on trust: that operands are in range, that control stays inside the
// code, and that on every path a register is written before it is read, with its pointer if that is read.
func (u *Unit) Verify() error {
	for _, fn := range u.Funcs {
		if err := fn.Verify(); err != nil {
			return err
		}
	}
	return nil
}

// Verify checks one function; see Unit.Verify.
func (fn *Func) Verify() error {
	v := verifier{fn: fn, before: make([][]content, len(fn.Code))}
	entry := make([]content, fn.FrameSize/SlotSize)
	if len(entry) < ReceiverSlot+len(fn.Inputs) {
		return fmt.Errorf("%s: the frame is too small for the parameters", fn.FullName())
	}
	for i, t := range fn.Inputs {
		entry[ReceiverSlot+i] = contentOf(t)
	}
	v.flow(0, entry)
	for len(v.work) > 0 && v.err == nil {
		v.pc, v.work = v.work[len(v.work)-1], v.work[:len(v.work)-1]
		v.step()
	}
	if v.err != nil {
		return fmt.Errorf("%s, instruction %d: %w", fn.FullName(), v.pc, v.err)
	}
	return nil
}

type verifier struct {
	fn     *Func
	before [][]content // for each instruction that has been reached
	work   []int
	pc     int
	err    error
}

func (v *verifier) require(ok bool, format string, args ...any) bool {
	if !ok {
		v.err = errors.Join(v.err, fmt.Errorf(format, args...))
	}
	return ok
}

// flow records that control can reach pc with these registers.
func (v *verifier) flow(pc int, regs []content) {
	if !v.require(pc >= 0 && pc < len(v.before), "control leaves the code") {
		return
	}
	changed := v.before[pc] == nil
	if changed {
		v.before[pc] = slices.Clone(regs)
	}
	for r, c := range regs {
		if c < v.before[pc][r] {
			v.before[pc][r], changed = c, true
		}
	}
	if changed {
		v.work = append(v.work, pc)
	}
}

func (v *verifier) step() {
	in, regs := &v.fn.Code[v.pc], v.before[v.pc]
	if !v.require(in.Op > Halt && in.Op < NumOps, "bad operation") || !v.checkRanges(in) {
		return
	}
	after, jump := slices.Clone(regs), 0
	for letter, n := range in.operands {
		switch letter {
		case 'w', 'v':
			v.read(n, number, in.Op == Bind)
		case 'p':
			v.read(n, whole, false)
		case 'W':
			after[n] = number
		case 'P':
			after[n] = whole
		case 'B':
			clear(after[n:])
			after[n] = whole
		case 'j', 'J':
			jump = n
		}
	}
	first, inputs := v.inputs(in)
	for i, t := range inputs {
		v.read(first+i, contentOf(t), t == nil)
	}
	v.flowOn(in, regs, after, jump)
}

func (v *verifier) flowOn(in *Instr, regs, after []content, jump int) {
	for _, h := range v.fn.Handlers {
		if v.pc >= h.Start && v.pc < h.End {
			caught := slices.Clone(regs)
			caught[h.Register/SlotSize] = whole
			v.flow(h.Target, caught)
		}
	}
	if jump != 0 {
		v.flow(v.pc+jump, after)
	}
	switch in.Op {
	case Jump, Return, ReturnWord, ReturnValue, Throw, Unmatched, Die:
	case ForByte, ForWord, ForRef, ForPair:
		v.flow(v.pc+1, regs)
	default:
		v.flow(v.pc+1, after)
	}
}

func (v *verifier) read(r int, want content, optional bool) {
	regs := v.before[v.pc]
	if v.require(r < len(regs), "r%d is outside the frame", r) && !optional {
		v.require(regs[r] >= want, "r%d may not hold what is read from it", r)
	}
}

func (v *verifier) checkRanges(in *Instr) bool {
	fn := v.fn
	slots := int(fn.FrameSize / SlotSize)
	limits := [...]int{
		'w': slots, 'p': slots, 'v': slots, 'W': slots, 'P': slots, 'r': slots, 'B': slots - ReceiverSlot,
		'k': len(fn.Consts), 't': len(fn.Types), 'g': len(fn.Types), 'c': len(fn.Callees), 'n': len(fn.Natives),
		'd': len(fn.Actions), 'x': len(fn.Texts), 's': len(fn.Senders), 'l': len(fn.Listeners), 'q': len(fn.Consumers),
	}
	for letter, n := range in.operands {
		switch letter {
		case 'i', 'j', 'J', '#':
		case 'f':
			v.require(n >= 1 && n <= types.MaxFields, "field %d is out of range", n-1)
		case 'W', 'P', 'B':
			v.require(n >= ReceiverSlot, "the frame's header is overwritten")
			fallthrough
		default:
			v.require(n >= 0 && n < limits[letter], "operand %d is out of range", n)
		}
	}
	for _, p := range Pairs {
		if in.Op == p.Fused && v.require(v.pc+1 < len(fn.Code), "a pair is cut short") {
			v.require(Unfused(fn.Code[v.pc+1].Op) == p.Second, "%s is not followed by %s", p.Fused, p.Second)
		}
	}
	return v.err == nil
}

// Unfused returns the first half of a fused operation, and any other as it is.
func Unfused(op Op) Op {
	for _, p := range Pairs {
		if p.Fused == op {
			return p.First
		}
	}
	return op
}

// inputs returns the run of registers that an instruction reads beyond its own operands.
func (v *verifier) inputs(in *Instr) (first int, list []*types.Type) {
	fn, a, b := v.fn, int(in.A/SlotSize), int(in.B/SlotSize)
	switch in.Op {
	case Call:
		return a + ReceiverSlot, fn.Callees[in.C].Inputs
	case CallValue:
		return a + FirstParam, fn.Types[in.C].Params
	case CallNative:
		return b, InputsOf(fn.Natives[in.C].Def)
	case Compare, Equal:
		return b, []*types.Type{fn.Types[in.C], fn.Types[in.C]}
	case Concat:
		return b, fn.Texts[in.C]
	case Wrap:
		return b, fn.Types[in.C:][:1]
	case Bind:
		return b, InputsOf(fn.Actions[in.C])[:1]
	case Send, Spawn:
		s := fn.Senders[in.C]
		if list = s.Value.Params; s.To != nil {
			list = append(slices.Clip(list), s.To)
		}
		return a + 1, list
	case Listen:
		l := fn.Listeners[in.C]
		return b, slices.Concat(l.Body.Inputs[1:1+l.Captures], l.Operands)
	case Consume:
		return b, fn.Consumers[in.C].Args
	}
	return 0, nil
}

// InputsOf returns the types of an action's receiver and parameters, as Func.Inputs has them.
func InputsOf(a *types.Action) []*types.Type {
	inputs := append([]*types.Type{nil}, a.Type.Params...)
	if a.HasReceiver() {
		inputs[0] = a.Owner
	}
	return inputs
}
