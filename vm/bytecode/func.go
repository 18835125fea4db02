// Package bytecode is compiled EPL: what the compiler writes and the machine runs. It is immutable once
// compiled, shared between goroutines, and never stored or sent anywhere.
//
// The machine has registers and no operand stack. A function's frame is a run of 16-byte values:
//
//	0   the link: the caller's instruction, and the distance back to its frame; later the result
//	1   the function, and the call depth
//	2   the receiver, unused when there is none
//	3…  the parameters, then locals and temporaries
//
// A caller builds the callee's frame at the top of its own, so arguments are not copied. The checker knows
// every type, so operations are typed and values carry no tags.
package bytecode

import (
	"sync/atomic"
	"unsafe"

	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

// Instr is one instruction. Register operands are byte offsets into the frame.
type Instr struct {
	Op      Op
	A, B, C uint16
	Ref     unsafe.Pointer // to what a table operand names; see Link
}

// Wide returns B and C as one 32-bit operand.
func (in *Instr) Wide() int32 { return int32(uint32(in.B) | uint32(in.C)<<16) }

// SetWide sets B and C from one 32-bit operand.
func (in *Instr) SetWide(n int32) { in.B, in.C = uint16(n), uint16(n>>16) }

// The shape of a frame.
const (
	SlotSize     = 16
	ReceiverSlot = 2
	FirstParam   = 3
	MaxSlots     = 1 << 16 / SlotSize
)

// Unit is one compiled file.
type Unit struct {
	Source   *diag.Source
	Types    []*types.Type
	Monitors []*Monitor
	Funcs    []*Func // all of them, listener bodies included
}

// StartupName is the name of each monitor's Startup function.
const StartupName = "::startupAction::"

// Monitor is a compiled monitor. Its globals are a record of Type.
type Monitor struct {
	Type    *types.Type
	Startup *Func // runs the initialisers, then onload
	// OnDie and OnUnload may be nil.
	OnDie, OnUnload *Func
}

// Func is a compiled action, listener body or late operand.
type Func struct {
	// Header comes just before Code, and is what a Call refers to. Its Ref is the function, and its Wide the FrameSize.
	Header    *Instr
	Code      []Instr
	FrameSize uintptr // in bytes
	Callees   []*Func
	Consts    []value.Value
	Types     []*types.Type
	Natives   []Native
	Actions   []*types.Action
	Texts     [][]*types.Type
	Senders   []*Sender
	Listeners []*Listener
	Consumers []*Consumer
	Handlers  []Handler // innermost first

	Owner      *types.Type // the monitor or event that it is written in
	Name       string
	File       string
	Line       int           // where it starts
	Lines      []int32       // for each instruction
	Inputs     []*types.Type // of the receiver and the parameters; nil for a receiver that it does not have
	ConstTypes []*types.Type
	// ReadOnly marks the Inputs that the function neither changes nor keeps, nor any part of them.
	ReadOnly []bool
}

// Of returns the code of an action written in EPL, or nil for any other.
func Of(action *types.Action) *Func {
	fn, _ := action.Code.(*Func)
	return fn
}

// Native is a built-in or plug-in method.
type Native struct {
	Def    *types.Action
	Run    builtin.Func
	Inputs int // with the receiver
}

// NativeOf returns the implementation of an action that is not written in EPL.
func NativeOf(action *types.Action) Native {
	if action.Origin == types.External {
		return Native{action, action.Code.(builtin.Func), 1 + len(action.Type.Params)}
	}
	return Native{action, builtin.Lookup(action), 1 + len(action.Type.Params)}
}

// Handler catches what the instructions from Start up to End throw.
type Handler struct {
	Start, End, Target int
	Register           uint16 // receives the exception
}

// Site is a statement that contexts keep counts for.
type Site struct {
	// Serial is unique in the process. It serves as a hash, and must never reach a program.
	Serial uint64
	Word   string // "on", "all", "from", "route", "send", "emit", "enqueue" or "spawn"
	In     *Func
	Line   int
}

var serials atomic.Uint64

// NewSite describes a statement.
func NewSite(word string, in *Func, line int) Site {
	return Site{Serial: serials.Add(1), Word: word, In: in, Line: line}
}

// Sender is a statement that produces an event, or a spawn statement.
type Sender struct {
	Site
	Verb  ir.Verb
	Value *types.Type // an event, an any, or emit's string; spawn's action type
	To    *types.Type // nil without "to"
	Fresh bool        // the event is a NewMessage, and need not be copied
}
