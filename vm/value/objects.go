package value

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Action is an action value. It is immutable. A monitor's action has no receiver: action values never
// leave their instance, so it runs in the current one.
type Action struct {
	Def      *types.Action
	Receiver Value // of type Def.Owner, if Def.HasReceiver
}

// Value returns the action as a Value.
func (a *Action) Value() Value { return Value{P: unsafe.Pointer(a)} }

// Action reads an action value; nil is the empty one.
func (v Value) Action() *Action { return (*Action)(v.P) }

// Context is a reference to a context. It is immutable, and copies share it.
type Context struct {
	ID     int64
	Name   string
	Public bool
	State  any // the scheduler's
}

// Value returns the context as a Value.
func (c *Context) Value() Value { return Value{P: unsafe.Pointer(c)} }

// Context reads a context; nil is the empty one.
func (v Value) Context() *Context { return (*Context)(v.P) }

// Chunk is an opaque value that a plug-in owns.
type Chunk struct {
	Owner string
	Data  ChunkData
}

// ChunkData is a plug-in's state behind a chunk.
type ChunkData interface {
	// Clone returns the state for a copy of the chunk. State that is immutable or meant to be shared returns itself.
	Clone() ChunkData
}

// Value returns the chunk as a Value.
func (c *Chunk) Value() Value { return Value{P: unsafe.Pointer(c)} }

// Chunk reads a chunk; nil is the empty one.
func (v Value) Chunk() *Chunk { return (*Chunk)(v.P) }
