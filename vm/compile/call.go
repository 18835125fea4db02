package compile

import (
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

func isBuiltIn(a *types.Action, owner types.Kind, name string) bool {
	return a.Origin == types.BuiltIn && a.Owner.Kind == owner && a.Name == name
}

// pushReceiver fills the receiver's register, or leaves it unused.
func (f *function) pushReceiver(receiver ir.Expr) reg {
	if receiver == nil {
		return f.reserve(1)
	}
	return f.push(receiver)
}

func (f *function) call(e *ir.Call, dst reg) (built reg, elsewhere bool) {
	if e.Action.Origin == types.Written {
		base, callee := f.reserve(bytecode.ReceiverSlot), bytecode.Of(e.Action)
		f.pushReceiver(e.Receiver)
		f.pushAll(e.Args)
		f.emit(bytecode.Call, base.offset(), 0, shortIndex(f, &f.fn.Callees, callee, callee))
		return base, e.Type != nil
	}
	// As in Apama 10.1, a constant counts as interned already, and so is not logged.
	if text, ok := e.Receiver.(*ir.Const); ok && isBuiltIn(e.Action, types.KindString, "intern") {
		return f.evalKind(text, dst)
	}
	if f.optimise && f.intrinsic(e, dst) {
		return 0, false
	}
	first, inPlace := f.inRegister(e.Receiver)
	if !inPlace || len(e.Args) > 0 {
		first = f.pushReceiver(e.Receiver)
		f.pushAll(e.Args)
	}
	f.emit(bytecode.CallNative, dst.offset(), first.offset(), shortIndex(f, &f.fn.Natives, e.Action, bytecode.NativeOf(e.Action)))
	return 0, false
}

// intrinsics are the built-in methods without arguments that are one instruction.
var intrinsics = [...]struct {
	owner types.Kind
	name  string
	op    bytecode.Op
}{
	{types.KindSequence, "size", bytecode.Size},
	{types.KindString, "length", bytecode.Length},
	{types.KindInteger, "toFloat", bytecode.IntToFloat},
	{types.KindFloat, "abs", bytecode.AbsFloat},
	{types.KindFloat, "sqrt", bytecode.SqrtFloat},
}

// intrinsic compiles a call as an instruction of its own, if there is one.
func (f *function) intrinsic(e *ir.Call, dst reg) bool {
	for _, in := range intrinsics {
		if isBuiltIn(e.Action, in.owner, in.name) {
			f.emitRegs(in.op, dst, f.operand(e.Receiver), 0)
			return true
		}
	}
	switch {
	case isBuiltIn(e.Action, types.KindSequence, "append"):
		seq := f.operand(e.Receiver)
		f.emitRegs(byClass(e.Action.Owner.Elem, bytecode.AppendByte), f.operand(e.Args[0]), seq, 0)
	case isBuiltIn(e.Action, types.KindDictionary, "hasKey"):
		f.emitRegs(bytecode.HasKey, dst, f.operand(e.Receiver), f.operand(e.Args[0]))
	case isBuiltIn(e.Action, types.KindDictionary, "add"):
		dict, key := f.operand(e.Receiver), f.operand(e.Args[0])
		f.emitRegs(bytecode.SetEntry, f.operand(e.Args[1]), dict, key)
	case isBuiltIn(e.Action, types.KindDictionary, "getOr"):
		f.getOr(e, e.Args[1], dst)
	case isBuiltIn(e.Action, types.KindDictionary, "getOrDefault") && e.Type.Kind < types.KindSequence:
		f.getOr(e, &ir.New{Typed: e.Typed}, dst)
	default:
		return false
	}
	return true
}

func (f *function) getOr(e *ir.Call, fallback ir.Expr, dst reg) {
	result := f.reserve(1)
	dict, key := f.operand(e.Receiver), f.operand(e.Args[0])
	f.eval(fallback, result)
	f.emitRegs(bytecode.GetEntryOr, result, dict, key)
	f.move(e.Type, dst, result)
}

func (f *function) callValue(e *ir.CallValue) reg {
	base := f.reserve(1)
	// The action value can wait in the callee's header, which is written only once the call is certain.
	action, inPlace := f.inRegister(e.Fn)
	if inPlace {
		f.reserve(1)
	} else {
		action = f.push(e.Fn)
	}
	f.reserve(1) // for its receiver
	f.pushAll(e.Args)
	f.emit(bytecode.CallValue, base.offset(), action.offset(), f.typeIndex(e.Fn.ResultType()))
	return base
}

func (f *function) bind(e *ir.Bind, dst reg) {
	type bound struct{ *types.Action }
	receiver := dst
	if e.Receiver != nil {
		receiver = f.operand(e.Receiver)
	}
	f.emit(bytecode.Bind, dst.offset(), receiver.offset(), shortIndex(f, &f.fn.Actions, bound{e.Action}, e.Action))
}
