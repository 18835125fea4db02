package contexts

import (
	"github.com/weir-epl/weir/contexts/pattern"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

func copyOf(event *value.Record) value.Value { return value.Clone(event.Type(), event.Value()) }

// bind fills in the parameters of a listener's body or late operand: the captured locals, overlaid with the
// matches. event is the one in hand, or nil if the attempt already keeps every match. An event has the same
// layout inside an any, so the variable's type does not matter.
func (c *Context) bind(params []value.Value, a *attempt, b *pattern.Binding, event *value.Record) {
	s := a.state.Owner
	for i := range s.Listener.Captures {
		params[i] = *a.values.At(i)
	}
	for i := range b.Matches {
		if m := &b.Matches[i]; m.New && m.Borrow && event != nil {
			params[m.Index] = event.Value()
		} else {
			c.bindOther(params, a, m, event)
		}
	}
	for _, i := range b.Unbound {
		params[i] = value.Default(s.Listener.Body.Inputs[1+i], c.now)
	}
}

func (c *Context) bindOther(params []value.Value, a *attempt, m *pattern.Match, event *value.Record) {
	inHand := m.New && event != nil
	if m.Kind != bytecode.ToParameter {
		if inHand {
			c.coassign(a, &m.Target, event)
		}
		return
	}
	if !inHand {
		event = a.values.At(a.state.Owner.leaves[m.Node].kept).Record()
	}
	if m.Borrow {
		params[m.Index] = event.Value()
	} else {
		params[m.Index] = copyOf(event)
	}
}

// coassign writes an event to a global or to a field of self.
func (c *Context) coassign(a *attempt, to *bytecode.Target, event *value.Record) {
	holder := a.owner.globals
	if to.Kind == bytecode.ToField {
		holder = a.values.At(to.Self).Record()
	}
	*holder.Field(to.Index) = copyOf(event)
}
