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
func (c *Context) bind(params []value.Value, a *attempt, matches []pattern.Match, event *value.Record) {
	s := a.state.Owner
	captures := s.Listener.Captures
	values := a.values.Slice(s.values)
	for i := range params {
		if i < captures {
			params[i] = values[i]
		} else {
			params[i] = value.Value{}
		}
	}
	for _, m := range matches {
		l, matched := &s.leaves[m.Node], event
		if l.Target.Kind != bytecode.ToParameter {
			if m.New && event != nil {
				c.coassign(a, &l.Target, event)
			}
			continue
		}
		if !m.New || event == nil {
			matched = values[l.kept].Record()
		}
		if l.Target.Borrow {
			params[l.Target.Index] = matched.Value()
		} else {
			params[l.Target.Index] = copyOf(matched)
		}
	}
	for i := captures; i < len(params); i++ {
		if params[i].Record() == nil { // declared by a template that has not matched
			params[i] = value.Default(s.Listener.Body.Inputs[1+i], c.now)
		}
	}
}

// coassign writes an event to a global or to a field of self.
func (c *Context) coassign(a *attempt, to *bytecode.Target, event *value.Record) {
	holder := a.owner.globals
	if to.Kind == bytecode.ToField {
		holder = a.values.Slice(a.state.Owner.values)[to.Self].Record()
	}
	*holder.Field(to.Index) = copyOf(event)
}
