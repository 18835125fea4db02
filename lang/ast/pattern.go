package ast

import "github.com/weir-epl/weir/lang/diag"

// On is "on pattern body". Its value is the listener.
type On struct {
	diag.Span
	Pattern Pattern
	Body    *Block
}

// Pattern is an event expression.
type Pattern interface {
	Node
	pattern()
}

// The operators that only patterns have. And, Or, Xor and Not serve here too.
const (
	FollowedBy Op = "->"
	All        Op = "all"
)

// Phase says when a template is tried.
type Phase uint8

// The phases, in the order in which an event meets them.
const (
	Normal Phase = iota
	Unmatched
	Completed
)

type (
	// BinaryPattern joins two patterns with FollowedBy, And, Or or Xor.
	BinaryPattern struct {
		diag.Span
		Op   Op
		X, Y Pattern
	}

	// UnaryPattern is All or Not.
	UnaryPattern struct {
		diag.Span
		Op Op
		X  Pattern
	}

	// Within is "X within(seconds)".
	Within struct {
		diag.Span
		X       Pattern
		Seconds Expr
	}

	// Wait is "wait(seconds)".
	Wait struct {
		diag.Span
		Seconds Expr
	}

	// At is a calendar timer. Each argument is a list of items; one written without brackets has one.
	At struct {
		diag.Span
		Args [][]*AtItem
	}

	// Template matches one event. The type name of any(...) is "any", with typeName and values as named qualifiers.
	Template struct {
		diag.Span
		Phase      Phase
		Type       *QName
		Qualifiers []*Qualifier
		Coassign   *Coassign // may be nil
	}
)

// AtItem is "*" (all nil), "*/Step", "From" or "From:To".
type AtItem struct {
	diag.Span
	From, To, Step Expr
}

// Qualifier tests one field: "*" (Value is nil), "Op Value", or a range from Value to High.
type Qualifier struct {
	diag.Span
	Field             *Ident // nil when positional
	Op                Op     // Eq, Lt, Le, Gt or Ge; Eq for a bare value; empty for "*" and ranges
	Value, High       Expr
	LowOpen, HighOpen bool // a round bracket
}

// Coassign is ":name" or, when Declares is set, "as name".
type Coassign struct {
	Name     *Ident
	Declares bool
}

func (*BinaryPattern) pattern() {}
func (*UnaryPattern) pattern()  {}
func (*Within) pattern()        {}
func (*Wait) pattern()          {}
func (*At) pattern()            {}
func (*Template) pattern()      {}
