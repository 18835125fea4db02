package compile

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// comparisons gives, for each comparison, its opposite among totally ordered values and its instructions.
// "Greater" has only an immediate form: elsewhere its operands are swapped.
var comparisons = map[ast.Op]struct {
	opposite                            ast.Op
	immediate, integer, float, notFloat bytecode.Op
}{
	ast.Eq: {ast.Ne, bytecode.JumpEqImm, bytecode.JumpEq, bytecode.JumpEqFloat, bytecode.JumpNeFloat},
	ast.Ne: {ast.Eq, bytecode.JumpNeImm, bytecode.JumpNe, bytecode.JumpNeFloat, bytecode.JumpEqFloat},
	ast.Lt: {ast.Ge, bytecode.JumpLtImm, bytecode.JumpLt, bytecode.JumpLtFloat, bytecode.JumpNotLtFloat},
	ast.Le: {ast.Gt, bytecode.JumpLeImm, bytecode.JumpLe, bytecode.JumpLeFloat, bytecode.JumpNotLeFloat},
	ast.Gt: {opposite: ast.Le, immediate: bytecode.JumpGtImm},
	ast.Ge: {opposite: ast.Lt, immediate: bytecode.JumpGeImm},
}

func isComparison(op ast.Op) bool {
	_, ok := comparisons[op]
	return ok
}

// holding returns the comparison that holds when op's outcome is want.
func holding(op ast.Op, want bool) ast.Op {
	if want {
		return op
	}
	return comparisons[op].opposite
}

// ascending rewrites x > y as y < x.
func ascending(op ast.Op, x, y reg) (ast.Op, reg, reg) {
	switch op {
	case ast.Gt:
		return ast.Lt, y, x
	case ast.Ge:
		return ast.Le, y, x
	}
	return op, x, y
}

// branch jumps if the boolean e is want, and otherwise falls through.
func (f *function) branch(e ir.Expr, want bool, to label) {
	defer func(top reg) { f.top = top }(f.top)
	switch e := e.(type) {
	case *ir.Const:
		if e.Value == want {
			f.jump(to)
		}
		return
	case *ir.Unary:
		f.branch(e.X, !want, to)
		return
	case *ir.Binary:
		switch {
		case isComparison(e.Op):
			f.compare(e, want, to)
			return
		case e.Op == ast.Xor:
		case (e.Op == ast.Or) == want: // either operand settles it
			f.branch(e.X, want, to)
			f.branch(e.Y, want, to)
			return
		default:
			settled := f.newLabel()
			f.branch(e.X, !want, settled)
			f.branch(e.Y, want, to)
			f.place(settled)
			return
		}
	}
	f.jumpAgainst(holding(ast.Ne, want), f.operand(e), 0, to)
}

func (f *function) jumpAgainst(op ast.Op, x reg, n int16, to label) {
	f.emitJump(comparisons[op].immediate, x.offset(), uint16(n), to)
}

func (f *function) compare(e *ir.Binary, want bool, to label) {
	t := e.X.ResultType()
	_, hoisted := f.inRegister(e.Y)
	if n, ok := f.immediate(e.Y); ok && !hoisted {
		f.jumpAgainst(holding(e.Op, want), f.operand(e.X), n, to)
		return
	}
	switch t.Kind {
	case types.KindBoolean, types.KindInteger:
		op, x, y := ascending(holding(e.Op, want), f.operand(e.X), f.operand(e.Y))
		f.emitJump(comparisons[op].integer, x.offset(), y.offset(), to)
	case types.KindFloat:
		op, x, y := ascending(e.Op, f.operand(e.X), f.operand(e.Y))
		instr := comparisons[op].float
		if !want {
			instr = comparisons[op].notFloat
		}
		f.emitJump(instr, x.offset(), y.offset(), to)
	default:
		op, order := f.order(e, t)
		f.jumpAgainst(holding(op, want), order, 0, to)
	}
}

// order turns a comparison into one between a register and zero. Unordered operands give a positive number,
// which is why "greater" is turned round first.
func (f *function) order(e *ir.Binary, t *types.Type) (ast.Op, reg) {
	equality := e.Op == ast.Eq || e.Op == ast.Ne
	result := f.reserve(1)
	if t.IsPrimitive() {
		op, x, y := ascending(e.Op, f.operand(e.X), f.operand(e.Y))
		instr := bytecode.CompareString
		if t == types.Decimal {
			instr = bytecode.CompareDecimal
		} else if equality {
			instr = bytecode.EqualString
		}
		f.emitRegs(instr, result, x, y)
		return op, result
	}
	op, x, y := ascending(e.Op, f.push(e.X), f.push(e.Y))
	if y < x {
		f.move(t, f.reserve(1), y)
	}
	instr := bytecode.Compare
	if equality {
		instr = bytecode.Equal
	}
	f.emit(instr, result.offset(), x.offset(), f.typeIndex(t))
	return op, result
}
