package stream

import (
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// environment is what a consumer's expressions read: captured locals, the items in hand, keys and aggregates.
type environment struct {
	host    Host
	machine *vm.Machine
	slots   []value.Value
}

// read evaluates an expression that is not Computed. It is small enough to be inlined.
func (env *environment) read(e *bytecode.Expr) value.Value {
	if e.Form == bytecode.Constant {
		return e.Const
	}
	v := &env.slots[e.Slot]
	if e.Form == bytecode.FieldOfSlot {
		v = v.Record().Field(e.Field)
	}
	return *v
}

func (env *environment) eval(e *bytecode.Expr) (value.Value, error) {
	if e.Form != bytecode.Computed {
		return env.read(e), nil
	}
	v, err := env.compute(e)
	return v.Clean(e.Class), err
}

func (env *environment) compute(e *bytecode.Expr) (value.Value, error) {
	params := env.machine.Inputs(e.Func)[1:]
	for i, slot := range e.Params {
		params[i] = env.slots[slot]
	}
	return env.host.Run(e.Func)
}

func (env *environment) evalAll(list []*bytecode.Expr, into []value.Value) (err error) {
	for i, e := range list {
		if e.Form != bytecode.Computed {
			into[i] = env.read(e)
		} else if into[i], err = env.eval(e); err != nil {
			break
		}
	}
	return err
}

// key evaluates a key. One of several parts lasts only until the next time.
func (env *environment) key(k *bytecode.Key) (value.Value, error) {
	if len(k.Parts) == 1 {
		return env.eval(k.Parts[0])
	}
	whole := &env.slots[k.Slot]
	if whole.Record() == nil {
		*whole = value.NewRecord(k.Table.Key).Value()
	}
	return *whole, env.evalAll(k.Parts, whole.Record().Fields())
}
