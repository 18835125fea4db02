package ir

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

// Expr is an expression.
type Expr interface {
	Node
	// ResultType is nil for a call that returns nothing.
	ResultType() *types.Type
}

// Typed is the part that all expressions share.
type Typed struct {
	At
	Type *types.Type
}

// ResultType returns the expression's type.
func (t Typed) ResultType() *types.Type { return t.Type }

type (
	// Const is a literal or a named constant. Value is as in types.Constant. A sign before a number is folded in.
	Const struct {
		Typed
		Value any
	}

	// LocalRef is a local, a parameter or self.
	LocalRef struct {
		Typed
		Local *Local
	}

	// GlobalRef is a global of the running monitor instance, by its position among the monitor's Fields.
	GlobalRef struct {
		Typed
		Index int
	}

	// Field is a field of an event or location. A bare field name in an event's action is a Field of self.
	Field struct {
		Typed
		X     Expr
		Index int
	}

	// Index is an element of a sequence or dictionary. Key has the dictionary's key type, or is an integer.
	Index struct {
		Typed
		X, Key Expr
	}

	// Call calls a known action: written, built-in (the constructors of location, context, Channel and Exception
	// too) or a plug-in's. Receiver is set if Action.HasReceiver. It may be set on a static action that was called
	// through a value, and is then evaluated and dropped. Args have exactly the parameters' types.
	Call struct {
		Typed
		Action   *types.Action
		Receiver Expr
		Args     []Expr
	}

	// CallValue calls an action value.
	CallValue struct {
		Typed
		Fn   Expr
		Args []Expr
	}

	// Bind names an action without calling it. Receiver is as in Call.
	Bind struct {
		Typed
		Action   *types.Action
		Receiver Expr
	}

	// Construct makes an event from a value for each field.
	Construct struct {
		Typed
		Fields []Expr
	}

	// New is the default value of its type.
	New struct{ Typed }

	// SeqLit makes a sequence.
	SeqLit struct {
		Typed
		Elems []Expr
	}

	// DictLit makes a dictionary.
	DictLit struct {
		Typed
		Keys, Values []Expr
	}

	// Unary is ast.Sub on a number, or ast.Not on a boolean or integer.
	Unary struct {
		Typed
		Op ast.Op
		X  Expr
	}

	// Binary applies an operator to two values of one type. In "n=" + 3, the 3 has become a Call of toString.
	Binary struct {
		Typed
		Op   ast.Op
		X, Y Expr
	}

	// Wrap puts X, which is not an any, into an any; or a T into an optional<T>.
	Wrap struct {
		Typed
		X Expr
	}

	// Cast takes a value out of the any X. It throws on another type, unless Type is an optional.
	Cast struct {
		Typed
		X Expr
	}

	// CurrentTime is the context's clock.
	CurrentTime struct{ Typed }
)
