// Package builtin implements the methods of EPL's built-in types, whose signatures are in lang/types.
package builtin

import (
	"math/rand/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Func implements a built-in or plug-in method. args[0] is the receiver, unused when def is static, and the
// arguments follow. The slice is the caller's registers, so it must not be kept. An error is a *value.Fault,
// or comes from Env.Call and is passed on as it is.
type Func func(env Env, def *types.Action, args []value.Value) (value.Value, error)

// Env is what a method can ask of the machine and the context that run it.
type Env interface {
	World
	// Call runs an action value to its end. The arguments have its parameters' types.
	Call(action *value.Action, args []value.Value) (value.Value, error)
	// Scratch is the running machine's own cache and buffers.
	Scratch() *Scratch
}

// World is the part of Env that the running context supplies.
type World interface {
	Now() float64
	CurrentContext() *value.Context
	NewContext(name string, public bool) *value.Context
	QueueSize(c *value.Context) int
	Subscribe(channel string) error
	Unsubscribe(channel string)
	// Quit and Alive take a listener or a stream, which may be empty.
	Quit(kind types.Kind, handle value.Value)
	Alive(kind types.Kind, handle value.Value) bool
	Random() *rand.Rand
	UniqueID() int64
	IncrementCounter(name string) int64
	Intern(text string)
	// LookupType returns the loaded event type with this full name, or nil.
	LookupType(name string) *types.Type
}
