package vm

import (
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

func alive(m *Machine, pc instr, fp frame) (instr, frame) {
	slot(fp, pc.A).N = value.Bool(m.Alive(typeOf(pc).Kind, *slot(fp, pc.B))).N
	return next(pc), fp
}

func throw(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.raise(pc, fp, &Exception{slot(fp, pc.A).Record()})
}

func describeHeld(v value.Value) string {
	if held := v.HeldType(); held != nil {
		return "an any that holds " + held.Name
	}
	return "an empty any"
}

func unmatched(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.raise(pc, fp, value.Throw(value.UnmatchedTypeException,
		"the switch has no case for %s, and no default", describeHeld(*slot(fp, pc.A))))
}

func die(m *Machine, pc instr, fp frame) (instr, frame) { return m.raise(pc, fp, ErrDie) }

func printLine(m *Machine, pc instr, fp frame) (instr, frame) {
	m.park(pc, fp)
	m.Print(slot(fp, pc.A).Str())
	return m.finish(pc, fp, nil)
}

func logLine(m *Machine, pc instr, fp frame) (instr, frame) {
	m.park(pc, fp)
	m.Log(ir.Level(pc.B), slot(fp, pc.A).Str())
	return m.finish(pc, fp, nil)
}

func jumpQuiet(m *Machine, pc instr, fp frame) (instr, frame) {
	if m.Logs(ir.Level(pc.B)) {
		return next(pc), fp
	}
	return skip(pc, int(int16(pc.C))), fp
}

func send(m *Machine, pc instr, fp frame) (instr, frame) {
	s, v := (*bytecode.Sender)(pc.Ref), *slot(fp, pc.A)
	var to value.Value
	if s.To != nil {
		to = *slot(fp, pc.A+bytecode.SlotSize)
	}
	m.park(pc, fp)
	if s.Fresh {
		return m.finish(pc, fp, m.Send(s, v.Record(), to))
	}
	return m.finish(pc, fp, m.sendCopy(s, v, to))
}

func (m *Machine) sendCopy(s *bytecode.Sender, v, to value.Value) error {
	t := s.Value
	if t == types.Any {
		if t = v.HeldType(); t == nil || (t.Kind != types.KindEvent || !t.Routable()) && (t != types.String || s.Verb != ir.Emit) {
			return value.Throw(value.IllegalArgumentException, "cannot %s %s: it needs a routable event", s.Word, describeHeld(v))
		}
		v = v.Unwrap(t)
	}
	if t == types.String {
		return m.EmitText(s, v.Str(), to)
	}
	event, err := m.Events.Clone(v.Record())
	if err != nil {
		return err
	}
	return m.Send(s, event, to)
}

func spawn(m *Machine, pc instr, fp frame) (instr, frame) {
	s, action := (*bytecode.Sender)(pc.Ref), slot(fp, pc.A).Action()
	if action == nil {
		return m.raise(pc, fp, errEmptyAction)
	}
	n := len(s.Value.Params)
	var to value.Value
	if s.To != nil {
		to = slots(fp, pc.A, n+2)[n+1]
	}
	m.park(pc, fp)
	return m.finish(pc, fp, m.Spawn(s, action, slots(fp, pc.A, n+1)[1:], to))
}

func listen(m *Machine, pc instr, fp frame) (instr, frame) {
	l := (*bytecode.Listener)(pc.Ref)
	m.park(pc, fp)
	handle, err := m.Listen(l, slots(fp, pc.B, l.Captures+len(l.Operands)))
	if fp = m.frameAt(m.fp); err == nil {
		*slot(fp, pc.A) = handle
	}
	return m.finish(pc, fp, err)
}

func consume(m *Machine, pc instr, fp frame) (instr, frame) {
	c := (*bytecode.Consumer)(pc.Ref)
	m.park(pc, fp)
	handle, err := m.Consume(c, slots(fp, pc.B, len(c.Args)))
	if fp = m.frameAt(m.fp); err == nil {
		*slot(fp, pc.A) = handle
	}
	return m.finish(pc, fp, err)
}
