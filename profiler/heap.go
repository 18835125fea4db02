package profiler

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
)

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

// WritePprof writes the rows as stacks of monitor, variable and type.
func (h *Heap) WritePprof(w io.Writer) error {
	counts := Counts{Columns: []Column{{"inuse_objects", "count"}, {"inuse_space", "bytes"}}}
	for _, r := range h.Rows {
		holder := r.Variable
		if holder[0] == '(' {
			holder += " " + position(r.File, r.Line)
		}
		counts.Rows = append(counts.Rows, Count{
			Stack:  []Frame{{Action: r.Type}, {Owner: r.Monitor, Action: holder, File: r.File, StartLine: r.Line, Line: r.Line}, {Action: r.Monitor}},
			Labels: map[string][]string{"context": {r.ContextName}, "monitor": {r.Monitor}, "type": {r.Type}},
			Values: []int64{r.Objects, r.Bytes},
		})
	}
	return counts.WritePprof(w)
}

// WriteOverview writes Apama's report with a row for each monitor.
func (h *Heap) WriteOverview(w io.Writer) error {
	records := [][]string{{"Monitor", "Monitor instances", "EPL objects", "Listeners", "Bytes", "Overhead bytes"}}
	for _, m := range h.Monitors {
		records = append(records, appendNumbers([]string{TextCell(m.Name)}, m.Instances, m.Objects, m.Listeners, m.Bytes, m.Overhead))
	}
	return h.writeCSV(w, records)
}

// WriteMonitorDetail writes Apama's report with a row for each type in a monitor, or with "" in every monitor.
func (h *Heap) WriteMonitorDetail(w io.Writer, monitor string) error {
	records := [][]string{{"Monitor", "Persistent", "EPL type", "EPL objects", "Bytes"}}
	cells := h.typeCells()
	for _, r := range h.sum(monitor, func(k HeapKey) HeapKey { return HeapKey{Monitor: k.Monitor, Type: k.Type} }) {
		records = append(records, appendNumbers(cells(r), r.Objects, r.Bytes))
	}
	return h.writeCSV(w, records)
}

// WriteInstanceDetail is WriteMonitorDetail for each instance. The heap must have been taken by instance.
func (h *Heap) WriteInstanceDetail(w io.Writer, monitor string) error {
	records := [][]string{{"Monitor", "Persistent", "EPL type", "Context name", "Context ID", "Monitor instance ID", "EPL objects", "Bytes"}}
	cells := h.typeCells()
	for _, r := range h.sum(monitor, func(k HeapKey) HeapKey { k.Variable, k.File, k.Line = "", "", 0; return k }) {
		records = append(records, appendNumbers(append(cells(r), TextCell(r.ContextName)), r.ContextID, r.Instance, r.Objects, r.Bytes))
	}
	return h.writeCSV(w, records)
}

// typeCells returns the function that starts a record of either detailed report.
func (h *Heap) typeCells() func(HeapRow) []string {
	persistent := map[string]bool{}
	for _, m := range h.Monitors {
		persistent[m.Name] = m.Persistent
	}
	return func(r HeapRow) []string {
		return []string{TextCell(r.Monitor), strconv.FormatBool(persistent[r.Monitor]), TextCell(r.Type)}
	}
}

// sum adds up a monitor's rows under coarser keys, and puts the largest first.
func (h *Heap) sum(monitor string, coarsen func(HeapKey) HeapKey) (rows []HeapRow) {
	places := map[HeapKey]int{}
	for _, r := range h.Rows {
		if monitor != "" && r.Monitor != monitor {
			continue
		}
		key := coarsen(r.HeapKey)
		at, known := places[key]
		if !known {
			at, places[key] = len(rows), len(rows)
			rows = append(rows, HeapRow{HeapKey: key})
		}
		rows[at].Objects += r.Objects
		rows[at].Bytes += r.Bytes
	}
	slices.SortStableFunc(rows, func(a, b HeapRow) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return rows
}

func (h *Heap) writeCSV(w io.Writer, records [][]string) error {
	if _, err := fmt.Fprintf(w, "//weir EPL memory profile at %s\n", h.Time.Format("2006-01-02 15:04:05.000")); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(records)
}
