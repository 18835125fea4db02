// Package ir is a checked program: every name is resolved, every expression has a type, and every
// conversion is explicit. The checker writes it and the compiler reads it.
package ir

import (
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
)

// Unit is one checked file.
type Unit struct {
	Source *diag.Source
	// Types are the events and aggregates that the file adds, in textual order, those inside monitors included.
	// An event that repeats an identical, loaded definition is left out, and so are its actions.
	Types    []*types.Type
	Monitors []*Monitor
	Funcs    []*Func // every written action of Types and Monitors
}

// Monitor is a monitor. Its life-cycle actions are among Type.Actions, with their signatures checked.
type Monitor struct {
	Type *types.Type
	// Inits assign the globals that have an initialiser, in textual order. All start at their defaults.
	Inits []*Assign
}

// Func is the body of a written action.
type Func struct {
	At     // the action's name
	Action *types.Action
	Self   *Local // nil unless Action.HasReceiver
	Params []*Local
	Body   *Block
}

// Local is a parameter or local variable. Its identity is the pointer. A listener's body refers to the
// enclosing action's Locals directly; the compiler works out what it captures.
type Local struct {
	Name string
	Type *types.Type
}

// Node is a statement, an expression or a pattern.
type Node interface{ Position() diag.Pos }

// At is the source position that run-time errors and profiles report for a node.
type At struct{ Pos diag.Pos }

// Position returns the position.
func (a At) Position() diag.Pos { return a.Pos }
