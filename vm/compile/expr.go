package compile

import (
	"fmt"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// push evaluates e into a new register.
func (f *function) push(e ir.Expr) reg {
	f.eval(e, f.top)
	return f.reserve(1)
}

func (f *function) pushAll(list []ir.Expr) {
	for _, e := range list {
		f.push(e)
	}
}

// operand returns a register that holds e and must not be written. A local can be read in place because
// nothing inside an expression can assign it.
func (f *function) operand(e ir.Expr) reg {
	if r, ok := f.inRegister(e); ok {
		return r
	}
	return f.push(e)
}

// eval evaluates e into dst, which is a variable or the first free register. A variable is written last, so
// e may read it, and an exception leaves it as it was.
func (f *function) eval(e ir.Expr, dst reg) {
	top, pos := f.top, f.pos
	f.pos = e.Position()
	f.reserve(1)
	f.top = top
	if built, elsewhere := f.evalKind(f.resolve(e), dst); elsewhere {
		f.move(e.ResultType(), dst, built)
	}
	f.top, f.pos = top, pos
}

// evalKind either writes dst, or builds the value in several steps and returns where it is.
func (f *function) evalKind(e ir.Expr, dst reg) (built reg, elsewhere bool) {
	t := e.ResultType()
	switch e := e.(type) {
	case *ir.Const:
		f.loadConst(e, dst)
	case *ir.LocalRef:
		return f.registers[e.Local], true
	case *ir.GlobalRef:
		f.emit(byWidth(t, bytecode.GetGlobalWord, bytecode.GetGlobal), dst.offset(), fieldOffset(e.Index), 0)
	case *ir.Field:
		f.emit(byWidth(t, bytecode.GetFieldWord, bytecode.GetField), dst.offset(), f.operand(e.X).offset(), fieldOffset(e.Index))
	case *ir.Index:
		f.emitRegs(elementOp(e, bytecode.GetByte, bytecode.GetEntry), dst, f.operand(e.X), f.operand(e.Key))
	case *ir.Call:
		return f.call(e, dst)
	case *ir.CallValue:
		return f.callValue(e), t != nil
	case *ir.Bind:
		f.bind(e, dst)
	case *ir.Construct:
		return f.construct(e, bytecode.NewRecord), true
	case *ir.New:
		f.loadDefault(t, dst)
	case *ir.SeqLit:
		return f.sequenceLiteral(e), true
	case *ir.DictLit:
		return f.dictionaryLiteral(e), true
	case *ir.Unary:
		f.unary(e, dst)
	case *ir.Binary:
		f.binary(e, dst)
	case *ir.Wrap:
		held := e.X.ResultType()
		f.emit(f.byHolding(held, bytecode.WrapWord, bytecode.WrapObject, bytecode.Wrap), dst.offset(), f.operand(e.X).offset(), f.typeIndex(held))
	case *ir.Cast:
		f.emit(f.byHolding(t, bytecode.CastWord, bytecode.CastObject, bytecode.Cast), dst.offset(), f.operand(e.X).offset(), f.typeIndex(t))
	case *ir.CurrentTime:
		f.emitRegs(bytecode.LoadTime, dst, 0, 0)
	case *ir.Listen:
		f.listen(e, dst, nil)
	case *ir.From:
		f.from(e, dst, nil)
	case *ir.Source:
		f.source(e, dst)
	case *ir.Query:
		f.query(e, dst)
	default:
		panic(fmt.Sprintf("compile: unknown expression %T", e))
	}
	return 0, false
}

func fieldOffset(i int) uint16 { return uint16(value.FieldOffset(i)) }

// byWidth picks the operation for a type that has only a number word, or the one for all others.
func byWidth(t *types.Type, word, whole bytecode.Op) bytecode.Op {
	if value.ClassOf(t) <= value.Word {
		return word
	}
	return whole
}

// byHolding picks the operation for the way that an any holds a type.
func (f *function) byHolding(t *types.Type, word, object, other bytecode.Op) bytecode.Op {
	switch {
	case f.optimise && value.ClassOf(t) <= value.Word:
		return word
	case f.optimise && t.Kind >= types.KindSequence:
		return object
	}
	return other
}

// byClass picks from the four sequence operations that start at first.
func byClass(elem *types.Type, first bytecode.Op) bytecode.Op {
	return first + bytecode.Op(value.ClassOf(elem))
}

func elementOp(e *ir.Index, sequence, dictionary bytecode.Op) bytecode.Op {
	if e.X.ResultType().Kind == types.KindDictionary {
		return dictionary
	}
	return byClass(e.Type, sequence)
}

func (f *function) move(t *types.Type, dst, src reg) {
	if dst != src {
		f.emitRegs(byWidth(t, bytecode.MoveWord, bytecode.Move), dst, src, 0)
	}
}

func (f *function) loadDefault(t *types.Type, dst reg) {
	switch {
	case value.ClassOf(t) <= value.Word:
		f.emitWide(bytecode.LoadInt, dst, 0)
	case t == types.String || t.CanBeEmpty():
		f.emitRegs(bytecode.LoadEmpty, dst, 0, 0)
	default:
		f.emit(bytecode.NewDefault, dst.offset(), 0, f.typeIndex(t))
	}
}

// each runs step for each of n parts, freeing the temporaries in between.
func (f *function) each(n int, step func(i int)) {
	top := f.top
	for i := range n {
		step(i)
		f.top = top
	}
}

func (f *function) construct(e *ir.Construct, op bytecode.Op) reg {
	record := f.reserve(1)
	f.emit(op, record.offset(), 0, f.typeIndex(e.Type))
	f.each(len(e.Fields), func(i int) { f.setField(record, i, e.Fields[i]) })
	return record
}

func (f *function) setField(record reg, i int, v ir.Expr) {
	op := byWidth(v.ResultType(), bytecode.SetFieldWord, bytecode.SetField)
	f.emit(op, f.operand(v).offset(), record.offset(), fieldOffset(i))
}

func (f *function) sequenceLiteral(e *ir.SeqLit) reg {
	seq := f.reserve(1)
	f.loadDefault(e.Type, seq)
	f.each(len(e.Elems), func(i int) {
		f.emitRegs(byClass(e.Type.Elem, bytecode.AppendByte), f.operand(e.Elems[i]), seq, 0)
	})
	return seq
}

func (f *function) dictionaryLiteral(e *ir.DictLit) reg {
	dict := f.reserve(1)
	f.loadDefault(e.Type, dict)
	f.each(len(e.Keys), func(i int) {
		key := f.operand(e.Keys[i])
		f.emitRegs(bytecode.SetEntry, f.operand(e.Values[i]), dict, key)
	})
	return dict
}

// unwrap takes a value of type t out of the any or optional in src, which is known to hold one.
func (f *function) unwrap(t *types.Type, src reg) reg {
	dst := f.reserve(1)
	if value.ClassOf(t) <= value.Word || t.Kind >= types.KindSequence {
		f.move(t, dst, src)
	} else {
		f.emit(bytecode.Unwrap, dst.offset(), src.offset(), f.typeIndex(t))
	}
	return dst
}
