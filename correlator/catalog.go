package correlator

import (
	"maps"
	"slices"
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
	changing sync.Mutex // held through a whole injection or deletion

	mu       sync.RWMutex
	version  atomic.Uint64
	types    map[string]*types.Type // monitors too
	monitors map[string]*contexts.Monitor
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

func (k *catalog) removeMonitor(m *contexts.Monitor) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.types, m.Name())
	delete(k.monitors, m.Name())
}
