package ast

import "github.com/weir-epl/weir/lang/diag"

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

type (
	// Block is "{ ... }". A listener or loop body without braces is wrapped in one.
	Block struct {
		diag.Span
		Stmts []Stmt
	}

	// VarDecl declares a local. "T a, b;" gives one per name.
	VarDecl struct {
		diag.Span
		Type *Type
		Name *Ident
		Init Expr // may be nil, or an *On or *From
	}

	// Assign is "target := value". Value may be an *On or *From.
	Assign struct {
		diag.Span
		Target, Value Expr
	}

	// ExprStmt is an expression on its own, or an *On or *From whose listener is not kept.
	ExprStmt struct {
		diag.Span
		X Expr
	}

	// If is a conditional. Else is nil, a *Block, an *If or an *IfPresent.
	If struct {
		diag.Span
		Cond Expr
		Then *Block
		Else Stmt
	}

	// IfPresent runs Then when every binding holds a value. Else is as in If.
	IfPresent struct {
		diag.Span
		Bindings []*Binding
		Then     *Block
		Else     Stmt
	}

	// Switch selects on the type held by an any.
	Switch struct {
		diag.Span
		Subject *Binding
		Cases   []*Case
		Default *Block // may be nil
	}

	// While is a loop with its test first.
	While struct {
		diag.Span
		Cond Expr
		Body *Block
	}

	// For assigns each element of a sequence to an existing variable.
	For struct {
		diag.Span
		Var  *Ident
		Seq  Expr
		Body *Block
	}

	// Try is "try { } catch (Exception e) { }".
	Try struct {
		diag.Span
		Body      *Block
		CatchType *Type
		CatchVar  *Ident
		Catch     *Block
	}

	// Break leaves the innermost loop.
	Break struct{ diag.Span }

	// Continue starts the innermost loop's next pass.
	Continue struct{ diag.Span }

	// Die ends the monitor instance.
	Die struct{ diag.Span }

	// Return leaves an action. Value may be nil.
	Return struct {
		diag.Span
		Value Expr
	}

	// Throw raises an exception.
	Throw struct {
		diag.Span
		Value Expr
	}

	// Print writes a line to standard output.
	Print struct {
		diag.Span
		Value Expr
	}

	// Log writes a line to the log. Level may be nil.
	Log struct {
		diag.Span
		Value Expr
		Level *Ident
	}

	// Send is any of the four statements that produce an event. To may be nil.
	Send struct {
		diag.Span
		Verb      string // "route", "send", "emit" or "enqueue"
		Value, To Expr
	}

	// Spawn makes a monitor instance. Call is a *Call, or only the action's name in the old form. To may be nil.
	Spawn struct {
		diag.Span
		Call, To Expr
	}
)

// Binding is "value [as name]" in ifpresent and switch.
type Binding struct {
	Value Expr
	Name  *Ident // may be nil
}

// Case is one typed branch of a Switch.
type Case struct {
	Type *Type
	Body *Block
}

func (*Block) stmt()     {}
func (*VarDecl) stmt()   {}
func (*Assign) stmt()    {}
func (*ExprStmt) stmt()  {}
func (*If) stmt()        {}
func (*IfPresent) stmt() {}
func (*Switch) stmt()    {}
func (*While) stmt()     {}
func (*For) stmt()       {}
func (*Try) stmt()       {}
func (*Break) stmt()     {}
func (*Continue) stmt()  {}
func (*Die) stmt()       {}
func (*Return) stmt()    {}
func (*Throw) stmt()     {}
func (*Print) stmt()     {}
func (*Log) stmt()       {}
func (*Send) stmt()      {}
func (*Spawn) stmt()     {}
