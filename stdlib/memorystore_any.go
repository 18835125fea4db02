package stdlib

import (
	"errors"
	"fmt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/stdlib/memstore"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// addReflectiveRowMethods adds the MemoryStore methods that work on an any. A value that is not primitive is
// kept as its text, in a string field.
func addReflectiveRowMethods(p *plugin.Plugin) {
	onRow := onChunk[*memstore.Row]
	p.Raw("fieldTypes", "action<any> returns sequence<string>", func(_ plugin.Call, args []value.Value) (value.Value, error) {
		var names []string
		err := eachEntry(args[0], func(_ string, t *types.Type, _ *value.Value) error {
			names = append(names, storedType(t).Name)
			return nil
		})
		return value.SequenceOfStrings(names), err
	}, plugin.Pure)
	p.Raw("parse", "action<string,string> returns any", func(call plugin.Call, args []value.Value) (value.Value, error) {
		t, err := types.ParseName(args[0].Str(), call.World().LookupType)
		if err != nil {
			return value.Value{}, err
		}
		v, err := parseAs(call, t, args[1].Str())
		if err != nil {
			return value.Value{}, err
		}
		return value.Wrap(t, v), nil
	}, plugin.Pure)
	p.Raw("getAny", "action<chunk,string> returns any", onRow(func(_ plugin.Call, r *memstore.Row, args []value.Value) (value.Value, error) {
		return fieldAsAny(r, args[0].Str())
	}), plugin.Repeatable)
	p.Raw("setAny", "action<chunk,string,any>", onRow(func(_ plugin.Call, r *memstore.Row, args []value.Value) (value.Value, error) {
		held := args[1].HeldType()
		if held == nil {
			return value.Value{}, errors.New("a row cannot hold an empty any")
		}
		return value.Value{}, storeField(r, args[0].Str(), held, args[1].Unwrap(held))
	}), plugin.Repeatable)
	p.Raw("getAll", "action<chunk,any>", onRow(func(call plugin.Call, r *memstore.Row, args []value.Value) (value.Value, error) {
		return value.Value{}, eachEntry(args[0], func(name string, t *types.Type, place *value.Value) error {
			v, err := r.Get(name, storedType(t))
			if err == nil && !t.IsPrimitive() {
				v, err = parseAs(call, t, v.Str())
			}
			if err == nil {
				*place = v
			}
			return err
		})
	}), plugin.Repeatable)
	p.Raw("setAll", "action<chunk,any>", onRow(func(_ plugin.Call, r *memstore.Row, args []value.Value) (value.Value, error) {
		return value.Value{}, eachEntry(args[0], func(name string, t *types.Type, place *value.Value) error {
			return storeField(r, name, t, *place)
		})
	}), plugin.Repeatable)
}

func parseAs(call plugin.Call, t *types.Type, text string) (value.Value, error) {
	if !t.Parseable() {
		return value.Value{}, fmt.Errorf("%s cannot be parsed from text", t)
	}
	parser := value.Parser{Lookup: call.World().LookupType, Now: call.World().Now()}
	return parser.Parse(t, text)
}

func storedType(t *types.Type) *types.Type {
	if t.IsPrimitive() {
		return t
	}
	return types.String
}

func storeField(r *memstore.Row, name string, t *types.Type, v value.Value) error {
	if !t.IsPrimitive() {
		v = value.String(value.ToString(t, v))
	}
	return r.Set(name, storedType(t), v)
}

func fieldAsAny(r *memstore.Row, name string) (value.Value, error) {
	i, t, err := r.Table.Field(name)
	if err != nil {
		return value.Value{}, err
	}
	return value.Wrap(t, r.At(i)), nil
}

// eachEntry visits the fields of an event, or the entries of a dictionary with string keys. An entry that is an
// any counts as what it holds.
func eachEntry(holder value.Value, visit func(name string, t *types.Type, place *value.Value) error) error {
	t := holder.HeldType()
	switch {
	case t == nil:
		return errors.New("expected an event or a dictionary with string keys, found an empty any")
	case t.Kind == types.KindEvent:
		record := holder.Unwrap(t).Record()
		for i, field := range t.Fields {
			if err := visit(field.Name, field.Type, record.Field(i)); err != nil {
				return err
			}
		}
		return nil
	case t.Kind != types.KindDictionary || t.Key != types.String:
		return fmt.Errorf("expected an event or a dictionary with string keys, found %s", t)
	}
	dictionary := holder.Unwrap(t).Dictionary()
	for _, name := range dictionary.Keys().Strings() {
		place := dictionary.FindString(name)
		held, v := t.Elem, *place
		if t.Elem == types.Any && !v.Empty() {
			held = v.HeldType()
			v = v.Unwrap(held)
		}
		if err := visit(name, held, &v); err != nil {
			return err
		}
		if held != t.Elem {
			v = value.Wrap(held, v)
		}
		*place = v
	}
	return nil
}
