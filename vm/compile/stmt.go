package compile

import (
	"fmt"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

func (f *function) block(b *ir.Block) {
	top := f.top
	for _, s := range b.Stmts {
		f.pos = s.Position()
		f.mark(s)
		if d, ok := s.(*ir.Declare); ok {
			f.declare(d)
			continue
		}
		before := f.top
		f.stmt(s)
		f.top = before
	}
	f.top = top
}

func (f *function) declare(s *ir.Declare) {
	switch init := s.Init.(type) {
	case nil, *ir.Listen, *ir.From:
		r := f.reserve(1)
		f.registers[s.Local] = r
		f.loadDefault(s.Local.Type, r)
		if init != nil {
			f.assignLocal(s.Local, init)
			f.top = r + 1
		}
	default:
		f.registers[s.Local] = f.push(init)
	}
}

// assignLocal lets a listener that is assigned to a local see itself there.
func (f *function) assignLocal(local *ir.Local, v ir.Expr) {
	switch v := v.(type) {
	case *ir.Listen:
		f.listen(v, f.registers[local], local)
	case *ir.From:
		f.from(v, f.registers[local], local)
	default:
		f.eval(v, f.registers[local])
	}
}

func (f *function) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Block:
		f.block(s)
	case *ir.Assign:
		f.assign(s.Target, s.Value)
	case *ir.Eval:
		f.push(s.X)
	case *ir.If:
		otherwise := f.newLabel()
		f.branch(s.Cond, false, otherwise)
		f.thenElse(s.Then, s.Else, otherwise)
	case *ir.IfPresent:
		f.ifPresent(s)
	case *ir.Switch:
		f.typeSwitch(s)
	case *ir.While:
		f.while(s)
	case *ir.For:
		f.forEach(s)
	case *ir.Try:
		f.try(s)
	case *ir.Break:
		f.jump(f.loops[len(f.loops)-1].end)
	case *ir.Continue:
		f.jump(f.loops[len(f.loops)-1].test)
	case *ir.Die:
		f.emit(bytecode.Die, 0, 0, 0)
	case *ir.Return:
		if s.Value == nil {
			f.emit(bytecode.Return, 0, 0, 0)
			break
		}
		f.emitRegs(byWidth(s.Value.ResultType(), bytecode.ReturnWord, bytecode.ReturnValue), f.operand(s.Value), 0, 0)
	case *ir.Throw:
		f.emitRegs(bytecode.Throw, f.operand(s.Value), 0, 0)
	case *ir.Print:
		f.emitRegs(bytecode.Print, f.operand(s.Value), 0, 0)
	case *ir.Log:
		f.log(s)
	case *ir.Send:
		f.send(s)
	case *ir.Spawn:
		action := f.push(s.Fn)
		f.pushAll(s.Args)
		f.emitSender(bytecode.Spawn, action, "spawn", &bytecode.Sender{Value: s.Fn.ResultType()}, s.To)
	default:
		panic(fmt.Sprintf("compile: unknown statement %T", s))
	}
}

func (f *function) assign(target, v ir.Expr) {
	switch target := target.(type) {
	case *ir.LocalRef:
		f.assignLocal(target.Local, v)
	case *ir.GlobalRef:
		f.emit(byWidth(target.Type, bytecode.SetGlobalWord, bytecode.SetGlobal), f.operand(v).offset(), fieldOffset(target.Index), 0)
	case *ir.Field:
		f.setField(f.operand(target.X), target.Index, v)
	case *ir.Index:
		container, key := f.operand(target.X), f.operand(target.Key)
		f.emitRegs(elementOp(target, bytecode.SetByte, bytecode.SetEntry), f.operand(v), container, key)
	}
}

// log skips the operand of a line that will not be written, if working it out would change nothing.
func (f *function) log(s *ir.Log) {
	pure := true
	ir.Inspect(s.Value, func(n ir.Node) bool {
		switch n := n.(type) {
		case *ir.Call:
			pure = pure && n.Action.SideEffectFree
		case *ir.CallValue, *ir.Source, *ir.Query:
			pure = false
		}
		return pure
	})
	end := f.newLabel()
	if pure {
		f.emitJump(bytecode.JumpQuiet, 0, uint16(s.Level), end)
	}
	f.emit(bytecode.Log, f.operand(s.Value).offset(), uint16(s.Level), 0)
	f.place(end)
}

var verbWords = [...]string{ir.Route: "route", ir.SendTo: "send", ir.Emit: "emit", ir.Enqueue: "enqueue"}

func (f *function) send(s *ir.Send) {
	sender := &bytecode.Sender{Verb: s.Verb, Value: s.Value.ResultType()}
	event := f.top
	if e, ok := s.Value.(*ir.Construct); ok && f.optimise && sharesNothing(e) {
		sender.Fresh = true
		f.construct(e, bytecode.NewMessage)
	} else {
		f.push(s.Value)
	}
	f.emitSender(bytecode.Send, event, verbWords[s.Verb], sender, s.To)
}

// sharesNothing reports whether e's value is already a deep copy: every changeable part is made by e itself.
func sharesNothing(e ir.Expr) bool {
	all := func(lists ...[]ir.Expr) bool {
		for _, list := range lists {
			for _, part := range list {
				if !sharesNothing(part) {
					return false
				}
			}
		}
		return true
	}
	switch e := e.(type) {
	case *ir.Construct:
		return all(e.Fields)
	case *ir.SeqLit:
		return all(e.Elems)
	case *ir.DictLit:
		return all(e.Keys, e.Values)
	case *ir.Wrap:
		return e.X.ResultType().Routable() && sharesNothing(e.X)
	case *ir.New:
		return true
	}
	return immutable(e.ResultType())
}

func immutable(t *types.Type) bool {
	if t.Kind == types.KindOptional {
		t = t.Elem
	}
	return t.IsPrimitive() || t == types.Context
}

func (f *function) emitSender(op bytecode.Op, first reg, word string, sender *bytecode.Sender, to ir.Expr) {
	if to != nil {
		f.push(to)
		sender.To = to.ResultType()
	}
	sender.Site = bytecode.NewSite(word, f.fn, f.line())
	f.emit(op, first.offset(), 0, shortIndex(f, &f.fn.Senders, nil, sender))
}
