package builtin

import (
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Reflection sees a sequence's elements, a dictionary's values and a record's fields alike, as entries under keys.

const hasEntries = "an event, a sequence or a dictionary"

// fields returns the fields that programs can see, with their values in place. A primitive is its own only field.
func (r *reflected) fields(needed string) ([]types.Field, []value.Value, error) {
	switch {
	case r.typ.Kind == types.KindEvent || r.typ.Kind == types.KindLocation:
		return r.typ.Fields, r.held.Record().Fields(), nil
	case r.typ.IsPrimitive():
		return []types.Field{{Name: "value", Type: r.typ}}, []value.Value{r.held}, nil
	}
	return nil, nil, r.needs(needed)
}

func (r *reflected) keyType() *types.Type {
	switch r.typ.Kind {
	case types.KindSequence:
		return types.Integer
	case types.KindDictionary:
		return r.typ.Key
	}
	return types.String
}

// key returns the method's first argument, which is an any or a field's name, as a key of the held value.
func (r *reflected) key() (value.Value, error) {
	return cast(value.Wrap(r.def.Type.Params[0], r.args[1]), r.keyType())
}

// field returns the type and the place of the named field.
func (r *reflected) field(name string) (*types.Type, *value.Value, error) {
	fields, values, err := r.fields(hasEntries)
	if err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name })
	if i < 0 {
		return nil, nil, value.Throw(value.IndexOutOfBoundsException, "%s has no field %q", r.typ, excerpt(name))
	}
	return fields[i].Type, &values[i], nil
}

func getEntry(r reflected) (value.Value, error) {
	key, err := r.key()
	if err != nil {
		return value.Value{}, err
	}
	t := r.typ.Elem
	var found *value.Value
	switch r.typ.Kind {
	case types.KindSequence:
		s := r.held.Sequence()
		if !hasIndex(s, key.Int()) {
			return value.Value{}, BadIndex(key.Int(), s.Len)
		}
		return value.Wrap(t, s.Get(int(key.Int()))), nil
	case types.KindDictionary:
		if found, err = r.held.Dictionary().Find(key); found == nil && err == nil {
			err = MissingKey(r.held.Dictionary(), key)
		}
	default:
		t, found, err = r.field(key.Str())
	}
	if err != nil {
		return value.Value{}, err
	}
	return value.Wrap(t, *found), nil
}

func hasEntry(r reflected) bool {
	key, err := r.key()
	switch {
	case err != nil:
		return false
	case r.typ.Kind == types.KindSequence:
		return hasIndex(r.held.Sequence(), key.Int())
	case r.typ.Kind == types.KindDictionary:
		found, _ := r.held.Dictionary().Find(key) // an invalid key is in no dictionary
		return found != nil
	}
	_, _, err = r.field(key.Str())
	return err == nil
}

func setEntry(r reflected) (value.Value, error) {
	key, err := r.key()
	switch {
	case r.typ.IsPrimitive():
		err = r.needs(hasEntries)
	case err != nil:
	case r.typ.Kind == types.KindSequence || r.typ.Kind == types.KindDictionary:
		err = r.setElement(key, r.args[2])
	default:
		err = r.setField(key.Str(), r.args[2])
	}
	return value.Value{}, err
}

func (r *reflected) setElement(key, element value.Value) error {
	v, err := cast(element, r.typ.Elem)
	if err != nil {
		return err
	}
	if r.typ.Kind == types.KindDictionary {
		return r.held.Dictionary().Put(key, v)
	}
	s := r.held.Sequence()
	if !hasIndex(s, key.Int()) {
		return BadIndex(key.Int(), s.Len)
	}
	s.Set(int(key.Int()), v)
	return nil
}

func (r *reflected) setField(name string, content value.Value) error {
	t, place, err := r.field(name)
	if err != nil {
		return err
	}
	v, err := cast(content, t)
	if err == nil {
		*place = v.Clean(value.ClassOf(t))
	}
	return err
}

// anys makes the method's result, a sequence<any> of n elements.
func (r *reflected) anys(n int, element func(i int) value.Value) (value.Value, error) {
	s := value.NewSequence(r.def.Type.Result)
	if err := s.SetSize(n, 0); err != nil {
		return value.Value{}, err
	}
	for i := range n {
		s.Set(i, element(i))
	}
	return s.Value(), nil
}

func (r *reflected) wrapAll(s *value.Sequence) (value.Value, error) {
	return r.anys(s.Len, func(i int) value.Value { return value.Wrap(s.Type().Elem, s.Get(i)) })
}

func getKeys(r reflected) (value.Value, error) {
	switch r.typ.Kind {
	case types.KindSequence:
		return r.anys(r.held.Sequence().Len, func(i int) value.Value { return value.Wrap(types.Integer, intValue(i)) })
	case types.KindDictionary:
		return r.wrapAll(r.held.Dictionary().Keys())
	}
	fields, _, err := r.fields(hasEntries)
	if err != nil {
		return value.Value{}, err
	}
	return r.wrapAll(fieldNames(fields).Sequence())
}

func getEntries(r reflected) (value.Value, error) {
	switch r.typ.Kind {
	case types.KindSequence:
		return r.wrapAll(r.held.Sequence())
	case types.KindDictionary:
		return r.wrapAll(r.held.Dictionary().Values())
	}
	fields, values, err := r.fields(hasEntries)
	if err != nil {
		return value.Value{}, err
	}
	return r.anys(len(fields), func(i int) value.Value { return value.Wrap(fields[i].Type, values[i]) })
}

func getFieldNames(r reflected) (value.Value, error) {
	fields, _, err := r.fields("an event")
	return fieldNames(fields), err
}

func getFieldTypes(r reflected) (value.Value, error) {
	fields, _, err := r.fields("an event")
	return fieldTypes(fields), err
}

func getFieldValues(r reflected) (value.Value, error) {
	fields, values, err := r.fields("an event")
	if err != nil {
		return value.Value{}, err
	}
	return fieldTexts(r.env, fields, values)
}

func getGenericSequence(r reflected) (value.Value, error) {
	if r.typ.Kind != types.KindSequence {
		return value.Value{}, r.needs("a sequence")
	}
	return r.wrapAll(r.held.Sequence())
}

func getGenericDictionary(r reflected) (value.Value, error) {
	if r.typ.Kind != types.KindDictionary {
		return value.Value{}, r.needs("a dictionary")
	}
	generic := value.NewDictionary(r.def.Type.Result)
	for key, v := range r.held.Dictionary().All() {
		if err := generic.Put(value.Wrap(r.typ.Key, key), value.Wrap(r.typ.Elem, v)); err != nil {
			return value.Value{}, err
		}
	}
	return generic.Value(), nil
}

func getDeclaredKeyType(r reflected) (value.Value, error) {
	if r.typ.Kind != types.KindSequence && r.typ.Kind != types.KindDictionary {
		return value.Value{}, r.needs("a sequence or a dictionary")
	}
	return typeName(r.keyType()), nil
}

func getDeclaredElementType(r reflected) (value.Value, error) {
	if r.typ.Elem == nil {
		return value.Value{}, r.needs("a sequence, a dictionary, an optional or a stream")
	}
	return typeName(r.typ.Elem), nil
}
