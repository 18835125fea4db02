// Package ast is the syntax tree of an EPL file. It records what was written and resolves nothing.
package ast

import "github.com/weir-epl/weir/lang/diag"

// Node is any part of the tree.
type Node interface{ Where() diag.Span }

// Ident is a name, without a leading '#'. It is also an expression.
type Ident struct {
	diag.Span
	Name string
}

// QName is a dotted name such as a.b.C.
type QName struct {
	diag.Span
	Name   string // the parts joined by dots, with no leading dot
	Rooted bool   // written with a leading dot
}

// File is one source file.
type File struct {
	Source  *diag.Source
	Package *QName // nil in the root package
	Usings  []*QName
	Decls   []Decl // events, monitors and aggregates

	// Incomplete is set when syntax errors left a Bad in the tree or text out of it. Checking such a file
	// would report faults that are not there.
	Incomplete bool
}

// Decl is a declaration in a file, or a member of an event, monitor or aggregate.
type Decl interface {
	Node
	decl()
}

// Annotation is @Name(literals).
type Annotation struct {
	diag.Span
	Name *QName
	Args []Expr
}

type (
	// EventDecl defines an event type.
	EventDecl struct {
		diag.Span
		Annotations []*Annotation
		Name        *Ident
		Members     []Decl
	}

	// MonitorDecl defines a monitor.
	MonitorDecl struct {
		diag.Span
		Persistent bool
		Name       *Ident
		Members    []Decl
	}

	// AggregateDecl defines a custom stream aggregate.
	AggregateDecl struct {
		diag.Span
		Bounded, Unbounded bool
		Name               *Ident
		Params             []*Param
		Result             *Type
		Members            []Decl
	}

	// FieldDecl is an event's or aggregate's field, or a monitor's global. The parser accepts Wildcard and
	// Init on all of them, so that the checker can say why one is out of place. "T a, b;" gives one per name.
	FieldDecl struct {
		diag.Span
		Wildcard bool
		Type     *Type
		Name     *Ident
		Init     Expr // may be nil
	}

	// ConstDecl is "constant T name := value". The checker requires a literal, which may be signed.
	ConstDecl struct {
		diag.Span
		Type  *Type
		Name  *Ident
		Value Expr
	}

	// ImportDecl is `import "Plugin" as alias`.
	ImportDecl struct {
		diag.Span
		Plugin *StringLit
		Alias  *Ident
	}

	// ActionDecl defines an action.
	ActionDecl struct {
		diag.Span
		Annotations []*Annotation
		Static      bool
		Name        *Ident
		Params      []*Param
		Result      *Type // may be nil
		Body        *Block
	}
)

// Param is one parameter of an action or aggregate.
type Param struct {
	Type *Type
	Name *Ident
}

// Type is a written type. Name is a built-in type's word ("integer", "sequence", "action", "listener") or the
// name of an event. A Type is also an expression, as the receiver in float.PI or sequence<string>.parse(s)
// and the callee in optional<T>(v) or location(...). In expressions the words "context" and "listener" are
// plain Idents, because programs also use them as variable names.
type Type struct {
	diag.Span
	Name   *QName
	Args   []*Type // between the angle brackets
	Result *Type   // of an action type; may be nil
}

func (*EventDecl) decl()     {}
func (*MonitorDecl) decl()   {}
func (*AggregateDecl) decl() {}
func (*FieldDecl) decl()     {}
func (*ConstDecl) decl()     {}
func (*ImportDecl) decl()    {}
func (*ActionDecl) decl()    {}
