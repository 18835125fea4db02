package main

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"strings"
	"text/tabwriter"
)

type report struct {
	Go       string   `json:"go"`
	Platform string   `json:"platform"`
	Cores    int      `json:"cores"`
	Pinned   bool     `json:"pinned"`
	Quick    bool     `json:"quick"`
	Runs     int      `json:"runs"`
	Results  []result `json:"results"`
}

func (r *runner) report(results []result) report {
	return report{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, runtime.NumCPU(), r.canPin, r.quick, r.runs, results}
}

func writeJSON(w io.Writer, r report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func writeTable(w io.Writer, r report) error {
	var table, notes strings.Builder
	fmt.Fprintf(&table, "%s, %s, cores: %d, runs: %d\n\n", r.Go, r.Platform, r.Cores, r.Runs)
	table.WriteString("ROW\tCONTENDER\tMEDIAN\tSPREAD\tALLOCS/EVENT\tWEIR'S RATIO\tTARGET\n")
	if !r.Pinned {
		notes.WriteString("No row is pinned to a core: taskset is not installed.\n")
	}
	if r.Quick {
		notes.WriteString("This is a quick run: its figures mean little.\n")
	}
	for _, result := range r.Results {
		name := result.Row
		for i, f := range result.Figures {
			fmt.Fprintf(&table, "%s\t%s\t%s\t%s\n", name, f.Contender, f.cells(result.Unit), result.targetCell(i))
			name = ""
			if f.Error != "" {
				fmt.Fprintf(&notes, "%s on %s failed: %s\n", result.Row, f.Contender, f.Error)
			}
			if note := f.Contender + " is " + f.LeftOut + "\n"; f.LeftOut != "" && !strings.Contains(notes.String(), note) {
				notes.WriteString(note)
			}
		}
	}
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintf(aligned, "%s\n%s", &table, &notes); err != nil {
		return err
	}
	return aligned.Flush()
}

// cells returns the median, spread, allocations and ratio.
func (f figure) cells(u unit) string {
	switch {
	case f.Error != "":
		return "FAILED\t\t\t"
	case f.LeftOut != "":
		return "left out\t\t\t"
	}
	var spread, allocs, ratio string
	if f.Max > f.Min {
		spread = fmt.Sprintf("%.0f%%", 100*(f.Max-f.Min)/f.Median)
	}
	if f.Allocs != nil {
		allocs = fmt.Sprintf("%.2f", *f.Allocs)
	}
	if f.Ratio > 0 {
		ratio = fmt.Sprintf("%.2fx", f.Ratio)
	}
	return fmt.Sprintf("%.2f %s\t%s\t%s\t%s", f.Median, u, spread, allocs, ratio)
}

// targetCell returns the target that belongs beside a figure: a peer's, or beside the first an absolute one.
func (r result) targetCell(figure int) string {
	for _, v := range r.Targets {
		switch {
		case v.Peer == r.Figures[figure].Contender:
			return fmt.Sprintf("%gx: %s", v.Bound, v.Outcome)
		case v.Peer == "" && figure == 0:
			return fmt.Sprintf("%g %s: %s", v.Bound, r.Unit, v.Outcome)
		}
	}
	return ""
}
