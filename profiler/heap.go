package profiler

import "time"

// Heap is the memory that monitor instances can reach. An object that is shared counts once, for whatever reached
// it first.
type Heap struct {
	Time     time.Time
	Monitors []HeapMonitor // largest first
	Rows     []HeapRow     // largest first
}

// HeapMonitor is the total of one monitor.
type HeapMonitor struct {
	Name                 string
	Persistent           bool
	Instances, Listeners int64
	Objects, Bytes       int64
	// Overhead is the engine's own memory for the instances, their listeners and their queries. Bytes leaves it out.
	Overhead int64
}

// HeapRow is the objects of one type that one holder keeps alive, added up over a context's instances.
type HeapRow struct {
	HeapKey
	Objects, Bytes int64
	// Elements is the total length of the sequences, dictionaries or windows.
	Elements int64
}

// HeapKey is what tells rows apart.
type HeapKey struct {
	Monitor     string
	ContextID   int64
	ContextName string
	Instance    int64 // 0 unless the heap was taken by instance
	// Variable is the name of a global. What a listener or query keeps has "(on)" or "(from)", and the record of
	// the globals itself "(globals)". File and Line are those of the declaration or statement.
	Variable string
	File     string
	Line     int
	Type     string
}
