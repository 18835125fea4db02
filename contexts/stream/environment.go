package stream

import (
	"errors"

	"github.com/weir-epl/weir/lang/types"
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

// table finds things by the value of a key. It gives memory back as they go. The zero table is empty.
type table[T any] struct{ entries *value.Dictionary }

var errNaNKey = value.Throw(value.ArithmeticException, "NaN cannot be a partition, unique, join or group key, or part of one")

// lookup evaluates a key and returns what it leads to. If that is new, lookup also returns the key to remove it by.
func (t *table[T]) lookup(env *environment, k *bytecode.Key) (item *T, isNew bool, key value.Value, err error) {
	if e := k.Parts[0]; k.Table.Key == types.String && e.Form != bytecode.Computed && t.entries != nil {
		if found := t.entries.FindString(env.read(e).Str()); found != nil {
			return pointerIn[T](*found), false, key, nil
		}
	}
	if key, err = env.key(k); err != nil {
		return nil, false, key, err
	}
	if t.entries == nil {
		t.entries = value.NewDictionary(k.Table)
	}
	found, err := t.entries.Find(key)
	if found != nil {
		return pointerIn[T](*found), false, key, nil
	}
	if err != nil {
		if fault, ok := errors.AsType[*value.Fault](err); ok && fault.Kind == value.ArithmeticException {
			err = errNaNKey
		}
		return nil, false, key, err
	}
	item = new(T)
	return item, true, private(k, key), t.entries.Put(key, value.Handle(item, 0))
}

func (t *table[T]) remove(key value.Value) {
	_, _ = t.entries.Remove(key) // it was valid when it was added
}

// private returns a copy of a key that shares nothing changeable with it.
func private(k *bytecode.Key, key value.Value) value.Value {
	if t := k.Table.Key; !t.IsPrimitive() {
		return value.Clone(t, key)
	}
	return key
}

// pointerIn returns the object that value.Handle put in a row.
func pointerIn[T any](v value.Value) *T {
	object, _ := value.HandleParts[T](v)
	return object
}
