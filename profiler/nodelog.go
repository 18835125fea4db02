package profiler

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"
)

// Operation is a phase in the life of a node.
type Operation uint8

// The operations, in the order that a node goes through them.
const (
	Prepare    Operation = iota // compiling
	PreExecute                  // globals and onload, or connecting
	Execute                     // handling events
)

// String returns the operation's code in a node log.
func (o Operation) String() string { return [...]string{"PR", "PX", "NX"}[o] }

// Node is a monitor in one context, a source or a sink.
type Node struct {
	Type     string // the monitor's name, or the kind of source or sink
	File     string
	Instance string
}

// NodeEntry is one operation of one node.
type NodeEntry struct {
	Operation Operation
	Node
}

// NodeCost is how long an operation has taken in all, and how often it was entered.
type NodeCost struct {
	Time    time.Duration
	Entries int64
}

// NodeLog is the cost of each operation of each node.
type NodeLog map[NodeEntry]NodeCost

// Add adds to the cost of an operation.
func (l NodeLog) Add(e NodeEntry, cost NodeCost) {
	l[e] = NodeCost{l[e].Time + cost.Time, l[e].Entries + cost.Entries}
}

// WriteByInstance writes a row for each operation of each node. Times are in milliseconds.
func (l NodeLog) WriteByInstance(w io.Writer) error {
	return l.write(w, []string{"FILENAME", "NODE INSTANCE"}, func(n Node) []string { return []string{TextCell(n.File), TextCell(n.Instance)} })
}

// WriteByType writes the same, added up over the nodes of each type.
func (l NodeLog) WriteByType(w io.Writer) error {
	sums := NodeLog{}
	for e, cost := range l {
		sums.Add(NodeEntry{e.Operation, Node{Type: e.Type}}, cost)
	}
	return sums.write(w, []string{"NODE TYPE"}, func(n Node) []string { return []string{TextCell(n.Type)} })
}

func (l NodeLog) write(w io.Writer, columns []string, cells func(Node) []string) error {
	entries := slices.SortedFunc(maps.Keys(l), func(a, b NodeEntry) int {
		return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(a.Type, b.Type), cmp.Compare(a.File, b.File), cmp.Compare(a.Instance, b.Instance))
	})
	records := [][]string{slices.Concat([]string{"OPERATION"}, columns, []string{"TIME", "ENTRIES"})}
	for _, e := range entries {
		milliseconds := strconv.FormatFloat(l[e].Time.Seconds()*1000, 'f', 3, 64)
		records = append(records, appendNumbers(slices.Concat([]string{e.Operation.String()}, cells(e.Node), []string{milliseconds}), l[e].Entries))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// Share is the processor time of the samples that have a context, monitor and outermost frame in common.
type Share struct {
	ContextID            int64
	ContextName, Monitor string
	Root                 Frame
	Time                 time.Duration
}

// Shares yields the profile's processor time in parts. Several can be alike.
func (p *Profile) Shares(yield func(Share) bool) {
	for _, s := range p.stacks {
		ids := s.path.frameIDs()
		share := Share{s.contextID, s.contextName, s.monitor, p.frames[ids[len(ids)-1]], time.Duration(s.ticks) * p.period()}
		if s.state.usesCPU() && !yield(share) {
			return
		}
	}
}
