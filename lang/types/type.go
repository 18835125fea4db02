// Package types describes EPL's types and the actions and constants that they have.
//
// A type's identity is its descriptor: two types are the same exactly when the pointers are equal.
// Descriptors are immutable once their file has been compiled, and are shared freely between goroutines.
package types

import (
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/lang/diag"
)

// Kind is the family that a type belongs to.
type Kind uint8

// The kinds. From KindEvent on, a value is a record of Fields.
const (
	KindBoolean Kind = iota
	KindInteger
	KindFloat
	KindDecimal
	KindString
	KindAny
	KindOptional
	KindListener
	KindStream
	KindContext
	KindChunk
	KindAction
	KindSequence
	KindDictionary
	KindEvent
	KindLocation
	KindChannel
	KindException
	KindStackTraceElement
	KindMonitor   // its fields are the globals
	KindAggregate // a custom stream aggregate
)

// Type describes one type.
type Type struct {
	Kind Kind
	// Serial is unique in the process and rises with time. It serves as a hash, and must never reach a program.
	Serial uint64
	// Name is the source spelling with full event names, such as "dictionary<string,shop.Sale>".
	Name string

	Key    *Type   // of a dictionary
	Elem   *Type   // of a sequence, optional or stream; the values of a dictionary
	Params []*Type // of an action type
	Result *Type   // of an action type; nil when it returns nothing

	Fields    []Field
	Constants []*Constant
	Actions   []*Action // those written in EPL; see Action for the built-in ones too

	Declaration *Declaration // nil unless a program declared the type

	youngest *Type // the newest declared type that this one is made of, or nil
	derived  sync.Map
	traits   atomic.Uint32
	nested   atomic.Int32         // see NestedFields
	sequence atomic.Pointer[Type] // see InSequence
	methods  sync.Map             // built-in methods by name, made on first use
}

// Declaration says where an event, monitor or aggregate was declared.
type Declaration struct {
	Source      *diag.Source
	Span        diag.Span // the whole declaration
	NameSpan    diag.Span
	FieldSpans  map[string]diag.Span // the names of a monitor's globals
	Persistent  bool
	Annotations []Annotation
	Uses        []*Type // the other declared types that it names; they cannot be deleted before it
	Origin      any     // set once, by whoever loads the file, and opaque here
}

// Annotation is a predefined annotation with its literal arguments.
type Annotation struct {
	Name string // in full
	Args []any
}

// Field is a field of a record.
type Field struct {
	Name     string
	Type     *Type
	Wildcard bool
}

// Constant is a named literal.
type Constant struct {
	Name string
	Type *Type
	// Value is a bool, int64, float64 or string. A decimal is its text, such as "2.5" or "NaN".
	Value any
}

// MaxFields is the most fields that an event can have, and the most globals of a monitor.
const MaxFields = 4000

// MaxNestedFields bounds NestedFields, which can double with each line of source.
const MaxNestedFields = 1_000_000

// NestedFields counts the fields of a default value, with those of the records in it, but stops just past
// MaxNestedFields. The type must not contain itself directly.
func (t *Type) NestedFields() int {
	n := int(t.nested.Load())
	if n == 0 && len(t.Fields) > 0 {
		for _, f := range t.Fields {
			n = min(n+1+f.Type.NestedFields(), MaxNestedFields+1)
		}
		t.nested.Store(int32(n))
	}
	return n
}

var serials atomic.Uint64

func newType(kind Kind, name string, fields ...Field) *Type {
	return &Type{Kind: kind, Name: name, Fields: fields, Serial: serials.Add(1)}
}

// Declare makes an event, monitor or aggregate type. The caller fills in its members, and must have set the
// Fields of every type it reaches before asking for a trait such as Comparable.
func Declare(kind Kind, fullName string, at *Declaration) *Type {
	t := newType(kind, fullName)
	t.Declaration, t.youngest = at, t
	return t
}

func (t *Type) String() string { return t.Name }

// IsRecord reports whether the type's values are records of its Fields.
func (t *Type) IsRecord() bool { return t.Kind >= KindEvent }

// IsPrimitive reports whether the type is boolean, a number or string. Such values are immutable.
func (t *Type) IsPrimitive() bool { return t.Kind <= KindString }

// IsNumber reports whether the type is integer, float or decimal.
func (t *Type) IsNumber() bool { return t.Kind >= KindInteger && t.Kind <= KindDecimal }

// FieldIndex returns the position of the named field, or -1.
func (t *Type) FieldIndex(name string) int {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return i
		}
	}
	return -1
}
