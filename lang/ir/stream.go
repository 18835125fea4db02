package ir

import "github.com/weir-epl/weir/lang/types"

// Source is "all T(...)" as a stream. Its pattern is All of one Match, which has no target.
type Source struct {
	Typed
	Pattern *Pattern
}

// From is a stream listener. Like Listen, it is always the whole value of a Declare, Assign or Eval.
type From struct {
	Typed
	Stream Expr
	// Item receives each item, or each lot if Lots is set. Body starts by assigning it to the variable after ":",
	// unless that is Item itself.
	Item *Local
	Lots bool
	Body *Block
}

// Query is a stream query. Clauses that were not written are nil.
type Query struct {
	Typed
	Inputs  []*QueryInput // one or two
	Where   Expr
	GroupBy []Expr
	// With Aggregates, Having and Select name no item. They name Keys, which stand for the values of GroupBy,
	// and the Result of each aggregate.
	Keys           []*Local
	Aggregates     []*Aggregate
	Having, Select Expr
	RStream        bool
}

// QueryInput is one stream of a query, with its window.
type QueryInput struct {
	Item                  *Local
	Stream                Expr
	RetainAll             bool
	PartitionBy           []Expr
	Within, Retain, Every Expr // Every is in seconds with Within, and otherwise a count
	Unique                Expr
	JoinKey               Expr
}

// HasWindow reports whether items stay beyond the activation that brings them.
func (in *QueryInput) HasWindow() bool { return in.RetainAll || in.Within != nil || in.Retain != nil }

// Clauses returns the expressions that the query evaluates while it runs, some of them nil. They are all but
// the streams of its inputs.
func (q *Query) Clauses() []Expr {
	var list []Expr
	for _, in := range q.Inputs {
		list = append(append(list, in.PartitionBy...), in.Within, in.Every, in.Retain, in.Unique, in.JoinKey)
	}
	list = append(append(list, q.Where), q.GroupBy...)
	for _, a := range q.Aggregates {
		list = append(list, a.Args...)
	}
	return append(list, q.Having, q.Select)
}

// Aggregate is one call of an aggregate function.
type Aggregate struct {
	Func   AggregateFunc
	Custom *types.Type // if Func is Custom
	Args   []Expr
	Result *Local
}

// AggregateFunc is what an aggregate computes.
type AggregateFunc uint8

// The aggregate functions: one written in EPL, or those of com.apama.aggregates.
const (
	Custom AggregateFunc = iota
	Count
	CountUnique
	Sum
	Mean
	WeightedMean
	Deviation
	SampleDeviation
	Min
	Max
	Percentile
	First
	Last
	Nth
	Prior
)
