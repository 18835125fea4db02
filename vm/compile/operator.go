package compile

import (
	"slices"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// arithmetic gives each operator's instruction for boolean, integer, float and decimal operands.
var arithmetic = map[ast.Op][types.KindDecimal + 1]bytecode.Op{
	ast.Add: {0, bytecode.Add, bytecode.AddFloat, bytecode.AddDecimal},
	ast.Sub: {0, bytecode.Sub, bytecode.SubFloat, bytecode.SubDecimal},
	ast.Mul: {0, bytecode.Mul, bytecode.MulFloat, bytecode.MulDecimal},
	ast.Div: {0, bytecode.Div, bytecode.DivFloat, bytecode.DivDecimal},
	ast.Rem: {0, bytecode.Rem},
	ast.And: {0, bytecode.And},
	ast.Or:  {0, bytecode.Or},
	ast.Xor: {bytecode.Xor, bytecode.Xor},
	ast.Shl: {0, bytecode.Shl},
	ast.Shr: {0, bytecode.Shr},
}

// maxConcat is how many parts one Concat joins, which bounds the registers that a long chain needs.
const maxConcat = 64

func (f *function) unary(e *ir.Unary, dst reg) {
	const minusOne = 0xffff
	x := f.operand(e.X)
	switch {
	case e.Type == types.Boolean:
		f.emit(bytecode.XorImm, dst.offset(), x.offset(), 1)
	case e.Op == ast.Not:
		f.emit(bytecode.XorImm, dst.offset(), x.offset(), minusOne)
	case e.Type == types.Integer:
		f.emit(bytecode.MulImm, dst.offset(), x.offset(), minusOne)
	case e.Type == types.Float:
		f.emitRegs(bytecode.NegFloat, dst, x, 0)
	default:
		f.emitRegs(bytecode.NegDecimal, dst, x, 0)
	}
}

// withImmediate returns e's other operand, if e has a constant that can go in the instruction.
func (f *function) withImmediate(e *ir.Binary) (other ir.Expr, n int16, ok bool) {
	commutes := e.Op == ast.Add || e.Op == ast.Mul
	if commutes || e.Op == ast.Sub || isComparison(e.Op) {
		if n, ok = f.immediate(e.Y); ok {
			return e.X, n, true
		}
	}
	if commutes {
		n, ok = f.immediate(e.X)
	}
	return e.Y, n, ok
}

func (f *function) binary(e *ir.Binary, dst reg) {
	switch {
	case e.Type == types.String:
		f.concat(e, dst)
		return
	case e.Type == types.Boolean && e.Op != ast.Xor:
		isFalse, end := f.newLabel(), f.newLabel()
		f.branch(e, false, isFalse)
		f.emitWide(bytecode.LoadInt, dst, 1)
		f.jump(end)
		f.place(isFalse)
		f.emitWide(bytecode.LoadInt, dst, 0)
		f.place(end)
		return
	}
	other, n, ok := f.withImmediate(e)
	if !ok {
		f.emitRegs(arithmetic[e.Op][e.Type.Kind], dst, f.operand(e.X), f.operand(e.Y))
		return
	}
	op := bytecode.AddImm
	switch e.Op {
	case ast.Mul:
		op = bytecode.MulImm
	case ast.Sub:
		n = -n
	}
	f.emit(op, dst.offset(), f.operand(other).offset(), uint16(n))
}

// concat joins a whole chain of strings at once. A number's toString is left to the same instruction.
func (f *function) concat(e *ir.Binary, dst reg) {
	parts := []ir.Expr{e.Y}
	for f.optimise {
		left, ok := e.X.(*ir.Binary)
		if !ok {
			break
		}
		e = left
		parts = append(parts, e.Y)
	}
	parts = append(parts, e.X)
	slices.Reverse(parts)

	first := f.top
	var kinds []*types.Type
	flush := func(to reg) {
		f.emit(bytecode.Concat, to.offset(), first.offset(), shortIndex(f, &f.fn.Texts, nil, kinds))
		f.top, kinds = first+1, []*types.Type{types.String}
	}
	for _, part := range parts {
		if len(kinds) == maxConcat {
			flush(first)
		}
		if call, ok := part.(*ir.Call); ok && f.optimise && call.Receiver != nil {
			if t := call.Receiver.ResultType(); t.IsPrimitive() && isBuiltIn(call.Action, t.Kind, "toString") {
				part = call.Receiver
			}
		}
		f.push(part)
		kinds = append(kinds, part.ResultType())
	}
	flush(dst)
}
