package bytecode

import (
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Consumer is a compiled stream query or stream listener. Each that runs has an environment of Slots values,
// which its expressions read. The first are the Args that the Consume instruction passes: a stream for each
// input, and then the captured locals.
type Consumer struct {
	Site
	Pos      diag.Pos      // as in Listener
	Captured []types.Field // likewise
	Item     *types.Type   // what a query produces; nil for a listener

	Args   []*types.Type
	Slots  int
	Inputs []Input

	Query *Query // nil for a listener, which has the rest

	Body   *Expr
	Lot    *types.Type // the sequence type, if the body takes whole lots
	Handle int         // the slot that receives the listener itself, or -1
}

// Input is a stream that a consumer reads. Clauses that have no effect are nil.
type Input struct {
	Type *types.Type // of the items
	Slot int         // where the item in hand is
	// Borrow is set when the consumer neither changes nor keeps an item, and so can read a lent one in place.
	Borrow bool

	RetainAll                  bool
	Within, Retain, Every      *Expr
	Partition, Unique, JoinKey *Key
}

// Query is what a query does with the items of its windows. Clauses that were not written are nil.
type Query struct {
	Where          *Expr
	Group          *Key
	KeySlots       []int // where Having and Select find the parts of Group
	Aggregates     []Aggregate
	Having, Select *Expr
	RStream        bool
	// GroupIsPartition is set when each partition is one group, which then needs no search of its own.
	GroupIsPartition bool

	// A stream lends its items if each consumer is to see a copy of its own. Sources do, and so does a query that
	// Builds a flat event for each output, or that Forwards the items of a stream that lends them.
	Builds   *types.Type
	Forwards bool
	// Fields, unless nil, replaces Select in a query that Builds, so that one record can serve again.
	Fields []*Expr
}

// Key is the expressions by which items are told apart.
type Key struct {
	Parts []*Expr
	// Table is a dictionary type. Its key is the type of the only part, or a record of several, which is put
	// together in Slot.
	Table *types.Type
	Slot  int
}

// Aggregate is one call of an aggregate function.
type Aggregate struct {
	Func ir.AggregateFunc
	Args []*Expr
	Of   *types.Type // the type of the first argument, if any; or the custom aggregate
	Slot int         // where Having and Select find the result
	// FixedIndex is set when the second argument of nth or prior is a constant.
	FixedIndex bool
	// The actions of a custom aggregate. Init and Remove may be nil.
	Init, Add, Remove, Value *Func
	// Width is how many values are kept for each item: the arguments, and the result of Add if Remove takes it.
	Width int
}

// Expr is an expression of a consumer. The simplest forms need no machine.
type Expr struct {
	Form        ExprForm
	Class       value.Class
	Slot, Field int
	Const       value.Value
	Func        *Func
	Params      []int // the slot for each of Func's parameters
	Type        *types.Type
}

// ExprForm is the way that an Expr is evaluated.
type ExprForm uint8

// The forms of Expr.
const (
	FieldOfSlot ExprForm = iota // Field of the record in Slot
	InSlot                      // Slot
	Constant                    // Const
	Computed                    // Func, Params
)
