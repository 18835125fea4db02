package ast

import "github.com/weir-epl/weir/lang/diag"

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Op is an operator, spelt as in source.
type Op string

// The operators of expressions. Add and Sub are also the signs.
const (
	Or  Op = "or"
	Xor Op = "xor"
	And Op = "and"
	Not Op = "not"
	Eq  Op = "="
	Ne  Op = "!="
	Lt  Op = "<"
	Le  Op = "<="
	Gt  Op = ">"
	Ge  Op = ">="
	Shl Op = "<<"
	Shr Op = ">>"
	Add Op = "+"
	Sub Op = "-"
	Mul Op = "*"
	Div Op = "/"
	Rem Op = "%"
)

type (
	// BoolLit is true or false.
	BoolLit struct {
		diag.Span
		Value bool
	}

	// IntLit is an integer. It is negative only for -9223372036854775808, whose digits alone are out of range.
	IntLit struct {
		diag.Span
		Value int64
	}

	// FloatLit is a finite float.
	FloatLit struct {
		diag.Span
		Value float64
	}

	// DecimalLit is a decimal within range, as written but without its 'd'.
	DecimalLit struct {
		diag.Span
		Text string
	}

	// StringLit is a string with its escapes resolved.
	StringLit struct {
		diag.Span
		Value string
	}

	// SeqLit is [a, b].
	SeqLit struct {
		diag.Span
		Elems []Expr
	}

	// DictLit is {k: v}.
	DictLit struct {
		diag.Span
		Keys, Values []Expr
	}

	// Select is X.Name. X is nil for a name with a leading dot. In monitor.subscribe, X is the Ident "monitor".
	// Like "monitor", currentTime and self are Idents.
	Select struct {
		diag.Span
		X    Expr
		Name *Ident
	}

	// Index is X[Index].
	Index struct {
		diag.Span
		X, Index Expr
	}

	// Call is a call or a constructor.
	Call struct {
		diag.Span
		Fn   Expr
		Args []Expr
	}

	// New is "new T".
	New struct {
		diag.Span
		Type *Type
	}

	// Cast is "<T> X".
	Cast struct {
		diag.Span
		Type *Type
		X    Expr
	}

	// Unary is a sign or "not".
	Unary struct {
		diag.Span
		Op Op
		X  Expr
	}

	// Binary is "X op Y".
	Binary struct {
		diag.Span
		Op     Op
		OpSpan diag.Span
		X, Y   Expr
	}

	// Bad stands for text that did not parse and has been reported.
	Bad struct{ diag.Span }
)

func (*Ident) expr()      {}
func (*Type) expr()       {}
func (*BoolLit) expr()    {}
func (*IntLit) expr()     {}
func (*FloatLit) expr()   {}
func (*DecimalLit) expr() {}
func (*StringLit) expr()  {}
func (*SeqLit) expr()     {}
func (*DictLit) expr()    {}
func (*Select) expr()     {}
func (*Index) expr()      {}
func (*Call) expr()       {}
func (*New) expr()        {}
func (*Cast) expr()       {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Bad) expr()        {}
func (*On) expr()         {}
func (*From) expr()       {}
func (*Source) expr()     {}
func (*Query) expr()      {}

// IsListener reports whether x is an on or a from that starts a listener.
func IsListener(x Expr) bool {
	switch x.(type) {
	case *On, *From:
		return true
	}
	return false
}
