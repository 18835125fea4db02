package plugin

import (
	"errors"
	"reflect"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

// Chunk is implemented by the Go types that EPL holds as a chunk. Clone is called when a program copies one.
type Chunk = value.ChunkData

// Func adds an ordinary Go function as a method. Its parameters and its result are
//
//	bool, int64, float64, string, decimal.Decimal    the primitive types
//	[]T, map[K]T                                     a sequence or dictionary, which is copied
//	*value.Context                                   a context
//	a type that implements Chunk                     a chunk
//
// It can take a *Call first, and can return an error last. An error or a panic is thrown as a PluginException,
// but a *value.Fault is thrown as it is.
func (p *Plugin) Func(name string, fn any, options ...Option) *Plugin {
	f := typedFunc{fn: reflect.ValueOf(fn)}
	if f.fn.Kind() != reflect.Func || f.fn.Type().IsVariadic() {
		p.refuse(name, "expected a function with a fixed number of parameters, found %T", fn)
	}
	converterFor := func(t reflect.Type) *converter {
		c := newConverter(p.name, t, 0)
		if c == nil {
			p.refuse(name, "EPL has no type for %s", t)
		}
		return c
	}
	t := f.fn.Type()
	var params []*types.Type
	for i := range t.NumIn() {
		if i == 0 && t.In(i) == reflect.TypeFor[*Call]() {
			f.takesCall = true
			continue
		}
		c := converterFor(t.In(i))
		f.params, params = append(f.params, c), append(params, c.epl)
	}
	var result *types.Type
	for i := range t.NumOut() {
		switch {
		case i == t.NumOut()-1 && t.Out(i) == reflect.TypeFor[error]():
			f.canFail = true
		case i == 0:
			f.result = converterFor(t.Out(i))
			result = f.result.epl
		default:
			p.refuse(name, "a method returns at most one value and an error")
		}
	}
	return p.add(method{name, types.ActionOf(params, result), f.run, options})
}

type typedFunc struct {
	fn                 reflect.Value
	takesCall, canFail bool
	params             []*converter
	result             *converter
}

func (f typedFunc) run(call Call, args []value.Value) (value.Value, error) {
	in := make([]reflect.Value, 0, len(f.params)+1)
	if f.takesCall {
		in = append(in, reflect.ValueOf(&call))
	}
	for i, param := range f.params {
		arg, err := param.toGo(args[i])
		if err != nil {
			return value.Value{}, err
		}
		in = append(in, arg)
	}
	out := f.fn.Call(in)
	if f.canFail && !out[len(out)-1].IsNil() {
		return value.Value{}, out[len(out)-1].Interface().(error)
	}
	if f.result == nil {
		return value.Value{}, nil
	}
	return f.result.toEPL(out[0])
}

// converter carries the values of one Go type to EPL and back.
type converter struct {
	epl   *types.Type
	toGo  func(value.Value) (reflect.Value, error)
	toEPL func(reflect.Value) (value.Value, error)
}

// newConverter returns nil if EPL has no such type. owner is the plug-in's name.
func newConverter(owner string, t reflect.Type, depth int) *converter {
	switch t {
	case reflect.TypeFor[bool]():
		return direct(types.Boolean, value.Value.Bool, value.Bool)
	case reflect.TypeFor[int64]():
		return direct(types.Integer, value.Value.Int, value.Int)
	case reflect.TypeFor[float64]():
		return direct(types.Float, value.Value.Float, value.Float)
	case reflect.TypeFor[decimal.Decimal]():
		return direct(types.Decimal, value.Value.Decimal, value.Decimal)
	case reflect.TypeFor[string]():
		return direct(types.String, value.Value.Str, value.String)
	case reflect.TypeFor[*value.Context]():
		return direct(types.Context, value.Value.Context, (*value.Context).Value)
	}
	switch {
	case depth == types.MaxNesting: // the type contains itself
	case t.Implements(reflect.TypeFor[Chunk]()):
		return chunkConverter(owner, t)
	case t.Kind() == reflect.Slice:
		if elem := newConverter(owner, t.Elem(), depth+1); elem != nil {
			return sliceConverter(t, elem)
		}
	case t.Kind() == reflect.Map:
		key, elem := newConverter(owner, t.Key(), depth+1), newConverter(owner, t.Elem(), depth+1)
		if key != nil && elem != nil && key.epl.Comparable() {
			return mapConverter(t, key, elem)
		}
	}
	return nil
}

func direct[T any](epl *types.Type, read func(value.Value) T, write func(T) value.Value) *converter {
	return &converter{
		epl:  epl,
		toGo: func(v value.Value) (reflect.Value, error) { return reflect.ValueOf(read(v)), nil },
		toEPL: func(v reflect.Value) (value.Value, error) {
			x, _ := reflect.TypeAssert[T](v)
			return write(x), nil
		},
	}
}

var (
	errEmptyChunk   = errors.New("the chunk is empty: it must come from this plug-in")
	errForeignChunk = errors.New("the chunk is not of the kind that this method takes")
)

// ChunkOf returns what a chunk holds, for a raw method.
func ChunkOf[T Chunk](v value.Value) (data T, err error) {
	chunk := v.Chunk()
	if chunk == nil {
		return data, errEmptyChunk
	}
	data, ok := chunk.Data.(T)
	if !ok {
		return data, errForeignChunk
	}
	return data, nil
}

// NewChunk wraps data as the result of a raw method.
func (c Call) NewChunk(data Chunk) value.Value {
	return (&value.Chunk{Owner: c.instance.methods.Name, Data: data}).Value()
}

func chunkConverter(owner string, t reflect.Type) *converter {
	return &converter{
		epl: types.Chunk,
		toGo: func(v value.Value) (reflect.Value, error) {
			data, err := ChunkOf[Chunk](v)
			if err == nil && !reflect.TypeOf(data).AssignableTo(t) {
				err = errForeignChunk
			}
			return reflect.ValueOf(data), err
		},
		toEPL: func(v reflect.Value) (value.Value, error) {
			if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
				return value.Value{}, nil
			}
			return (&value.Chunk{Owner: owner, Data: v.Interface().(Chunk)}).Value(), nil
		},
	}
}

