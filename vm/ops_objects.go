package vm

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

func newRecord(m *Machine, pc instr, fp frame) (instr, frame) {
	r := value.NewRecord(typeOf(pc))
	r.Stamp(m.now, false)
	*slot(fp, pc.A) = r.Value()
	return next(pc), fp
}

func newMessage(m *Machine, pc instr, fp frame) (instr, frame) {
	r := m.Events.Get(typeOf(pc))
	r.Stamp(m.now, false)
	*slot(fp, pc.A) = r.Value()
	return next(pc), fp
}

func newDefault(m *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = value.Default(typeOf(pc), m.now)
	return next(pc), fp
}

func badIndex(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.raise(pc, fp, builtin.BadIndex(*integer(fp, pc.C), sequence(fp, pc.B).Len))
}

func growAndAppend(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.finish(pc, fp, sequence(fp, pc.B).Append(*slot(fp, pc.A)))
}

func getEntry(m *Machine, pc instr, fp frame) (instr, frame) {
	d, key := slot(fp, pc.B).Dictionary(), *slot(fp, pc.C)
	found, err := m.finger.Find(d, key)
	if found != nil {
		*slot(fp, pc.A) = *found
		return next(pc), fp
	}
	if err == nil {
		err = builtin.MissingKey(d, key)
	}
	return m.raise(pc, fp, err)
}

func getEntryOr(m *Machine, pc instr, fp frame) (instr, frame) {
	found, err := m.finger.Find(slot(fp, pc.B).Dictionary(), *slot(fp, pc.C))
	if found != nil {
		*slot(fp, pc.A) = *found
	} else if err != nil {
		return m.raise(pc, fp, err)
	}
	return next(pc), fp
}

func length(m *Machine, pc instr, fp frame) (instr, frame) {
	*integer(fp, pc.A) = int64(m.scratch.Length(slot(fp, pc.B).Str()))
	return next(pc), fp
}

func setEntry(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.finish(pc, fp, m.finger.Put(slot(fp, pc.B).Dictionary(), *slot(fp, pc.C), *slot(fp, pc.A)))
}

func hasKey(m *Machine, pc instr, fp frame) (instr, frame) {
	found, err := m.finger.Find(slot(fp, pc.B).Dictionary(), *slot(fp, pc.C))
	if err != nil {
		return m.raise(pc, fp, err)
	}
	slot(fp, pc.A).N = value.Bool(found != nil).N
	return next(pc), fp
}

func wrap(_ *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = value.Wrap(typeOf(pc), *slot(fp, pc.B))
	return next(pc), fp
}

func unwrap(_ *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = slot(fp, pc.B).Unwrap(typeOf(pc))
	return next(pc), fp
}

func castWrongly(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.raise(pc, fp, builtin.BadCast(slot(fp, pc.B).HeldType(), function(fp).Types[pc.C]))
}

func cast(m *Machine, pc instr, fp frame) (instr, frame) {
	v, want := *slot(fp, pc.B), typeOf(pc)
	switch held := v.HeldType(); {
	case held == want:
		v = v.Unwrap(want)
	case want.Kind != types.KindOptional:
		return m.raise(pc, fp, builtin.BadCast(held, want))
	case held != want.Elem:
		v = value.Value{}
	}
	*slot(fp, pc.A) = v
	return next(pc), fp
}

func bind(_ *Machine, pc instr, fp frame) (instr, frame) {
	action := &value.Action{Def: (*types.Action)(pc.Ref)}
	if action.Def.HasReceiver() {
		action.Receiver = slot(fp, pc.B).Clean(value.ClassOf(action.Def.Owner))
	}
	*slot(fp, pc.A) = action.Value()
	return next(pc), fp
}
