package vm

import (
	"unsafe"

	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Short names for the signature that all slow operations share.
type (
	instr = *bytecode.Instr
	frame = unsafe.Pointer
)

// slowOps holds each operation that calls Go code, and the rare paths of the others. One returns where to go on.
var slowOps [bytecode.NumOps]func(m *Machine, pc instr, fp frame) (instr, frame)

// The table is filled in here because its functions lead back to interpret, which reads it.
func init() {
	slowOps = [...]func(*Machine, instr, frame) (instr, frame){
		bytecode.Div: divide, bytecode.Rem: divide,
		bytecode.Jump:    pollAtJump,
		bytecode.GetByte: badIndex, bytecode.GetWord: badIndex, bytecode.GetRef: badIndex, bytecode.GetPair: badIndex,
		bytecode.SetByte: badIndex, bytecode.SetWord: badIndex, bytecode.SetRef: badIndex, bytecode.SetPair: badIndex,
		bytecode.AppendByte: growAndAppend, bytecode.AppendWord: growAndAppend,
		bytecode.AppendRef: growAndAppend, bytecode.AppendPair: growAndAppend,
		bytecode.Call: call, bytecode.CallValue: callValue, bytecode.CallNative: callNative,
		bytecode.Return: returnSlowly, bytecode.ReturnWord: returnSlowly, bytecode.ReturnValue: returnSlowly,

		bytecode.AddDecimal: addDecimal, bytecode.SubDecimal: subDecimal, bytecode.MulDecimal: mulDecimal,
		bytecode.DivDecimal: divDecimal, bytecode.NegDecimal: negDecimal, bytecode.CompareDecimal: compareDecimal,
		bytecode.CompareString: compareString, bytecode.Compare: compare,
		bytecode.EqualString: equalString, bytecode.Equal: equal, bytecode.Concat: concat,

		bytecode.NewRecord: newRecord, bytecode.NewMessage: newMessage, bytecode.NewDefault: newDefault,
		bytecode.GetEntry: getEntry, bytecode.GetEntryOr: getEntryOr, bytecode.Length: length, bytecode.SetEntry: setEntry, bytecode.HasKey: hasKey,
		bytecode.Wrap: wrap, bytecode.Unwrap: unwrap, bytecode.Cast: cast, bytecode.CastWord: castWrongly, bytecode.CastObject: castWrongly, bytecode.Bind: bind,

		bytecode.Alive: alive, bytecode.Throw: throw, bytecode.Unmatched: unmatched, bytecode.Die: die,
		bytecode.Print: printLine, bytecode.Log: logLine, bytecode.JumpQuiet: jumpQuiet,
		bytecode.Send: send, bytecode.Spawn: spawn, bytecode.Listen: listen, bytecode.Consume: consume,
	}
	for _, pair := range bytecode.Pairs {
		slowOps[pair.Fused] = slowOps[pair.First]
	}
}

// pollThen answers an interrupt, if there is one, as the instruction at pc; then goes on at to.
func (m *Machine) pollThen(pc instr, fp frame, to instr) (instr, frame) {
	if m.TakeInterrupt() {
		m.park(pc, fp)
		if err := m.Interrupted(); err != nil {
			return m.raise(pc, fp, err)
		}
	}
	return to, fp
}

// returnSlowly makes a return that met an interrupt. A retry would never end if the host raised another each time.
func returnSlowly(m *Machine, pc instr, fp frame) (instr, frame) {
	if to, at := m.pollThen(pc, fp, pc); to != pc {
		return to, at
	}
	call, outer := caller(fp)
	if pc.Op != bytecode.Return {
		*slot(fp, 0) = *slot(fp, pc.A)
	}
	return next(call), outer
}

func pollAtJump(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.pollThen(pc, fp, skip(pc, int(pc.Wide())))
}

// finish ends an operation that can fail or take long. Polling here charges its time to its own line.
func (m *Machine) finish(pc instr, fp frame, err error) (instr, frame) {
	if err != nil {
		return m.raise(pc, fp, err)
	}
	if m.interrupt.Load() {
		return m.pollThen(pc, fp, next(pc))
	}
	return next(pc), fp
}

// callSlowly makes a call that met an interrupt, the end of the stack or the depth limit.
func (m *Machine) callSlowly(pc instr, fp frame, callee *bytecode.Func) (instr, frame) {
	if to, at := m.pollThen(pc, fp, pc); to != pc {
		return to, at
	}
	depth := slot(fp, bytecode.SlotSize).N
	if depth >= MaxDepth {
		return m.raise(pc, fp, errStackOverflow)
	}
	m.park(pc, fp)
	base := m.fp + int(pc.A/bytecode.SlotSize)
	if end := base + int(callee.FrameSize/bytecode.SlotSize); end+1 >= len(m.stack) {
		m.grow(end)
	}
	m.stack[base] = value.Value{P: unsafe.Pointer(pc), N: uint64(pc.A)}
	m.stack[base+1] = value.Value{P: unsafe.Pointer(callee), N: depth + 1}
	return &callee.Code[0], m.frameAt(base)
}

func call(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.callSlowly(pc, fp, (*bytecode.Func)(instr(pc.Ref).Ref))
}

func callValue(m *Machine, pc instr, fp frame) (instr, frame) {
	action := slot(fp, pc.B).Action()
	if action == nil {
		return m.raise(pc, fp, errEmptyAction)
	}
	*slot(fp, pc.A+receiverOffset) = action.Receiver
	if callee := bytecode.Of(action.Def); callee != nil {
		return m.callSlowly(pc, fp, callee)
	}
	return m.runNative(pc, fp, new(bytecode.NativeOf(action.Def)), pc.A+receiverOffset)
}

func callNative(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.runNative(pc, fp, (*bytecode.Native)(pc.Ref), pc.B)
}

func (m *Machine) runNative(pc instr, fp frame, native *bytecode.Native, args uint16) (instr, frame) {
	if m.interrupt.Load() { // or the method would be charged for the code before it
		if to, at := m.pollThen(pc, fp, pc); to != pc {
			return to, at
		}
	}
	m.park(pc, fp)
	result, err := native.Run(m, native.Def, slots(fp, args, native.Inputs))
	fp = m.frameAt(m.fp)
	if err != nil {
		return m.raise(pc, fp, err)
	}
	*slot(fp, pc.A) = result
	if !m.interrupt.Load() {
		return next(pc), fp
	}
	m.Method = native.Def
	pc, fp = m.pollThen(pc, fp, next(pc))
	m.Method = nil
	return pc, fp
}
