package value

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Sequence is a growable array, stored by the class of its elements. The three exported words lie as in
// a Go slice; the interpreter indexes them directly.
type Sequence struct {
	typ      *types.Type
	Data     unsafe.Pointer
	Len, Cap int
}

// NewSequence makes an empty sequence of type t.
func NewSequence(t *types.Type) *Sequence { return &Sequence{typ: t} }

// Type returns the sequence's type.
func (s *Sequence) Type() *types.Type { return s.typ }

// Value returns the sequence as a Value.
func (s *Sequence) Value() Value { return Value{P: unsafe.Pointer(s)} }

// Sequence reads a sequence.
func (v Value) Sequence() *Sequence { return (*Sequence)(v.P) }

// items views the storage as a Go slice. E must be what the class stores: uint8, uint64, unsafe.Pointer or Value.
func items[E any](s *Sequence) *[]E { return (*[]E)(unsafe.Pointer(&s.Data)) }

// Get returns element i, which must exist.
func (s *Sequence) Get(i int) Value {
	switch ClassOf(s.typ.Elem) {
	case Byte:
		return Value{N: uint64((*items[uint8](s))[i])}
	case Word:
		return Value{N: (*items[uint64](s))[i]}
	case Ref:
		return Value{P: (*items[unsafe.Pointer](s))[i]}
	}
	return (*items[Value](s))[i]
}

// Set overwrites element i, which must exist.
func (s *Sequence) Set(i int, v Value) {
	switch ClassOf(s.typ.Elem) {
	case Byte:
		(*items[uint8](s))[i] = uint8(v.N)
	case Word:
		(*items[uint64](s))[i] = v.N
	case Ref:
		(*items[unsafe.Pointer](s))[i] = v.P
	case Pair:
		(*items[Value](s))[i] = v
	}
}
