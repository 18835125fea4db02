package contexts

import (
	"reflect"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// Holder is what keeps memory alive in an instance: the listeners or queries of a statement, or if Site is nil a
// global. With a Global of AllGlobals, it is the record that holds them.
type Holder struct {
	Site   *bytecode.Site
	Global int
}

// AllGlobals is a special value of Holder.Global.
const AllGlobals = -1

// Ended reports whether the instance has ended.
func (in *Instance) Ended() bool { return in.phase == ended }

// Survey adds all that the instance keeps to a measurer, so that the globals have their turn first, in order. It
// returns the number of its listeners, and the size of the engine's own structures for it.
func (in *Instance) Survey(measurer *value.Measurer, account func(Holder) value.Account) (listeners, overhead int) {
	overhead = int(reflect.TypeFor[Instance]().Size())
	if in.streams != nil {
		overhead += in.streams.Survey(measurer, func(s *bytecode.Site) value.Account { return account(Holder{Site: s}) })
	}
	var s *statement
	var to value.Account
	for a := in.attempts; a != nil; a = a.next {
		if overhead += a.size(); a.first() == a {
			listeners++
		}
		if a.state == nil || a.state.Owner.values == 0 {
			continue
		}
		if a.state.Owner != s {
			s = a.state.Owner
			to = account(Holder{Site: &s.Listener.Site})
		}
		overhead += s.values * value.Size
		s.survey(measurer, to, a.values.Slice(s.values))
	}
	// With shared globals, the record can have more than this monitor knows of.
	monitor := in.Monitor.Code.Type
	account(Holder{Global: AllGlobals}).Add(monitor.Name, value.FieldOffset(len(monitor.Fields)), 0)
	for i, f := range slices.Backward(monitor.Fields) {
		if value.ClassOf(f.Type) >= value.Ref {
			measurer.Add(account(Holder{Global: i}), f.Type, *in.globals.Field(i))
		}
	}
	return listeners, overhead
}

func (a *attempt) size() int {
	n := int(reflect.TypeFor[attempt]().Size())
	if x := a.extra; x != nil {
		n += int(reflect.TypeFor[extra]().Size()) +
			len(x.entries)*int(reflect.TypeFor[outlier[entry]]().Size()) + len(x.timers)*int(reflect.TypeFor[outlier[alarm]]().Size())
	}
	return n
}

// survey adds the values of one attempt: captured locals, saved operands and the events of a partial match.
func (s *statement) survey(measurer *value.Measurer, to value.Account, values []value.Value) {
	l := s.Listener
	for i, v := range values {
		t := types.Any // an event has the same layout inside one
		if operand := i - l.Captures; operand < 0 {
			t = l.Body.Inputs[1+i]
		} else if s.savesOperands && operand < len(l.Operands) {
			t = l.Operands[operand]
		}
		measurer.Add(to, t, v)
	}
}
