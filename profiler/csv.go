package profiler

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// WriteCSV writes Apama's profile report, with rows for each context.
func (p *Profile) WriteCSV(w io.Writer) error {
	records := [][]string{p.csvHeader()}
	for _, context := range p.contexts {
		for _, r := range p.rows(context) {
			records = append(records, r.csvRecord(strconv.FormatInt(context.ID, 10), context.Name))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// WriteTotalCSV writes the same report added up over all contexts. The two
// context columns are blank.
func (p *Profile) WriteTotalCSV(w io.Writer) error {
	records := [][]string{p.csvHeader()}
	for _, r := range p.rows(p.contexts...) {
		records = append(records, r.csvRecord("", ""))
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (p *Profile) csvHeader() []string {
	return []string{
		"Context ID", "Context name", "Location", "Filename and line number", "Cumulative time", "CPU time",
		"Empty", "Non-Idle", "Idle", "Runnable", "Plugin", "Blocked", "Total ticks:" + strconv.FormatInt(p.ticks, 10),
	}
}

func (r *row) csvRecord(contextID, contextName string) []string {
	record := appendNumbers(
		[]string{contextID, TextCell(contextName), TextCell(r.String()), TextCell(position(r.action.File, r.action.StartLine))},
		r.cumulative, r.own[Running], r.own[Empty], r.ownBusyTicks(), r.own[Idle], r.own[Runnable], r.own[Plugin], r.own[Blocked],
	)
	// Strict readers want a cell under the header's total.
	return append(record, "")
}

func appendNumbers(record []string, numbers ...int64) []string {
	for _, n := range numbers {
		record = append(record, strconv.FormatInt(n, 10))
	}
	return record
}

// position is empty for what has no source.
func position(file string, line int) string {
	if file == "" {
		return ""
	}
	return file + ":" + strconv.Itoa(line)
}

// TextCell puts an apostrophe before the text of a CSV cell that a spreadsheet would run as a formula.
func TextCell(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 || strings.IndexAny(text, "\t\r\n") == 0 {
		return "'" + text
	}
	return text
}
