package vm

import (
	"strings"

	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// unordered is what the Compare operations give when an operand is or holds a NaN.
const unordered = 2

// divide handles a divisor that is not positive.
func divide(m *Machine, pc instr, fp frame) (instr, frame) {
	x, y := *integer(fp, pc.B), *integer(fp, pc.C)
	switch {
	case y == 0:
		return m.raise(pc, fp, errDivideByZero)
	case bytecode.Unfused(pc.Op) == bytecode.Div:
		*integer(fp, pc.A) = x / y
	default:
		*integer(fp, pc.A) = x % y
	}
	return next(pc), fp
}

func dec(fp frame, offset uint16) *decimal.Decimal { return (*decimal.Decimal)(&slot(fp, offset).N) }

func addDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	*dec(fp, pc.A) = dec(fp, pc.B).Add(*dec(fp, pc.C))
	return next(pc), fp
}

func subDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	*dec(fp, pc.A) = dec(fp, pc.B).Sub(*dec(fp, pc.C))
	return next(pc), fp
}

func mulDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	*dec(fp, pc.A) = dec(fp, pc.B).Mul(*dec(fp, pc.C))
	return next(pc), fp
}

func divDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	*dec(fp, pc.A) = dec(fp, pc.B).Div(*dec(fp, pc.C))
	return next(pc), fp
}

func negDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	*dec(fp, pc.A) = dec(fp, pc.B).Neg()
	return next(pc), fp
}

func compareDecimal(_ *Machine, pc instr, fp frame) (instr, frame) {
	order := unordered
	if x, y := *dec(fp, pc.B), *dec(fp, pc.C); !x.IsNaN() && !y.IsNaN() {
		order = x.Compare(y)
	}
	*integer(fp, pc.A) = int64(order)
	return next(pc), fp
}

func compareString(_ *Machine, pc instr, fp frame) (instr, frame) {
	*integer(fp, pc.A) = int64(strings.Compare(slot(fp, pc.B).Str(), slot(fp, pc.C).Str()))
	return next(pc), fp
}

func equalString(_ *Machine, pc instr, fp frame) (instr, frame) {
	slot(fp, pc.A).N = value.Bool(slot(fp, pc.B).Str() != slot(fp, pc.C).Str()).N
	return next(pc), fp
}

func compare(m *Machine, pc instr, fp frame) (instr, frame) {
	order, err := value.Compare(typeOf(pc), *slot(fp, pc.B), *slot(fp, pc.B+bytecode.SlotSize))
	result := integer(fp, pc.A)
	switch order {
	case value.Less:
		*result = -1
	case value.Same:
		*result = 0
	case value.Greater:
		*result = 1
	default:
		*result = unordered
	}
	return m.finish(pc, fp, err)
}

func equal(m *Machine, pc instr, fp frame) (instr, frame) {
	same, err := value.Equal(typeOf(pc), *slot(fp, pc.B), *slot(fp, pc.B+bytecode.SlotSize))
	slot(fp, pc.A).N = value.Bool(!same).N
	return m.finish(pc, fp, err)
}
