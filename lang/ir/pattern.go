package ir

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/types"
)

// Listen is an on statement. Its type is listener, and it is always the whole value of a Declare, Assign or Eval.
type Listen struct {
	Typed
	Pattern *Pattern
	// Declared are the locals that "as" introduces. A name used on both sides of an "or" is one Local.
	// Operands further right in the pattern may refer to them, as they may to ":" targets.
	Declared []*Local
	Body     *Block
}

// PatternOp is the kind of a pattern node.
type PatternOp uint8

// The kinds of pattern node.
const (
	Match      PatternOp = iota // Template
	Wait                        // Seconds
	Calendar                    // Schedule
	Within                      // X, Seconds
	All                         // X
	Not                         // X
	FollowedBy                  // X, Y
	And                         // X, Y
	Or                          // X, Y
	Xor                         // X, Y
)

// Pattern is a node of an event expression. Op says which fields are set.
type Pattern struct {
	At
	Op       PatternOp
	X, Y     *Pattern
	Template *Template
	Seconds  Expr
	// Schedule has five or six lists: minutes, hours, day of month, month, day of week, seconds.
	Schedule [][]CalendarItem
}

// CalendarItem is "*" (all nil), "*/Step", "From" or "From:To", all integers. From on its own may also be a
// string that holds such items, or a sequence<integer>.
type CalendarItem struct{ From, To, Step Expr }

// Template matches one event.
type Template struct {
	Phase ast.Phase
	// Event is the routable event type to match. It is nil for any(...), which may have a string TypeName,
	// and then also Values, a dictionary<string,any>.
	Event            *types.Type
	TypeName, Values Expr
	Tests            []Test // in the order written, at most one for each field, and none for "*"
	// Target receives the event: nil, or a *LocalRef, *GlobalRef or *Field of self, whose type is Event or any.
	Target Expr
}

// Test constrains a field. Operands have exactly the field's type. Either Equal is set, or one or both bounds.
type Test struct {
	Field             int
	Equal             Expr // for a location: intersects
	Low, High         Expr
	LowOpen, HighOpen bool // the bound itself is excluded
}