func sliceConverter(t reflect.Type, elem *converter) *converter {
	epl := types.SequenceOf(elem.epl)
	return &converter{
		epl: epl,
		toGo: func(v value.Value) (reflect.Value, error) {
			from := v.Sequence()
			to := reflect.MakeSlice(t, from.Len, from.Len)
			for i := range from.Len {
				item, err := elem.toGo(from.Get(i))
				if err != nil {
					return to, err
				}
				to.Index(i).Set(item)
			}
			return to, nil
		},
		toEPL: func(from reflect.Value) (value.Value, error) {
			to := value.NewSequence(epl)
			for i := range from.Len() {
				item, err := elem.toEPL(from.Index(i))
				if err == nil {
					err = to.Append(item)
				}
				if err != nil {
					return value.Value{}, err
				}
			}
			return to.Value(), nil
		},
	}
}

func mapConverter(t reflect.Type, key, elem *converter) *converter {
	epl := types.DictionaryOf(key.epl, elem.epl)
	return &converter{
		epl: epl,
		toGo: func(v value.Value) (reflect.Value, error) {
			to := reflect.MakeMap(t)
			for k, e := range v.Dictionary().All() {
				goKey, keyErr := key.toGo(k)
				goElem, elemErr := elem.toGo(e)
				if err := errors.Join(keyErr, elemErr); err != nil {
					return to, err
				}
				to.SetMapIndex(goKey, goElem)
			}
			return to, nil
		},
		toEPL: func(from reflect.Value) (value.Value, error) {
			to := value.NewDictionary(epl)
			for goKey, goElem := range from.Seq2() {
				k, keyErr := key.toEPL(goKey)
				e, elemErr := elem.toEPL(goElem)
				err := errors.Join(keyErr, elemErr)
				if err == nil {
					err = to.Put(k, e)
				}
				if err != nil {
					return value.Value{}, err
				}
			}
			return to.Value(), nil
		},
	}
}
