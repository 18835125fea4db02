package vm

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

func newRecord(m *Machine, pc instr, fp frame) (instr, frame) {
	r := value.NewRecord(function(fp).Types[pc.C])
	r.Stamp(m.now, false)
	*slot(fp, pc.A) = r.Value()
	return next(pc), fp
}

func newMessage(m *Machine, pc instr, fp frame) (instr, frame) {
	r := m.Events.Get(function(fp).Types[pc.C])
	r.Stamp(m.now, false)
	*slot(fp, pc.A) = r.Value()
	return next(pc), fp
}

func newDefault(m *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = value.Default(function(fp).Types[pc.C], m.now)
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
	found, err := d.Find(key)
	if found != nil {
		*slot(fp, pc.A) = *found
		return next(pc), fp
	}
	if err == nil {
		err = builtin.MissingKey(d, key)
	}
	return m.raise(pc, fp, err)
}

func setEntry(m *Machine, pc instr, fp frame) (instr, frame) {
	return m.finish(pc, fp, slot(fp, pc.B).Dictionary().Put(*slot(fp, pc.C), *slot(fp, pc.A)))
}

func hasKey(m *Machine, pc instr, fp frame) (instr, frame) {
	found, err := slot(fp, pc.B).Dictionary().Find(*slot(fp, pc.C))
	if err != nil {
		return m.raise(pc, fp, err)
	}
	slot(fp, pc.A).N = value.Bool(found != nil).N
	return next(pc), fp
}

func wrap(_ *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = value.Wrap(function(fp).Types[pc.C], *slot(fp, pc.B))
	return next(pc), fp
}

func unwrap(_ *Machine, pc instr, fp frame) (instr, frame) {
	*slot(fp, pc.A) = slot(fp, pc.B).Unwrap(function(fp).Types[pc.C])
	return next(pc), fp
}

func jumpNotHeld(_ *Machine, pc instr, fp frame) (instr, frame) {
	if slot(fp, pc.A).HeldType() != function(fp).Types[pc.B] {
		return skip(pc, int(int16(pc.C))), fp
	}
	return next(pc), fp
}

func cast(m *Machine, pc instr, fp frame) (instr, frame) {
	v, want := *slot(fp, pc.B), function(fp).Types[pc.C]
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
	action := &value.Action{Def: function(fp).Actions[pc.C]}
	if action.Def.HasReceiver() {
		action.Receiver = slot(fp, pc.B).Clean(value.ClassOf(action.Def.Owner))
	}
	*slot(fp, pc.A) = action.Value()
	return next(pc), fp
}
