package value

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// An any and an optional share one layout, in which only the rarer types allocate:
//
//	holds                           P                        N
//	nothing                         nil                      0
//	boolean, integer, float,        the type's place in      the bits
//	decimal                         scalarTags
//	string                          the bytes                stringTag | length
//	record, sequence, dictionary    the object               0
//	anything else                   a box                    boxTag
//
// Objects and boxes start with their type.
const (
	stringTag = 1 << 63
	boxTag    = 1
)

var scalarTags = [...]*types.Type{types.Boolean, types.Integer, types.Float, types.Decimal}

type box struct {
	typ  *types.Type
	held Value
}

// Wrap puts v, of type t, into an any or an optional<t>. An any is returned as it is.
func Wrap(t *types.Type, v Value) Value {
	switch {
	case t.Kind <= types.KindDecimal:
		return Value{P: unsafe.Pointer(&scalarTags[t.Kind]), N: v.N}
	case t.Kind >= types.KindSequence:
		return Value{P: v.P}
	case t.Kind == types.KindString:
		return Value{P: v.P, N: v.N | stringTag}
	case t.Kind == types.KindAny:
		return v
	}
	return Value{P: unsafe.Pointer(&box{t, v}), N: boxTag}
}

// Empty reports whether an any or optional holds nothing.
func (v Value) Empty() bool { return v.P == nil && v.N == 0 }

// HeldType returns the type in an any or optional, or nil when it is empty.
func (v Value) HeldType() *types.Type {
	if uintptr(v.P)-uintptr(unsafe.Pointer(&scalarTags)) >= unsafe.Sizeof(scalarTags) {
		if v.N&stringTag != 0 {
			return types.String
		}
		if v.P == nil {
			return nil
		}
	}
	return *(**types.Type)(v.P)
}

// Unwrap returns the value in an any or optional, whose HeldType is t.
func (v Value) Unwrap(t *types.Type) Value {
	switch {
	case t.Kind <= types.KindDecimal:
		return Value{N: v.N}
	case t.Kind >= types.KindSequence:
		return v
	case t.Kind == types.KindString:
		return Value{P: v.P, N: v.N &^ stringTag}
	}
	return (*box)(v.P).held
}
