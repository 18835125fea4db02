package value

import (
	"fmt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
)

// Decimal makes a decimal.
func Decimal(d decimal.Decimal) Value { return Value{N: uint64(d)} }

// Decimal reads a decimal.
func (v Value) Decimal() decimal.Decimal { return decimal.Decimal(v.N) }

// FromConstant converts the Value of a types.Constant of type t, which the checker has validated.
func FromConstant(t *types.Type, c any) Value {
	switch c := c.(type) {
	case bool:
		return Bool(c)
	case int64:
		return Int(c)
	case float64:
		return Float(c)
	case string:
		if t.Kind == types.KindString {
			return String(c)
		}
		if d, ok := decimal.Parse(c); ok {
			return Decimal(d)
		}
	}
	panic(fmt.Sprintf("%#v is not a constant of type %s", c, t))
}

// Default returns what "new T" gives. Events in it are stamped with now.
func Default(t *types.Type, now float64) Value {
	switch {
	case t.Kind < types.KindSequence:
		return Value{}
	case t.Kind == types.KindSequence:
		return NewSequence(t).Value()
	case t.Kind == types.KindDictionary:
		return NewDictionary(t).Value()
	}
	r := NewRecord(t)
	r.Stamp(now, false)
	for i := range t.Fields {
		if field := t.Fields[i].Type; field.Kind >= types.KindSequence {
			*r.Field(i) = Default(field, now)
		}
	}
	return r.Value()
}

// Concat joins two strings, within MaxBytes.
func Concat(a, b string) (string, error) {
	if len(a)+len(b) > MaxBytes {
		return "", TooLarge("string")
	}
	return a + b, nil
}

// TooLarge returns the Fault for a string, sequence or dictionary that would pass MaxBytes.
func TooLarge(what string) error {
	return Throw(MemoryAllocationException, "a %s is limited to 1 GiB", what)
}
