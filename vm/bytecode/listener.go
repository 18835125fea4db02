package bytecode

import (
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// Listener is a compiled on statement. The Listen instruction passes it the captured locals and then the
// operands. Its Body and its late operands take the captured locals and then the variables that "as" declares.
type Listener struct {
	Site
	Pos      diag.Pos      // with Captured, this is how a snapshot names the statement and its values
	Captured []types.Field // a field that is captured in place of its event has a name such as "order.price"
	Nodes    []Node        // the pattern, children before parents, so the root is last
	Body     *Func
	Captures int
	Operands []*types.Type // those that the statement evaluates
	// Handle is the capture that receives the listener itself, as l in "l := on ...", or -1.
	Handle int
	// Source marks a stream source. Its value is a stream, which takes the matches in place of the empty Body.
	Source bool
}

// Node is one node of a pattern. Op says which fields are set, as in ir.Pattern.
type Node struct {
	Op           ir.PatternOp
	X, Y, Parent int // positions in Nodes, or -1
	Operands     []Operand

	Phase    ast.Phase
	Event    *types.Type // nil for any(...), whose operands are its type name and values, as far as given
	Tests    []Test
	Target   Target
	Schedule []CalendarItem
}

// Operand is a value that a node needs when it becomes active.
type Operand struct {
	// Late computes an operand that depends on an earlier match. When it is nil, the on statement has
	// computed the operand, and Index is its position among Listener.Operands.
	Late  *Func
	Index int
}

// Test constrains a field with one operand for each of Equal, Low and High that is set.
type Test struct {
	Field                               int
	Equal, Low, High, LowOpen, HighOpen bool
}

// TargetKind says where a template's event goes.
type TargetKind uint8

// The kinds of Target.
const (
	NoTarget    TargetKind = iota
	ToParameter            // parameter Index of the body
	ToGlobal               // global Index
	ToField                // field Index of the event that capture Self holds
)

// Target is a template's coassignment.
type Target struct {
	Kind        TargetKind
	Index, Self int
	// Borrow is set when the listener neither changes nor keeps the event, and so can read it in place.
	Borrow bool
}

// CalendarForm is the way that one item of an at(...) argument is written.
type CalendarForm uint8

// The forms of CalendarItem. Every takes no operand, Range takes two, and the others one.
const (
	Every CalendarForm = iota
	Single
	Range
	Step
	Text
	List
)

// CalendarItem is one item of argument Field of at(...).
type CalendarItem struct {
	Field int
	Form  CalendarForm
}
