package correlator

import (
	"fmt"
	"slices"
	"sync"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm"
	"github.com/weir-epl/weir/vm/bytecode"
)

// Vitals is what a diagnosis needs beyond Status and Statements.
type Vitals struct {
	Contexts    []ContextVitals
	Receivers   []ReceiverInfo
	Instances   map[*types.Type]int // by monitor
	Collections map[bytecode.Holder]contexts.Size
	Deaths      []Death
	// Steps are those counted since the previous reading, and StepsTaken what that took of its allowance.
	Steps      Steps
	StepsTaken int64
}

// ContextVitals is what one context is doing.
type ContextVitals struct {
	Backlog
	contexts.Counts
	ID      int64
	Time    float64
	Blocked bool       // it waits for something outside, such as a receiver
	Stack   []vm.Frame // innermost first; empty unless it is in an action
}

// Vitals reads the correlator, and has it count about the given number of its next steps. That slows them some
// tenfold. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Vitals(steps int64) Vitals {
	v := Vitals{
		Instances: map[*types.Type]int{}, Collections: map[bytecode.Holder]contexts.Size{},
		Deaths: c.deaths.list(&c.catalog),
	}
	var runners []*runner
	c.visitAll(func(p *place) {
		r := p.runner
		context := ContextVitals{Backlog: p.backlog(), Counts: p.state.Counts(), ID: p.ref.ID, Time: p.state.Now()}
		if r.parked && r.current == p {
			context.Blocked, context.Stack = r.state == profiler.Blocked && !p.waitsForContext(), slices.Collect(r.machine.Stack)
		}
		v.Contexts = append(v.Contexts, context)
		p.state.Census(v.Collections)
		v.Steps.Add(r.steps.Steps)
		r.steps, runners = stepCounter{}, append(runners, r)
	})
	v.StepsTaken = c.stepsTaken.Swap(0)
	for _, r := range slices.Compact(runners) {
		r.visit(func() { r.steps.allowance = steps })
	}
	for _, name := range c.catalog.names() {
		if m := c.catalog.monitor(name); m != nil {
			v.Instances[m.Code.Type] = m.Instances()
		}
	}
	for _, r := range c.receivers() {
		v.Receivers = append(v.Receivers, ReceiverInfo{r.ReceiverConfig, r.ID, r.Len(), r.Slow()})
	}
	return v
}

func (p *place) waitsForContext() bool {
	s := p.c.parallel
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return p.waitingOn != nil
}

// The limits of what is kept about deaths: throw sites, of which the one least recently seen makes way, and the
// frames and characters of each.
const maxDeaths, maxDeathFrames, maxDeathMessage = 100, 8, 300

// Death counts the instances of a monitor that one kind of exception from one line has ended.
type Death struct {
	Monitor       *types.Type
	Kind, Message string       // the message is the latest
	Trace         []DeathFrame // innermost first
	Count         int64
}

// DeathFrame is a frame of an exception's stack trace. Type is its Owner, or nil if that was no longer loaded.
type DeathFrame struct {
	vm.TraceElement
	Type *types.Type
}

type deaths struct {
	mu    sync.Mutex
	sites []Death // the latest last
}

func (d *deaths) add(k *catalog, monitor *types.Type, e *vm.Exception, trace []vm.TraceElement) {
	if len(trace) == 0 {
		return
	}
	death := Death{Monitor: monitor, Kind: shorten(e.Kind()), Message: shorten(e.Message()), Count: 1}
	for _, at := range trace[:min(len(trace), maxDeathFrames)] {
		death.Trace = append(death.Trace, DeathFrame{at, k.lookup(at.Owner)})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.sites, func(old Death) bool {
		return old.Monitor == monitor && old.Kind == death.Kind && old.Trace[0] == death.Trace[0]
	}); i >= 0 {
		death.Count += d.sites[i].Count
		d.sites = slices.Delete(d.sites, i, i+1)
	} else if len(d.sites) == maxDeaths {
		d.sites = slices.Delete(d.sites, 0, 1)
	}
	d.sites = append(d.sites, death)
}

func shorten(text string) string { return fmt.Sprintf("%.*s", maxDeathMessage, text) }

// list first forgets the deaths of monitors that another of the same name has replaced.
func (d *deaths) list(k *catalog) []Death {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sites = slices.DeleteFunc(d.sites, func(death Death) bool {
		loaded := k.lookup(death.Monitor.Name)
		return loaded != nil && loaded != death.Monitor
	})
	return slices.Clone(d.sites)
}
