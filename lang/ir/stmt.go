package ir

import "github.com/weir-epl/weir/lang/types"

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// Level is the severity of a log line.
type Level uint8

// The levels, from least to most severe.
const (
	Trace Level = iota
	Debug
	Info
	Warn
	Error
	Fatal
	Crit
	Off
)

var levelNames = [...]string{"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "CRIT", "OFF"}

func (l Level) String() string { return levelNames[l] }

// LevelNamed returns the level that is spelt this way, in capitals.
func LevelNamed(name string) (Level, bool) {
	for l, n := range levelNames {
		if n == name {
			return Level(l), true
		}
	}
	return 0, false
}

// Verb is one of the ways to produce an event.
type Verb uint8

// The verbs.
const (
	Route   Verb = iota // no To
	SendTo              // "send" and "enqueue ... to": To is a string, context, sequence<context> or Channel
	Emit                // To is a string or nil; the value may be a string
	Enqueue             // no To
)

type (
	// Block is a scope.
	Block struct {
		At
		Stmts []Stmt
	}

	// Declare starts a local's scope. With no Init it holds its type's default. Init does not see the
	// local, unless Init is a *Listen or *From, whose body does.
	Declare struct {
		At
		Local *Local
		Init  Expr
	}

	// Assign stores into a *LocalRef, *GlobalRef, *Field or *Index.
	Assign struct {
		At
		Target, Value Expr
	}

	// Eval evaluates an expression and drops its result, if it has one.
	Eval struct {
		At
		X Expr
	}

	// If is a conditional. Else may be nil.
	If struct {
		At
		Cond       Expr
		Then, Else *Block
	}

	// IfPresent runs Then when all its values are present, left to right. Else may be nil.
	IfPresent struct {
		At
		Bindings   []Binding
		Then, Else *Block
	}

	// Switch selects on the type held by the any Subject. Default may be nil; its Local is an any.
	Switch struct {
		At
		Subject Expr
		Cases   []*Case
		Default *Case
	}

	// While is a loop with its test first.
	While struct {
		At
		Cond Expr
		Body *Block
	}

	// For assigns each element of Seq to Var: a *LocalRef, a *GlobalRef or a *Field of self. Var has the
	// element type, or one that Wrap converts it to.
	For struct {
		At
		Var, Seq Expr
		Body     *Block
	}

	// Try runs Catch, with the exception in Caught, if Body throws.
	Try struct {
		At
		Body, Catch *Block
		Caught      *Local
	}

	// Break leaves the innermost loop.
	Break struct{ At }

	// Continue starts the innermost loop's next pass.
	Continue struct{ At }

	// Die ends the monitor instance.
	Die struct{ At }

	// Return leaves an action, or ends one firing of a listener. Value may be nil.
	Return struct {
		At
		Value Expr
	}

	// Throw raises an Exception.
	Throw struct {
		At
		Value Expr
	}

	// Print writes a string.
	Print struct {
		At
		Value Expr
	}

	// Log logs a string.
	Log struct {
		At
		Value Expr
		Level Level
	}

	// Send produces Value, which is a routable event or an any.
	Send struct {
		At
		Verb      Verb
		Value, To Expr
	}

	// Spawn runs an action in a copy of the instance. Fn is an action value, usually a *Bind. To is a context or nil.
	Spawn struct {
		At
		Fn   Expr
		Args []Expr
		To   Expr
	}
)

// Binding is one value tested by ifpresent. Local has the type inside an optional, or else the value's own.
type Binding struct {
	Value Expr
	Local *Local
}

// Case is a branch of a Switch. Local is nil when the subject has no name.
type Case struct {
	Type  *types.Type
	Local *Local
	Body  *Block
}

func (*Block) stmt()     {}
func (*Declare) stmt()   {}
func (*Assign) stmt()    {}
func (*Eval) stmt()      {}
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
