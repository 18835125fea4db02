package compat

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/internal/api"
)

// section is one list of engine_inspect. The layouts, with their columns out of line, are Apama's.
type section struct {
	flags, title string
	columns      []string
	layout       layout
	rows         func(*api.Inventory) [][]string
	// tight leaves out the empty line after the section.
	tight bool
}

// layout has the formats of a section's column names and rows.
type layout struct{ header, row string }

func sections() []section {
	counted := layout{"%-50s %s\n", "%-60s %s\n"}
	none := func(*api.Inventory) [][]string { return nil }
	return []section{
		{"-m --monitors", "Monitors", []string{"Name", "Num Sub Monitors"}, counted, monitorRows, true},
		{"-j --java", "Java Applications", []string{"Name", "Num Listeners"}, counted, none, false},
		{"-e --events", "Event Types", []string{"Name", "Num Event Templates"}, counted, typeRows, false},
		{"-t --timers", "Timers", []string{"Name", "Num Timers"}, counted, timerRows, false},
		{"-x --contexts", "Contexts", []string{"Name", "Queue Size", "Num Sub Monitors", "Channels"},
			layout{"%-37s %-12s %-18s %s\n", "%-44s %s               %s        %s\n"}, contextRows, false},
		{"-a --aggregates", "Aggregate Functions", []string{"Name"}, layout{"%s\n", "%s\n"}, aggregateRows, true},
		{"-R --receivers", "Receivers", []string{"Name", "Address", "Queue Size", "Channels"},
			layout{"%-35s %-37s %-12s %s\n", "%-35s %-44s %s     %s\n"}, receiverRows, true},
		{"-P --pluginReceivers", "Plugin Receivers", []string{"Name", "Queue Size", "Channels"},
			layout{header: "%-37s %-12s %s\n"}, none, false},
	}
}

func monitorRows(held *api.Inventory) (rows [][]string) {
	for _, m := range held.Monitors {
		rows = append(rows, []string{m.Name, strconv.Itoa(m.Instances)})
	}
	return rows
}

func typeRows(held *api.Inventory) (rows [][]string) {
	for _, t := range held.EventTypes {
		rows = append(rows, []string{t.Name, strconv.Itoa(t.Templates)})
	}
	return rows
}

func timerRows(held *api.Inventory) (rows [][]string) {
	add := func(kind string, count int) {
		if count > 0 {
			rows = append(rows, []string{kind, strconv.Itoa(count)})
		}
	}
	add("at", held.Timers.At)
	add("stream", held.Timers.Stream)
	add("wait", held.Timers.Wait)
	add("within", held.Timers.Within)
	return rows
}

func contextRows(held *api.Inventory) (rows [][]string) {
	for _, c := range held.Contexts {
		rows = append(rows, []string{c.Name, strconv.Itoa(c.Queue), strconv.Itoa(c.Instances), channelList(c.Channels)})
	}
	slices.SortStableFunc(rows, func(a, b []string) int { return strings.Compare(strings.ToLower(a[0]), strings.ToLower(b[0])) })
	return rows
}

func aggregateRows(held *api.Inventory) (rows [][]string) {
	for _, name := range held.Aggregates {
		rows = append(rows, []string{name})
	}
	return rows
}

func receiverRows(held *api.Inventory) (rows [][]string) {
	for _, r := range held.Receivers {
		rows = append(rows, []string{r.Name, r.Address, strconv.Itoa(r.Queue), channelList(r.Channels)})
	}
	return rows
}

// channelList puts a space after each name, as Apama does.
func channelList(names []string) string {
	var list strings.Builder
	for _, name := range names {
		if name != "" {
			list.WriteString(name + " ")
		}
	}
	return list.String()
}

type inspectCommand struct {
	remote
	chosen []string // titles
	raw    bool
}

func (c *inspectCommand) flags() []option {
	var own []option
	for _, s := range sections() {
		own = append(own, action(s.flags, "List the "+strings.ToLower(s.title)+".", func() { c.chosen = append(c.chosen, s.title) }))
	}
	return c.with(append(own, toggle("-r --raw", "Write CSV, with the section's title first in each row.", &c.raw))...)
}

func (c *inspectCommand) run(ctx context.Context, tool string, operands []string) error {
	if err := noOperands(operands); err != nil {
		return err
	}
	held, err := c.dial(tool).Inspect(ctx)
	if err != nil {
		return err
	}
	write := section.writeTable
	if c.raw {
		write = section.writeRaw
	}
	for _, s := range sections() {
		if c.chosen == nil || slices.Contains(c.chosen, s.title) {
			if err := write(s, &held); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s section) writeTable(held *api.Inventory) error {
	var table strings.Builder
	line := func(format string, cells []string, show func(string) string) {
		shown := make([]any, len(cells))
		for i, cell := range cells {
			shown[i] = show(cell)
		}
		fmt.Fprintf(&table, format, shown...)
	}
	fmt.Fprintf(&table, "\n%s\n%s\n", s.title, strings.Repeat("=", len(s.title)))
	line(s.layout.header, s.columns, api.Printable)
	line(s.layout.header, s.columns, func(name string) string { return strings.Repeat("-", len(name)) })
	for _, row := range s.rows(held) {
		line(s.layout.row, row, api.Printable)
	}
	if !s.tight {
		table.WriteByte('\n')
	}
	return printf("%s", &table)
}

func (s section) writeRaw(held *api.Inventory) error {
	var records [][]string
	for _, row := range s.rows(held) {
		record := []string{s.title}
		for _, cell := range row {
			record = append(record, inert(strings.TrimSuffix(cell, " ")))
		}
		records = append(records, record)
	}
	return csv.NewWriter(os.Stdout).WriteAll(records)
}
