// Package value is how EPL's values lie in memory, and what can be done to one of any type: copy it,
// compare it, hash it, print it and parse it.
//
// A Value is two words and does not know its own type; whoever holds it does.
//
//	type                                    class  P                  N
//	boolean                                 Byte   unused             0 or 1
//	integer, float, decimal                 Word   unused             the bits
//	event and other records                 Ref    *Record            unused
//	sequence, dictionary                    Ref    *Sequence, *Dictionary
//	action, context, chunk                  Ref    the object, or nil when empty
//	string                                  Pair   the bytes          the length
//	any, optional                           Pair   see any.go; all zero when empty
//	listener, stream                        Pair   the context's object, or nil; a number that validates it
//
// An unused word may hold anything: registers are not cleaned. Use Clean before storing a Value for long.
package value

import (
	"math"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Value is one value of a type that the holder knows. Only packages under vm touch its words.
type Value struct {
	P unsafe.Pointer
	N uint64
}

// MaxBytes is the size limit of one string, sequence or dictionary.
const MaxBytes = 1 << 30

// Class says which words of a Value a type uses, and so how a sequence stores it.
type Class uint8

// The classes; see the package comment.
const (
	Byte Class = iota
	Word
	Ref
	Pair
)

// ClassOf returns the class of a type.
func ClassOf(t *types.Type) Class {
	switch {
	case t.Kind == types.KindBoolean:
		return Byte
	case t.Kind <= types.KindDecimal:
		return Word
	case t.Kind <= types.KindStream:
		return Pair
	}
	return Ref
}

// Clean zeroes the word that the class does not use, so that it keeps no garbage alive.
func (v Value) Clean(c Class) Value {
	switch c {
	case Byte, Word:
		return Value{N: v.N}
	case Ref:
		return Value{P: v.P}
	}
	return v
}

// Bool makes a boolean.
func Bool(b bool) Value {
	if b {
		return Value{N: 1}
	}
	return Value{}
}

// Int makes an integer.
func Int(i int64) Value { return Value{N: uint64(i)} }

// Float makes a float.
func Float(f float64) Value { return Value{N: math.Float64bits(f)} }

// String makes a string. It shares s's bytes.
func String(s string) Value { return Value{P: unsafe.Pointer(unsafe.StringData(s)), N: uint64(len(s))} }

// Bool reads a boolean.
func (v Value) Bool() bool { return v.N != 0 }

// Int reads an integer.
func (v Value) Int() int64 { return int64(v.N) }

// Float reads a float.
func (v Value) Float() float64 { return math.Float64frombits(v.N) }

// Str reads a string.
func (v Value) Str() string { return *(*string)(unsafe.Pointer(&v)) }

// Handle makes a listener or stream value from a context's object and a number that validates it.
func Handle[T any](object *T, n uint64) Value { return Value{P: unsafe.Pointer(object), N: n} }

// HandleParts takes apart what Handle made. The object is nil for an empty value.
func HandleParts[T any](v Value) (object *T, n uint64) { return (*T)(v.P), v.N }

// Slots is an array of Values in one word, for holders that know its length and count their bytes.
type Slots struct{ first *Value }

// NewSlots makes n zero Values.
func NewSlots(n int) Slots {
	if n == 0 {
		return Slots{}
	}
	return Slots{allocate(n)}
}

// At returns Value i, which must exist.
func (s Slots) At(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(s.first), i*int(unsafe.Sizeof(Value{}))))
}

// Slice returns the first n Values, where n is at most the number made.
func (s Slots) Slice(n int) []Value { return unsafe.Slice(s.first, n) }

// allocate makes n zero Values. A fixed array type allocates faster than make.
func allocate(n int) *Value {
	switch n {
	case 1:
		return new(Value)
	case 2:
		return &new([2]Value)[0]
	case 3:
		return &new([3]Value)[0]
	case 4:
		return &new([4]Value)[0]
	case 5:
		return &new([5]Value)[0]
	case 6:
		return &new([6]Value)[0]
	case 7:
		return &new([7]Value)[0]
	case 8:
		return &new([8]Value)[0]
	}
	return &make([]Value, n)[0]
}
