package vm

import (
	"math"
	"unsafe"

	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

const (
	pointerSize    = 4 << (^uintptr(0) >> 63)
	receiverOffset = bytecode.ReceiverSlot * bytecode.SlotSize
)

// wide is Instr.Wide, small enough to be inlined here.
func wide(pc *bytecode.Instr) int32 { return int32(pc.B) | int32(pc.C)<<16 }

// interpret runs until Halt, and returns the frame that it is then in.
// It makes no call but those at its end, which return pc and fp, so the two stay in
// registers. A case that does not jump has met something rare, such as a bad index or an interrupt, and leaves
// its instruction to slowOps.
//
// The five instructions of the dispatch must not straddle a cache line, or loops take half as long again. After
// an edit, check with -gcflags=-S that they lie within 32 aligned bytes.
func (m *Machine) interpret(pc *bytecode.Instr, fp unsafe.Pointer) unsafe.Pointer {
	var header instr // of the function to call
top:
	switch pc.Op {
	case bytecode.Halt:
		return fp
	case bytecode.MoveWord:
		*integer(fp, pc.A) = *integer(fp, pc.B)
		pc = next(pc)
		goto top
	case bytecode.Move:
		*slot(fp, pc.A) = *slot(fp, pc.B)
		pc = next(pc)
		goto top
	case bytecode.LoadInt:
		*integer(fp, pc.A) = int64(wide(pc))
		pc = next(pc)
		goto top
	case bytecode.LoadHigh:
		*integer(fp, pc.A) = int64(wide(pc)) << 32
		pc = next(pc)
		goto top
	case bytecode.LoadWord:
		slot(fp, pc.A).N = (*value.Value)(pc.Ref).N
		pc = next(pc)
		goto top
	case bytecode.LoadConst:
		*slot(fp, pc.A) = *(*value.Value)(pc.Ref)
		pc = next(pc)
		goto top
	case bytecode.LoadEmpty:
		*slot(fp, pc.A) = value.Value{}
		pc = next(pc)
		goto top
	case bytecode.LoadTime:
		*float(fp, pc.A) = m.now
		pc = next(pc)
		goto top

	case bytecode.GetGlobalWord:
		*integer(fp, pc.A) = *integer(m.globals, pc.B)
		pc = next(pc)
		goto top
	case bytecode.GetGlobal:
		*slot(fp, pc.A) = *slot(m.globals, pc.B)
		pc = next(pc)
		goto top
	case bytecode.SetGlobalWord:
		*integer(m.globals, pc.B) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.SetGlobal:
		*slot(m.globals, pc.B) = *slot(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.GetFieldWord:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		goto top
	case bytecode.GetField:
		*slot(fp, pc.A) = *slot(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		goto top
	case bytecode.SetFieldWord:
		*integer(*pointer(fp, pc.B), pc.C) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.SetField:
		*slot(*pointer(fp, pc.B), pc.C) = *slot(fp, pc.A)
		pc = next(pc)
		goto top

	case bytecode.Add:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.AddImm:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		goto top
	case bytecode.Sub:
		*integer(fp, pc.A) = *integer(fp, pc.B) - *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.Mul:
		*integer(fp, pc.A) = *integer(fp, pc.B) * *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.MulImm:
		*integer(fp, pc.A) = *integer(fp, pc.B) * int64(int16(pc.C))
		pc = next(pc)
		goto top
	case bytecode.And:
		*integer(fp, pc.A) = *integer(fp, pc.B) & *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.Or:
		*integer(fp, pc.A) = *integer(fp, pc.B) | *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.Xor:
		*integer(fp, pc.A) = *integer(fp, pc.B) ^ *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.XorImm:
		*integer(fp, pc.A) = *integer(fp, pc.B) ^ int64(int16(pc.C))
		pc = next(pc)
		goto top
	case bytecode.Div:
		if divisor := *integer(fp, pc.C); divisor > 0 {
			*integer(fp, pc.A) = *integer(fp, pc.B) / divisor
			pc = next(pc)
			goto top
		}
	case bytecode.Rem:
		if divisor := *integer(fp, pc.C); divisor > 0 {
			*integer(fp, pc.A) = *integer(fp, pc.B) % divisor
			pc = next(pc)
			goto top
		}
	case bytecode.Shl:
		*integer(fp, pc.A) = *integer(fp, pc.B) << (*integer(fp, pc.C) & 63)
		pc = next(pc)
		goto top
	case bytecode.Shr:
		*integer(fp, pc.A) = *integer(fp, pc.B) >> (*integer(fp, pc.C) & 63)
		pc = next(pc)
		goto top

	case bytecode.AddFloat:
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.SubFloat:
		*float(fp, pc.A) = *float(fp, pc.B) - *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.MulFloat:
		*float(fp, pc.A) = *float(fp, pc.B) * *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.DivFloat:
		*float(fp, pc.A) = *float(fp, pc.B) / *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.NegFloat:
		*float(fp, pc.A) = -*float(fp, pc.B)
		pc = next(pc)
		goto top
	case bytecode.AbsFloat:
		*integer(fp, pc.A) = *integer(fp, pc.B) & math.MaxInt64
		pc = next(pc)
		goto top
	case bytecode.SqrtFloat:
		*float(fp, pc.A) = math.Sqrt(*float(fp, pc.B))
		pc = next(pc)
		goto top
	case bytecode.IntToFloat:
		*float(fp, pc.A) = float64(*integer(fp, pc.B))
		pc = next(pc)
		goto top

	case bytecode.WrapWord:
		*slot(fp, pc.A) = value.Value{P: pc.Ref, N: slot(fp, pc.B).N}
		pc = next(pc)
		goto top
	case bytecode.WrapObject:
		*slot(fp, pc.A) = value.Value{P: *pointer(fp, pc.B)}
		pc = next(pc)
		goto top
	case bytecode.CastWord:
		if *pointer(fp, pc.B) == pc.Ref {
			*integer(fp, pc.A) = *integer(fp, pc.B)
			pc = next(pc)
			goto top
		}
	case bytecode.CastObject:
		if v := *slot(fp, pc.B); v.HeldType() == typeOf(pc) {
			*slot(fp, pc.A) = v
			pc = next(pc)
			goto top
		}
	case bytecode.EqualString:
		if x, y := *slot(fp, pc.B), *slot(fp, pc.C); x.N != y.N || x.P == y.P {
			slot(fp, pc.A).N = x.N ^ y.N
			pc = next(pc)
			goto top
		}

	case bytecode.Jump:
		if !m.interrupt.Load() {
			pc = skip(pc, int(wide(pc)))
			goto top
		}
	case bytecode.JumpEq:
		if *integer(fp, pc.A) == *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNe:
		if *integer(fp, pc.A) != *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLt:
		if *integer(fp, pc.A) < *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLe:
		if *integer(fp, pc.A) <= *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpEqImm:
		if *integer(fp, pc.A) == int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNeImm:
		if *integer(fp, pc.A) != int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLtImm:
		if *integer(fp, pc.A) < int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLeImm:
		if *integer(fp, pc.A) <= int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpGtImm:
		if *integer(fp, pc.A) > int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpGeImm:
		if *integer(fp, pc.A) >= int64(int16(pc.B)) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpEqFloat:
		if *float(fp, pc.A) == *float(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNeFloat:
		if *float(fp, pc.A) != *float(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLtFloat:
		if *float(fp, pc.A) < *float(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpLeFloat:
		if *float(fp, pc.A) <= *float(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNotLtFloat:
		if *float(fp, pc.A) < *float(fp, pc.B) {
			pc = next(pc)
			goto top
		}
		goto jump
	case bytecode.JumpNotLeFloat:
		if *float(fp, pc.A) <= *float(fp, pc.B) {
			pc = next(pc)
			goto top
		}
		goto jump
	case bytecode.JumpEmpty:
		if slot(fp, pc.A).Empty() {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNotHeld:
		if slot(fp, pc.A).HeldType() != typeOf(pc) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.JumpNil:
		if *pointer(fp, pc.A) == nil {
			goto jump
		}
		pc = next(pc)
		goto top

	case bytecode.Size:
		*integer(fp, pc.A) = int64(sequence(fp, pc.B).Len)
		pc = next(pc)
		goto top
	case bytecode.GetByte:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = int64(*(*uint8)(unsafe.Add(s.Data, i)))
			pc = next(pc)
			goto top
		}
	case bytecode.GetWord:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			goto top
		}
	case bytecode.GetRef:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*pointer(fp, pc.A) = *(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize))
			pc = next(pc)
			goto top
		}
	case bytecode.GetPair:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*slot(fp, pc.A) = *(*value.Value)(unsafe.Add(s.Data, i*bytecode.SlotSize))
			pc = next(pc)
			goto top
		}
	case bytecode.SetByte:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*(*uint8)(unsafe.Add(s.Data, i)) = uint8(*integer(fp, pc.A))
			pc = next(pc)
			goto top
		}
	case bytecode.SetWord:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*(*int64)(unsafe.Add(s.Data, i*8)) = *integer(fp, pc.A)
			pc = next(pc)
			goto top
		}
	case bytecode.SetRef:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize)) = *pointer(fp, pc.A)
			pc = next(pc)
			goto top
		}
	case bytecode.SetPair:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*(*value.Value)(unsafe.Add(s.Data, i*bytecode.SlotSize)) = *slot(fp, pc.A)
			pc = next(pc)
			goto top
		}
	case bytecode.AppendByte:
		if s := sequence(fp, pc.B); s.Len < s.Cap {
			i := s.Len
			*(*uint8)(unsafe.Add(s.Data, i)) = uint8(*integer(fp, pc.A))
			s.Len++
			pc = next(pc)
			goto top
		}
	case bytecode.AppendWord:
		if s := sequence(fp, pc.B); s.Len < s.Cap {
			i := s.Len
			*(*int64)(unsafe.Add(s.Data, i*8)) = *integer(fp, pc.A)
			s.Len++
			pc = next(pc)
			goto top
		}
	case bytecode.AppendRef:
		if s := sequence(fp, pc.B); s.Len < s.Cap {
			i := s.Len
			*(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize)) = *pointer(fp, pc.A)
			s.Len++
			pc = next(pc)
			goto top
		}
	case bytecode.AppendPair:
		if s := sequence(fp, pc.B); s.Len < s.Cap {
			i := s.Len
			*(*value.Value)(unsafe.Add(s.Data, i*bytecode.SlotSize)) = *slot(fp, pc.A)
			s.Len++
			pc = next(pc)
			goto top
		}
	case bytecode.ForStart:
		*slot(fp, pc.A) = value.Value{P: *pointer(fp, pc.B)}
		pc = next(pc)
		goto top
	case bytecode.ForByte:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.B); i < int64(s.Len) {
			*integer(fp, pc.A) = int64(*(*uint8)(unsafe.Add(s.Data, i)))
			*integer(fp, pc.B) = i + 1
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.ForWord:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.B); i < int64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			*integer(fp, pc.B) = i + 1
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.ForRef:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.B); i < int64(s.Len) {
			*pointer(fp, pc.A) = *(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize))
			*integer(fp, pc.B) = i + 1
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.ForPair:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.B); i < int64(s.Len) {
			*slot(fp, pc.A) = *(*value.Value)(unsafe.Add(s.Data, i*bytecode.SlotSize))
			*integer(fp, pc.B) = i + 1
			goto jump
		}
		pc = next(pc)
		goto top

	case bytecode.Call:
		header = instr(pc.Ref)
		goto call
	case bytecode.CallValue:
		if action := slot(fp, pc.B).Action(); action != nil && !m.interrupt.Load() {
			if callee, _ := action.Def.Code.(*bytecode.Func); callee != nil {
				header = callee.Header
				*slot(fp, pc.A+receiverOffset) = action.Receiver
				goto call
			}
		}
	case bytecode.Return:
		if !m.interrupt.Load() {
			link := *slot(fp, 0)
			pc, fp = (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
			pc = next(pc)
			goto top
		}
	case bytecode.ReturnWord:
		if !m.interrupt.Load() {
			link := *slot(fp, 0)
			*integer(fp, 0) = *integer(fp, pc.A)
			pc, fp = (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
			pc = next(pc)
			goto top
		}
	case bytecode.ReturnValue:
		if !m.interrupt.Load() {
			link := *slot(fp, 0)
			*slot(fp, 0) = *slot(fp, pc.A)
			pc, fp = (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
			pc = next(pc)
			goto top
		}

	case bytecode.AddImmJumpLt:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		if *integer(fp, pc.A) < *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.AddImmJumpLe:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		if *integer(fp, pc.A) <= *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.AddJumpLt:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		if *integer(fp, pc.A) < *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.AddJumpLe:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		if *integer(fp, pc.A) <= *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	case bytecode.MulAdd:
		*integer(fp, pc.A) = *integer(fp, pc.B) * *integer(fp, pc.C)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.MulAddFloat:
		*float(fp, pc.A) = *float(fp, pc.B) * *float(fp, pc.C)
		pc = next(pc)
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.MulSubFloat:
		*float(fp, pc.A) = *float(fp, pc.B) * *float(fp, pc.C)
		pc = next(pc)
		*float(fp, pc.A) = *float(fp, pc.B) - *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.GetFieldAdd:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.GetFieldAddFloat:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.AddSetGlobal:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		*integer(m.globals, pc.B) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.AddImmSetGlobal:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		*integer(m.globals, pc.B) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.AddFloatSetGlobal:
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		*integer(m.globals, pc.B) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.AddReturn:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		if !m.interrupt.Load() {
			link := *slot(fp, 0)
			*integer(fp, 0) = *integer(fp, pc.A)
			pc, fp = (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
			pc = next(pc)
			goto top
		}
	case bytecode.AddImmCall:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		header = instr(pc.Ref)
		goto call
	case bytecode.GetFieldReturn:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		if !m.interrupt.Load() {
			link := *slot(fp, 0)
			*integer(fp, 0) = *integer(fp, pc.A)
			pc, fp = (*bytecode.Instr)(link.P), unsafe.Add(fp, -int(link.N))
			pc = next(pc)
			goto top
		}
	case bytecode.GetGlobalGetField:
		*integer(fp, pc.A) = *integer(m.globals, pc.B)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		goto top
	case bytecode.GetGlobalAddImm:
		*integer(fp, pc.A) = *integer(m.globals, pc.B)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		goto top
	case bytecode.CopyWholeField:
		*slot(fp, pc.A) = *slot(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		*slot(*pointer(fp, pc.B), pc.C) = *slot(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.CopyField:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		*integer(*pointer(fp, pc.B), pc.C) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.GetFieldTwice:
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
		pc = next(pc)
		goto top
	case bytecode.MoveMoveWord:
		*slot(fp, pc.A) = *slot(fp, pc.B)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(fp, pc.B)
		pc = next(pc)
		goto top
	case bytecode.MoveWordTwice:
		*integer(fp, pc.A) = *integer(fp, pc.B)
		pc = next(pc)
		*integer(fp, pc.A) = *integer(fp, pc.B)
		pc = next(pc)
		goto top
	case bytecode.LoadIntCall:
		*integer(fp, pc.A) = int64(wide(pc))
		pc = next(pc)
		header = instr(pc.Ref)
		goto call
	case bytecode.MoveCall:
		*slot(fp, pc.A) = *slot(fp, pc.B)
		pc = next(pc)
		header = instr(pc.Ref)
		goto call
	case bytecode.MoveWordCall:
		*integer(fp, pc.A) = *integer(fp, pc.B)
		pc = next(pc)
		header = instr(pc.Ref)
		goto call
	case bytecode.RemJumpNe:
		if divisor := *integer(fp, pc.C); divisor > 0 {
			*integer(fp, pc.A) = *integer(fp, pc.B) % divisor
			pc = next(pc)
			if *integer(fp, pc.A) != int64(int16(pc.B)) {
				goto jump
			}
			pc = next(pc)
			goto top
		}
	case bytecode.ToFloatAdd:
		*float(fp, pc.A) = float64(*integer(fp, pc.B))
		pc = next(pc)
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		goto top
	case bytecode.AddFloatSetField:
		*float(fp, pc.A) = *float(fp, pc.B) + *float(fp, pc.C)
		pc = next(pc)
		*integer(*pointer(fp, pc.B), pc.C) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.AddSetField:
		*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
		pc = next(pc)
		*integer(*pointer(fp, pc.B), pc.C) = *integer(fp, pc.A)
		pc = next(pc)
		goto top
	case bytecode.GetWordAdd:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			*integer(fp, pc.A) = *integer(fp, pc.B) + *integer(fp, pc.C)
			pc = next(pc)
			goto top
		}
	case bytecode.AddImmGetWord:
		*integer(fp, pc.A) = *integer(fp, pc.B) + int64(int16(pc.C))
		pc = next(pc)
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			goto top
		}
	case bytecode.CopyWord:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
				*(*int64)(unsafe.Add(s.Data, i*8)) = *integer(fp, pc.A)
				pc = next(pc)
				goto top
			}
		}
	case bytecode.GetWordJumpLe:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			if *integer(fp, pc.A) <= *integer(fp, pc.B) {
				goto jump
			}
			pc = next(pc)
			goto top
		}
	case bytecode.GetWordJumpLt:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
			pc = next(pc)
			if *integer(fp, pc.A) < *integer(fp, pc.B) {
				goto jump
			}
			pc = next(pc)
			goto top
		}
	case bytecode.GetRefGetField:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*pointer(fp, pc.A) = *(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize))
			pc = next(pc)
			*integer(fp, pc.A) = *integer(*pointer(fp, pc.B), pc.C)
			pc = next(pc)
			goto top
		}
	case bytecode.GetRefGetWord:
		if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
			*pointer(fp, pc.A) = *(*unsafe.Pointer)(unsafe.Add(s.Data, i*pointerSize))
			pc = next(pc)
			if s, i := sequence(fp, pc.B), *integer(fp, pc.C); uint64(i) < uint64(s.Len) {
				*integer(fp, pc.A) = *(*int64)(unsafe.Add(s.Data, i*8))
				pc = next(pc)
				goto top
			}
		}
	case bytecode.SizeJumpLt:
		*integer(fp, pc.A) = int64(sequence(fp, pc.B).Len)
		pc = next(pc)
		if *integer(fp, pc.A) < *integer(fp, pc.B) {
			goto jump
		}
		pc = next(pc)
		goto top
	}
slow:
	pc, fp = slowOps[pc.Op](m, pc, fp)
	goto top

jump:
	if !m.interrupt.Load() {
		pc = skip(pc, int(int16(pc.C)))
		goto top
	}
	pc, fp = m.pollThen(pc, fp, skip(pc, int(int16(pc.C))))
	goto top

call:
	if depth := slot(fp, bytecode.SlotSize).N; depth < MaxDepth {
		if base := unsafe.Add(fp, pc.A); uintptr(base)+uintptr(wide(header)) < m.limit {
			if m.interrupt.Load() {
				goto slow
			}
			*slot(base, 0) = value.Value{P: unsafe.Pointer(pc), N: uint64(pc.A)}
			*slot(base, bytecode.SlotSize) = value.Value{P: header.Ref, N: depth + 1}
			pc, fp = next(header), base
			goto top
		}
	}
	goto slow
}
