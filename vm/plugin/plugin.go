// Package plugin is the API for writing EPL plug-ins in Go. A program reaches one with
//
//	import "Greeter" as greeter;
//
// A Plugin is a description, which any number of correlators can share. Each binds it to get an instance with
// state of its own. Methods are called from parallel contexts at once, so state must guard itself.
package plugin

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/builtin"
	"github.com/weir-epl/weir/vm/value"
)

// Host is the correlator, as its plug-ins see it.
type Host interface {
	// Observe returns a reading of the outside world. A host that records keeps the text, and one that replays
	// returns the kept text without calling read.
	Observe(what string, read func() string) string
	// Zone returns the local time zone.
	Zone() *time.Location
	// Send puts an event at the back of a context's queue. Only a running method can call it, with its own env.
	Send(env builtin.Env, to *value.Context, event *value.Record) error
	// Service returns whatever the embedder registered under a name, or nil.
	Service(name string) any
}

// Tracker is implemented by a Host that must know how far a program has got, to stop a replay at the same point.
type Tracker interface {
	// Called precedes each call of a method that is not Pure.
	Called()
}

// Plugin describes a plug-in. Add every method before giving it to a correlator. The methods that build it
// panic when they are misused, since that is a mistake in the Go program.
type Plugin struct {
	name     string
	newState func(Host) any
	methods  []method
}

type method struct {
	name      string
	signature *types.Type
	run       RawFunc
	options   []Option
}

// RawFunc is a method that works on the machine's own values. The arguments have the types in its signature.
// It must not keep the slice, and must clone a sequence, dictionary or event that it keeps.
type RawFunc func(call Call, args []value.Value) (value.Value, error)

// Option says what a method promises. With none, its outcome is a reading of the outside world: it is recorded,
// and a replay takes it from the record and does not run the method. A method whose result has no text form,
// such as a chunk, always runs.
type Option uint8

const (
	// Repeatable methods depend only on their arguments, the plug-in's state and Host.Observe. They are not
	// recorded, and run again in a replay.
	Repeatable Option = iota + 1
	// Pure methods are Repeatable, and change nothing.
	Pure
)

// New starts a plug-in that programs import by this name.
func New(name string) *Plugin { return &Plugin{name: name} }

// Name returns the name that programs import.
func (p *Plugin) Name() string { return p.name }

// State sets what makes each correlator's state, when a method first asks for it with Call.State.
func (p *Plugin) State(create func(Host) any) *Plugin {
	p.newState = create
	return p
}

// Raw adds a method with a signature such as "action<string,any> returns boolean".
func (p *Plugin) Raw(name, signature string, run RawFunc, options ...Option) *Plugin {
	t, err := types.ParseName(signature, nil)
	if err != nil {
		p.refuse(name, "%v", err)
	}
	if t.Kind != types.KindAction {
		p.refuse(name, "the signature %s is not an action type", t)
	}
	return p.add(method{name, t, run, options})
}

func (p *Plugin) add(m method) *Plugin {
	if slices.ContainsFunc(p.methods, func(other method) bool { return other.name == m.name }) {
		p.refuse(m.name, "the name is already taken")
	}
	p.methods = append(p.methods, m)
	return p
}

func (p *Plugin) refuse(method, format string, args ...any) {
	panic(fmt.Sprintf("plug-in %s, method %s: %s", p.name, method, fmt.Sprintf(format, args...)))
}

// Bind makes one correlator's instance, and returns its methods. Use Instantiate to reach its state too.
func (p *Plugin) Bind(host Host) *types.Plugin { return p.Instantiate(host).Methods() }
