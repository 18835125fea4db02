// Package profiler turns samples of what each context is doing into reports:
// Apama's CSV, pprof, tables and node logs. It also writes counts of listeners,
// events and memory.
//
// Time is counted in ticks of a fixed frequency. A sampler that wakes late
// charges all the ticks it missed to what it then finds, so the totals stay
// right while the detail gets coarser; the achieved rate says by how much.
// Only busy contexts are sampled. The rest of a context's time is idle.
package profiler

// State is what a context is doing when it is sampled.
type State uint8

// The states. All but Idle and Empty mean that the context has work.
const (
	Running  State = iota // executing EPL or the engine's own code
	Runnable              // waiting for the scheduler
	Plugin                // inside a plug-in call
	Blocked               // waiting, for instance for room on a full queue
	Idle                  // waiting for events
	Empty                 // without monitors

	stateCount = iota
)

// String returns the state's name in lower case.
func (s State) String() string {
	return [stateCount]string{"running", "runnable", "plugin", "blocked", "idle", "empty"}[s]
}

func (s State) hasWork() bool { return s < Idle }

func (s State) usesCPU() bool { return s == Running || s == Plugin }

// Frame is one call on a stack.
type Frame struct {
	Owner     string // the qualified monitor or event type
	Action    string
	File      string
	StartLine int // where the action is declared
	Line      int // the line being executed
	// Method marks a built-in or plug-in method, which can only be innermost.
	// pprof shows it; the CSV leaves its ticks with the action that called it.
	Method bool
}

// action identifies the frame's action, whichever line it has reached.
func (f Frame) action() Frame {
	f.Line = 0
	return f
}

func (f Frame) name() string {
	if f.Owner == "" {
		return f.Action
	}
	return f.Owner + "." + f.Action
}

// Engine is the id of the stand-in context for time that belongs to no one
// context, such as garbage collection. It can be on several cores at once.
const (
	Engine     = 0
	engineName = "(engine)"
)

// Sample is one observation of one context.
type Sample struct {
	ContextID   int64
	ContextName string
	// Monitor is the monitor for which the work is done, if any.
	Monitor string
	State   State
	// Stack has the innermost frame first. It is only read during Add.
	Stack []Frame
	// Activity is what the engine was doing when Stack is empty, such as
	// "shop.Order:Event" or "Timers". It defaults to the name of the state.
	Activity string
}

// ContextInfo describes a context at the time of a snapshot.
type ContextInfo struct {
	ID    int64
	Name  string
	Empty bool // it has no monitors
}
