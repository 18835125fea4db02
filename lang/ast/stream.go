package ast

import "github.com/weir-epl/weir/lang/diag"

// From is a stream listener. Stream is a *Query or any other stream expression. Its value is the listener.
type From struct {
	diag.Span
	Stream   Expr
	Coassign *Coassign
	Body     *Block
}

// Source is "all T(...)" as a stream.
type Source struct {
	diag.Span
	Template *Template
}

// Query is a stream query.
type Query struct {
	diag.Span
	Inputs            []*QueryInput // one or two
	LeftKey, RightKey Expr          // "on LeftKey equals RightKey"; nil unless the second input is a join
	Filter            Expr          // after "where"; may be nil
	GroupBy           []Expr
	Having            Expr // may be nil
	RStream           bool
	Select            Expr
}

// QueryInput is "item in stream [window]".
type QueryInput struct {
	Item   *Ident
	Stream Expr
	Window *Window // may be nil
}

// Window is a query input's window. Clauses that were not written are nil.
type Window struct {
	diag.Span
	RetainAll             bool
	PartitionBy           []Expr
	Within, Retain, Every Expr // Every is in seconds with Within, and otherwise a count
	Unique                Expr
}
