package correlator

import (
	"maps"
	"slices"
	"sync"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

// SharedGlobals is a name by which monitors share their globals, as the entries of a REPL do. Monitors whose
// first global has this name and the same event type form a group. Within it, globals of the same name and type
// are one variable, which lasts until that event type is deleted. A spawned instance gets a copy, as ever.
//
// It is said in source text so that a journal needs nothing but injections to repeat it.
const SharedGlobals = "$sharedGlobals"

// groups holds the groups of monitors that share globals, by the event type that names each.
type groups struct {
	mu    sync.Mutex
	named map[*types.Type]*group
}

type group struct {
	fields  []types.Field // only ever appended to, so that compiled code stays right
	globals contexts.SharedGlobals
}

// of returns the group of a monitor, or nil.
func (all *groups) of(monitor *types.Type) *group {
	if len(monitor.Fields) == 0 || monitor.Fields[0].Name != SharedGlobals || monitor.Fields[0].Type.Kind != types.KindEvent {
		return nil
	}
	return all.by(monitor.Fields[0].Type)
}

// by returns the group that a type names.
func (all *groups) by(name *types.Type) *group {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.named == nil {
		all.named = map[*types.Type]*group{}
	}
	if all.named[name] == nil {
		all.named[name] = &group{}
	}
	return all.named[name]
}

func (all *groups) forget(gone func(*types.Type) bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	maps.DeleteFunc(all.named, func(name *types.Type, _ *group) bool { return gone(name) })
}

// arrange gives each of a checked file's monitors that is in a group the group's layout of globals.
func (all *groups) arrange(unit *ir.Unit) (errs diag.List) {
	for _, m := range unit.Monitors {
		g := all.of(m.Type)
		if g == nil {
			continue
		}
		all.mu.Lock()
		slots, fits := g.admit(m.Type)
		all.mu.Unlock()
		if !fits {
			errs = append(errs, &diag.Error{
				Source: unit.Source, Span: m.Type.Declaration.NameSpan, Message: "there is no room for more shared variables",
				Hint: "use a name again, with the same type",
			})
			continue
		}
		renumberGlobals(unit, m, slots)
	}
	return errs
}

// admit adds a monitor's globals to the group's, makes those the monitor's, and returns where its own have gone.
func (g *group) admit(monitor *types.Type) (slots []int, fits bool) {
	fields := slices.Clip(g.fields)
	for _, f := range monitor.Fields {
		slot := slices.Index(fields, f)
		if slot < 0 {
			slot, fields = len(fields), append(fields, f)
		}
		slots = append(slots, slot)
	}
	if len(fields) > types.MaxFields {
		return nil, false
	}
	g.fields, monitor.Fields = fields, fields
	return slots, true
}

func renumberGlobals(unit *ir.Unit, m *ir.Monitor, slots []int) {
	done := map[*ir.GlobalRef]bool{} // a node can be in the tree twice
	renumber := func(n ir.Node) bool {
		if ref, ok := n.(*ir.GlobalRef); ok && !done[ref] {
			ref.Index, done[ref] = slots[ref.Index], true
		}
		return true
	}
	for _, init := range m.Inits {
		ir.Inspect(init, renumber)
	}
	for _, fn := range unit.Funcs {
		if fn.Action.Owner == m.Type {
			ir.Inspect(fn.Body, renumber)
		}
	}
}

// load starts a monitor's first instance.
func (p *place) load(m *contexts.Monitor) {
	if g := p.c.groups.of(m.Code.Type); g != nil {
		p.state.LoadSharing(m, &g.globals)
	} else {
		p.state.Load(m)
	}
}
