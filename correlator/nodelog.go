package correlator

import (
	"fmt"
	"time"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/bytecode"
)

// The node types that are not monitors, sources or sinks.
const (
	engineNode = "(engine)" // matching, timers, queues and garbage collection
	typesNode  = "(types)"  // the event types and aggregates of a file
)

// NodeWatch times the monitors, sources and sinks of a correlator.
type NodeWatch struct {
	c     *Correlator
	watch *ProfileWatch
}

// WatchNodes starts a NodeWatch, which samples as WatchProfile does. Call it once, before the first injection.
func (c *Correlator) WatchNodes() *NodeWatch {
	c.profile.timekeeper.Store(profiler.NewTimekeeper())
	return &NodeWatch{c, c.WatchProfile(0)}
}

// Timekeeper is where sources and sinks report their work. Without a NodeWatch it is nil, and so does nothing.
func (c *Correlator) Timekeeper() *profiler.Timekeeper { return c.profile.timekeeper.Load() }

func monitorNode(name, file, contextName string, contextID int64) profiler.Node {
	instance := fmt.Sprintf("%s in %s (%d)", name, contextName, contextID)
	if contextID == EndedContexts {
		instance = name + " (ended)"
	}
	return profiler.Node{Type: name, File: file, Instance: instance}
}

// noteCompiled divides the time that an injection took to compile among its monitors, by the size of their source.
func (c *Correlator) noteCompiled(units []*bytecode.Unit, started time.Time) {
	keeper := c.Timekeeper()
	if keeper == nil {
		return
	}
	elapsed, total := time.Since(started), 0
	sizeOf := func(t *types.Type) int { return int(t.Declaration.Span.End - t.Declaration.Span.Start) }
	sizes := map[profiler.Node]int{}
	for _, unit := range units {
		for _, t := range unit.Types {
			sizes[profiler.Node{Type: typesNode, File: unit.Source.Name, Instance: typesNode}] += sizeOf(t)
			total += sizeOf(t)
		}
		for _, m := range unit.Monitors {
			node := monitorNode(m.Type.Name, unit.Source.Name, c.main.ref.Name, c.main.ref.ID)
			sizes[node] += sizeOf(m.Type)
			total += sizeOf(m.Type)
			keeper.Add(profiler.NodeEntry{Operation: profiler.PreExecute, Node: node}, profiler.NodeCost{Entries: 1})
		}
	}
	for node, size := range sizes {
		share := time.Duration(float64(elapsed) * float64(size) / float64(max(total, 1)))
		keeper.Add(profiler.NodeEntry{Operation: profiler.Prepare, Node: node}, profiler.NodeCost{Time: share, Entries: 1})
	}
}

// Stop ends the watch and returns the log. A monitor's entries for handling events are the firings of its listeners.
func (w *NodeWatch) Stop() profiler.NodeLog {
	profile, log := w.watch.Stop(), w.c.Timekeeper().Log()
	files := map[string]string{}
	for e := range log {
		if e.Operation == profiler.Prepare {
			files[e.Type] = e.File
		}
	}
	entryOf := func(op profiler.Operation, monitor, contextName string, contextID int64) profiler.NodeEntry {
		return profiler.NodeEntry{Operation: op, Node: monitorNode(monitor, files[monitor], contextName, contextID)}
	}
	for _, s := range w.c.Statements() {
		if s.Listener != nil {
			log.Add(entryOf(profiler.Execute, s.Monitor, s.ContextName, s.Context), profiler.NodeCost{Entries: s.Fired})
		}
	}
	engine := profiler.NodeEntry{Operation: profiler.Execute, Node: profiler.Node{Type: engineNode, Instance: engineNode}}
	log.Add(engine, profiler.NodeCost{Entries: w.c.Status().Processed})
	for share := range profile.Shares {
		entry := entryOf(profiler.Execute, share.Monitor, share.ContextName, share.ContextID)
		_, counted := log[entry]
		switch ended := entryOf(profiler.Execute, share.Monitor, "", EndedContexts); {
		case share.Monitor == "":
			entry = engine
		case share.Root.Action == bytecode.StartupName:
			entry.Operation = profiler.PreExecute
		case !counted && log[ended].Entries > 0: // the time goes where the counts have gone
			entry = ended
		}
		log.Add(entry, profiler.NodeCost{Time: share.Time})
	}
	return log
}
