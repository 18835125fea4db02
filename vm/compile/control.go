package compile

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// loop is where continue and break go.
type loop struct{ test, end label }

// thenElse compiles two branches, the second of which may be nil and starts at otherwise.
func (f *function) thenElse(then, els *ir.Block, otherwise label) {
	f.block(then)
	if els == nil {
		f.place(otherwise)
		return
	}
	end := f.newLabel()
	f.jump(end)
	f.place(otherwise)
	f.block(els)
	f.place(end)
}

func (f *function) ifPresent(s *ir.IfPresent) {
	absent := f.newLabel()
	for _, b := range s.Bindings {
		r := f.push(b.Value)
		switch t := b.Value.ResultType(); t.Kind {
		case types.KindAny:
			f.emitJump(bytecode.JumpEmpty, r.offset(), 0, absent)
		case types.KindOptional:
			f.emitJump(bytecode.JumpEmpty, r.offset(), 0, absent)
			f.top = r
			f.unwrap(t.Elem, r)
		case types.KindListener, types.KindStream:
			alive := f.reserve(1)
			f.emit(bytecode.Alive, alive.offset(), r.offset(), f.typeIndex(t))
			f.jumpAgainst(ast.Eq, alive, 0, absent)
			f.top = alive
		default:
			f.emitJump(bytecode.JumpNil, r.offset(), 0, absent)
		}
		f.registers[b.Local] = r
	}
	f.thenElse(s.Then, s.Else, absent)
}

func (f *function) typeSwitch(s *ir.Switch) {
	subject, end := f.push(s.Subject), f.newLabel()
	f.each(len(s.Cases), func(i int) {
		c, next := s.Cases[i], f.newLabel()
		f.pos = s.Pos
		f.emitJump(bytecode.JumpNotHeld, subject.offset(), f.typeIndex(c.Type), next)
		if c.Local != nil {
			f.top = subject
			f.registers[c.Local] = f.unwrap(c.Type, subject)
		}
		f.block(c.Body)
		f.jump(end)
		f.place(next)
	})
	if s.Default != nil {
		f.registers[s.Default.Local] = subject
		f.block(s.Default.Body)
	} else {
		f.pos = s.Pos
		f.emitRegs(bytecode.Unmatched, subject, 0, 0)
	}
	f.place(end)
}

// loop compiles a loop with its test at the bottom, so that each pass takes one jump. test jumps to its label
// to run another pass.
func (f *function) loop(s ir.Stmt, body func(), test func(again label)) {
	if f.optimise && len(f.loops) == 0 {
		f.hoistConstants(s)
		defer func() { f.hoisted = nil }()
	}
	l, start := loop{f.newLabel(), f.newLabel()}, f.newLabel()
	f.jump(l.test)
	f.place(start)
	f.loops = append(f.loops, l)
	body()
	f.loops = f.loops[:len(f.loops)-1]
	f.place(l.test)
	f.pos = s.Position()
	test(start)
	f.place(l.end)
}

func (f *function) while(s *ir.While) {
	f.loop(s, func() { f.block(s.Body) }, func(again label) { f.branch(s.Cond, true, again) })
}

func (f *function) forEach(s *ir.For) {
	elem, cursor := s.Seq.ResultType().Elem, f.top
	seq := f.operand(s.Seq)
	f.top = cursor
	f.emitRegs(bytecode.ForStart, f.reserve(1), seq, 0)

	item, direct := f.inRegister(s.Var)
	body := func() { f.block(s.Body) }
	if !direct || s.Var.ResultType() != elem {
		local := &ir.Local{Type: elem}
		item = f.reserve(1)
		f.registers[local] = item
		var v ir.Expr = &ir.LocalRef{Typed: ir.Typed{At: s.At, Type: elem}, Local: local}
		if t := s.Var.ResultType(); t != elem {
			v = &ir.Wrap{Typed: ir.Typed{At: s.At, Type: t}, X: v}
		}
		body = func() { f.block(&ir.Block{Stmts: []ir.Stmt{&ir.Assign{At: s.At, Target: s.Var, Value: v}, s.Body}}) }
	}
	f.loop(s, body, func(again label) {
		f.emitJump(byClass(elem, bytecode.ForByte), item.offset(), cursor.offset(), again)
	})
}

func (f *function) try(s *ir.Try) {
	start, end := len(f.fn.Code), f.newLabel()
	f.block(s.Body)
	stop := len(f.fn.Code)
	f.jump(end)
	caught := f.reserve(1)
	f.registers[s.Caught] = caught
	f.fn.Handlers = append(f.fn.Handlers, bytecode.Handler{Start: start, End: stop, Target: len(f.fn.Code), Register: caught.offset()})
	f.block(s.Catch)
	f.place(end)
}
