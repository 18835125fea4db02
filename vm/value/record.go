package value

import (
	"math"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Record is the head of an event, a location, an exception or a monitor's globals. Its fields follow it
// in the same allocation, one Value each, so a Record is only ever used through a pointer from NewRecord.
type Record struct {
	typ   *types.Type
	stamp uint64 // the time as float bits; the sign bit marks an event from outside
}

const externalBit = 1 << 63

// FieldOffset returns where field i lies in a record, in bytes.
func FieldOffset(i int) int { return (i + 1) * int(unsafe.Sizeof(Value{})) }

// NewRecord makes a record whose fields are all zero. That is not a valid value for a field that is a
// sequence, dictionary or record: the caller sets those, or uses Default.
func NewRecord(t *types.Type) *Record {
	r := (*Record)(unsafe.Pointer(allocate(len(t.Fields) + 1)))
	r.typ = t
	return r
}

// Type returns the record's type.
func (r *Record) Type() *types.Type { return r.typ }

// Value returns the record as a Value.
func (r *Record) Value() Value { return Value{P: unsafe.Pointer(r)} }

// Record reads a record.
func (v Value) Record() *Record { return (*Record)(v.P) }

// Field returns field i, which must exist.
func (r *Record) Field(i int) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(r), FieldOffset(i))) }

// Fields returns the fields, in place.
func (r *Record) Fields() []Value {
	return unsafe.Slice((*Value)(unsafe.Pointer(r)), len(r.typ.Fields)+1)[1:]
}

// Time returns when the event was made or arrived.
func (r *Record) Time() float64 { return math.Float64frombits(r.stamp &^ externalBit) }

// External reports whether the event came from outside the correlator.
func (r *Record) External() bool { return r.stamp&externalBit != 0 }

// Stamp sets the event's time, which is never negative, and its origin.
func (r *Record) Stamp(time float64, external bool) {
	r.stamp = math.Float64bits(time)
	if external {
		r.stamp |= externalBit
	}
}

// CopyFrom overwrites r with a shallow copy of a record of the same type.
func (r *Record) CopyFrom(from *Record) {
	r.stamp = from.stamp
	to := r.Fields()
	for i := range to {
		to[i] = *from.Field(i)
	}
}

// ShallowCopy returns a new record that shares r's field values. For a flat type that is a deep copy.
func (r *Record) ShallowCopy() *Record {
	c := NewRecord(r.typ)
	c.CopyFrom(r)
	return c
}
