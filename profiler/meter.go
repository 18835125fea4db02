package profiler

import (
	"maps"
	"sync"
	"time"
)

// maxTimedEntries bounds a Timekeeper, since clients come and go. Further nodes are added up by type.
const maxTimedEntries = 10_000

// Timekeeper collects the operations that are timed by the clock instead of sampled. It is safe for concurrent
// use, and a nil one ignores everything.
type Timekeeper struct {
	mu  sync.Mutex
	log NodeLog
}

// NewTimekeeper returns an empty Timekeeper.
func NewTimekeeper() *Timekeeper { return &Timekeeper{log: NodeLog{}} }

// Add adds to the cost of an operation.
func (k *Timekeeper) Add(e NodeEntry, cost NodeCost) {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if _, known := k.log[e]; !known && len(k.log) >= maxTimedEntries {
		e.File, e.Instance = "", "(others)"
	}
	k.log.Add(e, cost)
}

// Log returns a copy of what has been collected.
func (k *Timekeeper) Log() NodeLog {
	if k == nil {
		return NodeLog{}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return maps.Clone(k.log)
}

// Connected records that a source or sink has been connecting since the given time, and returns its meter.
func (k *Timekeeper) Connected(node Node, since time.Time) *Meter {
	if k == nil {
		return nil
	}
	k.Add(NodeEntry{PreExecute, node}, NodeCost{time.Since(since), 1})
	return &Meter{keeper: k, entry: NodeEntry{Execute, node}}
}

// Meter times the spells in which a source or sink handles events. It serves one goroutine at a time, and a nil
// one ignores everything.
type Meter struct {
	keeper *Timekeeper
	entry  NodeEntry
	since  time.Time
}

// Start begins a spell.
func (m *Meter) Start() {
	if m != nil {
		m.since = time.Now()
	}
}

// Stop ends the spell, if one has begun, and counts some events.
func (m *Meter) Stop(events int) {
	if m != nil {
		m.stop(events)
	}
}

func (m *Meter) stop(events int) {
	cost := NodeCost{Entries: int64(events)}
	if !m.since.IsZero() {
		cost.Time, m.since = time.Since(m.since), time.Time{}
	}
	m.keeper.Add(m.entry, cost)
}
