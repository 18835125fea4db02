package compat

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/profiler"
)

// counter is one value of a reading: its key in api.Status.Values, its raw title, and its label and place in
// the block form.
type counter struct {
	key, title, label string
	place             int
}

// counters is in the order of the raw form.
var counters = [...]counter{
	{"uptime", "Uptime (ms)", "Uptime(ms)", 1},
	{"numContexts", "# Contexts", "Number of contexts", 2},
	{"numMonitors", "# Monitors", "Number of monitors", 3},
	{"numProcesses", "# Sub-monitors", "Number of sub-monitors", 4},
	{"numJavaApplications", "# Java Apps", "Number of java applications", 5},
	{"numListeners", "# Listeners", "Number of listeners", 6},
	{"numSubListeners", "# Sub-listeners", "Number of sub-listeners", 7},
	{"numEventTypes", "# Event Types", "Number of event types", 8},
	{"numQueuedInput", "Input Queue", "Events on input queue", 9},
	{"numReceived", "# Received Events", "Events received", 10},
	{"numQueuedFastTrack", "Route Queue", "Events on internal queue", 12},
	{"numFastTracked", "# Routed Events", "Events routed internally", 13},
	{"numConsumers", "# Consumers", "Number of consumers", 14},
	{"numOutEventsQueued", "Output Queue", "Events on output queue", 15},
	{"numEmits", "# Created Output Events", "Output events created", 16},
	{"numOutEventsSent", "# Sent Output Events", "Output events sent", 17},
	{"numProcessed", "# Processed Events", "Events processed", 11},
	{"mostBackedUpInputContext", "Most backed up context", "Slowest context name", 18},
	{"mostBackedUpICQueueSize", "Backed up context queue", "Slowest context queue size", 19},
	{"slowestReceiver", "Slowest receiver", "Slowest receiver name", 20},
	{"slowestReceiverQueueSize", "Slowest receiver queue", "Slowest receiver queue size", 21},
}

type watchCommand struct {
	remote
	output                outputFile
	interval              int // in milliseconds
	raw, title, once, all bool
	titled                []string // the last title line, which changes when user values come and go
}

func (c *watchCommand) flags() []option {
	c.interval = 1000
	return c.with(
		integer("-i --interval", "MS", "The time between readings. The default is 1000.", &c.interval, 1, math.MaxInt32),
		c.output.flag(),
		toggle("-r --raw", "Write each reading as one line of CSV.", &c.raw),
		toggle("-t --title", "Write the titles of the columns first. It implies --raw.", &c.title),
		toggle("-o --once", "Take one reading.", &c.once),
		toggle("-a --all", "Add the values that programs have set.", &c.all),
	)
}

func (c *watchCommand) run(ctx context.Context, tool string, operands []string) error {
	if err := noOperands(operands); err != nil {
		return err
	}
	return errors.Join(c.watch(ctx, c.dial(tool)), c.output.close())
}

func (c *watchCommand) watch(ctx context.Context, target *client.Client) error {
	for ticks := time.Tick(time.Duration(c.interval) * time.Millisecond); ; <-ticks {
		status, err := target.Status(ctx)
		if err != nil {
			return err
		}
		if err := c.output.create(); err != nil {
			return err
		}
		if !c.all {
			status.User = nil
		}
		if c.raw || c.title {
			err = c.writeRaw(&status)
		} else {
			_, err = io.WriteString(&c.output, block(&status))
		}
		if err != nil || c.once {
			return err
		}
	}
}

func (c *watchCommand) writeRaw(status *api.Status) error {
	var titles, row []string
	values := status.Values()
	for _, counter := range counters {
		titles, row = append(titles, counter.title), append(row, inert(values[counter.key]))
	}
	for _, name := range slices.Sorted(maps.Keys(status.User)) {
		titles, row = append(titles, inert(name)), append(row, inert(status.User[name]))
	}
	rows := [][]string{row}
	if c.title && !slices.Equal(titles, c.titled) {
		c.titled, rows = titles, [][]string{titles, row}
	}
	return csv.NewWriter(&c.output).WriteAll(rows)
}

func block(status *api.Status) string {
	var lines strings.Builder
	add := func(label, value string) {
		fmt.Fprintf(&lines, "%-28s %s\n", api.Printable(label)+":", api.Printable(value))
	}
	values := status.Values()
	for _, counter := range slices.SortedFunc(slices.Values(counters[:]), func(a, b counter) int { return a.place - b.place }) {
		add(counter.label, values[counter.key])
	}
	for _, name := range slices.Sorted(maps.Keys(status.User)) {
		add(name, status.User[name])
	}
	return lines.String() + "\n"
}

// inert puts an apostrophe before a CSV cell that a spreadsheet would run as a formula. A number stays one.
func inert(cell string) string {
	if _, err := strconv.ParseFloat(cell, 64); err != nil {
		return profiler.TextCell(cell)
	}
	return cell
}
