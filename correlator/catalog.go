package correlator

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// catalog is the code that is loaded.
type catalog struct {
	changing chan struct{} // full through a whole injection or deletion

	mu        sync.RWMutex
	version   atomic.Uint64
	deletions atomic.Uint64          // of types
	unswept   atomic.Bool            // something has been unloaded since the last sweep
	types     map[string]*types.Type // monitors too
	monitors  map[string]*contexts.Monitor
	// completed holds the types that completed templates name. Nil stands for any(...).
	completed map[*types.Type]bool
}

func (k *catalog) lookup(name string) *types.Type {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.types[name]
}

func (k *catalog) event(name string) *types.Type {
	if t := k.lookup(name); t != nil && t.Kind == types.KindEvent {
		return t
	}
	return nil
}

func (k *catalog) monitor(name string) *contexts.Monitor {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.monitors[name]
}

func (k *catalog) names() []string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return slices.Sorted(maps.Keys(k.types))
}

func (k *catalog) eventNames() []string {
	return slices.DeleteFunc(k.names(), func(name string) bool { return k.event(name) == nil })
}

func (k *catalog) completes(t *types.Type) bool {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.completed[t] || k.completed[nil]
}

// add loads a unit's definitions, and returns its monitors.
func (k *catalog) add(unit *bytecode.Unit) (monitors []*contexts.Monitor) {
	k.mu.Lock()
	defer k.mu.Unlock()
	defer k.version.Add(1)
	if k.types == nil {
		k.types, k.monitors, k.completed = map[string]*types.Type{}, map[string]*contexts.Monitor{}, map[*types.Type]bool{}
	}
	for _, t := range unit.Types {
		if old := k.types[t.Name]; old != nil {
			delete(k.completed, old)
			k.deletions.Add(1)
			k.unswept.Store(true)
		}
		k.types[t.Name] = t
	}
	for _, code := range unit.Monitors {
		m := &contexts.Monitor{Code: code}
		k.types[m.Name()], k.monitors[m.Name()] = code.Type, m
		monitors = append(monitors, m)
	}
	for _, fn := range unit.Funcs {
		for _, l := range fn.Listeners {
			for i := range l.Nodes {
				if n := &l.Nodes[i]; n.Op == ir.Match && n.Phase == ast.Completed {
					k.completed[n.Event] = true
				}
			}
		}
	}
	return monitors
}

// remove unloads a type or monitor, unless another has taken its name.
func (k *catalog) remove(t *types.Type) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.unswept.Store(true)
	if k.types[t.Name] != t {
		return false
	}
	delete(k.types, t.Name)
	delete(k.monitors, t.Name)
	delete(k.completed, t)
	if t.Kind != types.KindMonitor {
		k.deletions.Add(1)
		k.version.Add(1)
	}
	return true
}

func (k *catalog) gone(t *types.Type) bool { return k.lookup(t.Name) != t }

func (k *catalog) monitorsAmong(list []*types.Type) (monitors []*contexts.Monitor) {
	for _, t := range list {
		if m := k.monitor(t.Name); m != nil && m.Code.Type == t {
			monitors = append(monitors, m)
		}
	}
	return monitors
}

// nestedInAny reports whether t is declared inside one of the monitors in the list.
func (k *catalog) nestedInAny(t *types.Type, list []*types.Type) bool {
	return slices.ContainsFunc(list, func(outer *types.Type) bool { return outer.Name == k.enclosing(t) })
}

// enclosing returns the name of the monitor that t is declared in, if that is loaded, and otherwise "".
func (k *catalog) enclosing(t *types.Type) string {
	if dot := strings.LastIndexByte(t.Name, '.'); dot >= 0 && k.monitor(t.Name[:dot]) != nil {
		return t.Name[:dot]
	}
	return ""
}

// withUsers returns the types and all that depend on them, newest first.
func (k *catalog) withUsers(list []*types.Type) []*types.Type {
	users := map[*types.Type][]*types.Type{}
	for _, name := range k.names() {
		if t := k.lookup(name); t != nil {
			for _, used := range append(slices.Clip(t.Declaration.Uses), k.lookup(k.enclosing(t))) {
				users[used] = append(users[used], t)
			}
		}
	}
	found := map[*types.Type]bool{}
	for queue := slices.Clone(list); len(queue) > 0; queue = queue[1:] {
		if t := queue[0]; !found[t] {
			found[t], queue = true, append(queue, users[t]...)
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *types.Type) int { return byInjection(b, a) })
}
