package value

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/lang/types"
)

// Variables codes the locals that a statement captures, by name. One compiler may capture an event, as "order",
// where another captures only the fields that are read, as "order.price". Each restores what the other saved.
type Variables struct {
	saved, wanted []types.Field
	moves         []move
	scratch       []Value
}

// move sets a wanted variable, or a field of it, from a saved variable or a field of that.
type move struct{ to, toField, from, fromField int }

const whole = -1

// Fields codes names and types.
func (c *Codec) Fields(list []types.Field) []types.Field {
	return CodeList(c, list, func(f types.Field) types.Field {
		return types.Field{Name: c.Text(f.Name), Type: c.ValueType(f.Type)}
	})
}

// Variables codes the description of a statement's captured locals, given those that this compiler chose.
func (c *Codec) Variables(wanted []types.Field) *Variables {
	v := &Variables{saved: c.Fields(wanted), wanted: wanted}
	if !c.restoring {
		return v
	}
	v.scratch = make([]Value, len(v.saved))
	for to, want := range wanted {
		before := len(v.moves)
		for from, have := range v.saved {
			if have == want {
				v.moves = append(v.moves, move{to, whole, from, whole})
			} else if i := fieldOf(have, want); i >= 0 {
				v.moves = append(v.moves, move{to, whole, from, i})
			} else if i := fieldOf(want, have); i >= 0 {
				v.moves = append(v.moves, move{to, i, from, whole})
			}
		}
		if len(v.moves) == before {
			c.Check(fmt.Errorf("it lacks the variable %s, which a listener needs", want.Name))
		}
	}
	return v
}

// fieldOf returns which field of an event variable the other variable stands for, or -1.
func fieldOf(event, part types.Field) int {
	if name, ok := strings.CutPrefix(part.Name, event.Name+"."); ok {
		if i := event.Type.FieldIndex(name); i >= 0 && event.Type.Fields[i].Type == part.Type {
			return i
		}
	}
	return -1
}

// Code codes the values of the variables in place. While restoring, they start as zero.
func (v *Variables) Code(c *Codec, values []Value) {
	for i, f := range v.saved {
		if c.restoring {
			v.scratch[i] = c.Value(f.Type, Value{})
		} else {
			c.Value(f.Type, values[i])
		}
	}
	for _, m := range v.moves {
		from, to := v.scratch[m.from], &values[m.to]
		if m.fromField != whole {
			from = *from.Record().Field(m.fromField)
		}
		if m.toField != whole {
			if to.P == nil {
				*to = Default(v.wanted[m.to].Type, 0)
			}
			to = to.Record().Field(m.toField)
		}
		*to = from
	}
}
