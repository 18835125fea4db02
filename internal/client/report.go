package client

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/weir-epl/weir/internal/api"
)

// table lines up rows of cells.
type table struct {
	text    strings.Builder
	columns *tabwriter.Writer
}

func (t *table) row(cells ...any) {
	if t.columns == nil {
		t.columns = tabwriter.NewWriter(&t.text, 0, 0, 2, ' ', 0)
	}
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = strings.Map(visible, fmt.Sprint(cell))
	}
	_, _ = fmt.Fprintln(t.columns, strings.TrimRight(strings.Join(texts, "\t"), "\t"))
}

// visible keeps a program's text from moving the cursor or the columns.
func visible(r rune) rune {
	if strconv.IsPrint(r) {
		return r
	}
	return ' '
}

// section starts a group of rows, unless it would have none.
func (t *table) section(rows int, headings ...any) {
	if rows == 0 {
		return
	}
	if t.columns != nil {
		t.row()
	}
	t.row(headings...)
}

func (t *table) String() string {
	if t.columns != nil {
		_ = t.columns.Flush()
	}
	return t.text.String()
}

// StatusTable lays a reading out for people, with each figure's key in the status line. Given the reading before
// it, the table has rates too.
func StatusTable(now, before *api.Status) string {
	var t table
	row := func(label, key string, value any) { t.row(label, key, value) }
	total := func(label, key string, count func(*api.Status) int64) {
		rate := ""
		if before != nil && now.Uptime > before.Uptime {
			rate = grouped((count(now)-count(before))*1000/(now.Uptime-before.Uptime)) + "/s"
		}
		t.row(label, key, grouped(count(now)), rate)
	}
	row("Uptime", "", (time.Duration(now.Uptime) * time.Millisecond).Round(time.Second))
	row("Memory", "pm", grouped(now.ResidentKB/1024)+" MiB")
	row("Contexts", "nctx", grouped(now.Contexts))
	row("Monitors", "", grouped(now.Monitors))
	row("Monitor instances", "sm", grouped(now.Instances))
	row("Listeners", "ls", grouped(now.Listeners))
	row("Timers", "", grouped(now.Timers))
	row("Receivers", "nc", grouped(now.Receivers))
	total("Events received", "rx", func(s *api.Status) int64 { return s.Received })
	total("Events routed", "rt", func(s *api.Status) int64 { return s.Routed })
	total("Events processed", "", func(s *api.Status) int64 { return s.Processed })
	total("Events delivered", "tx", func(s *api.Status) int64 { return s.Delivered })
	total("Lines rejected", "", func(s *api.Status) int64 { return s.Rejected })
	total("Uncaught exceptions", "", func(s *api.Status) int64 { return s.Uncaught })
	row("Input queue", "iq", grouped(now.InputQueue))
	row("Route queue", "rq", grouped(now.RouteQueue))
	row("Output queue", "oq", grouped(now.OutputQueue))
	if now.SlowestContext != api.None {
		row("Slowest context", "lcn", fmt.Sprintf("%s: %s queued, %.1f s behind", now.SlowestContext, grouped(now.SlowestContextQueue), now.SlowestContextLag))
	}
	if now.SlowestReceiver != api.None {
		row("Slowest receiver", "srn", fmt.Sprintf("%s: %s queued", now.SlowestReceiver, grouped(now.SlowestReceiverQueue)))
	}
	t.section(len(now.Unheard), "CHANNEL WITHOUT A SUBSCRIBER", "INPUT")
	for _, channel := range slices.Sorted(maps.Keys(now.Unheard)) {
		t.row(strconv.Quote(channel), grouped(now.Unheard[channel]))
	}
	t.section(len(now.User), "USER STATUS", "VALUE")
	for _, key := range slices.Sorted(maps.Keys(now.User)) {
		t.row(key, now.User[key])
	}
	return t.String()
}

// grouped writes a count with commas between the thousands.
func grouped[N int | int64](n N) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// InventoryTable lays out what a correlator holds, leaving out the sections that are empty.
func InventoryTable(held api.Inventory) string {
	var t table
	t.section(len(held.Monitors), "MONITOR", "INSTANCES", "FILE")
	for _, m := range held.Monitors {
		t.row(m.Name, m.Instances, m.File)
	}
	t.section(len(held.EventTypes), "EVENT TYPE", "TEMPLATES", "FIELDS")
	for _, e := range held.EventTypes {
		fields := make([]string, len(e.Fields))
		for i, f := range e.Fields {
			fields[i] = f.Type + " " + f.Name
		}
		t.row(e.Name, e.Templates, strings.Join(fields, "; "))
	}
	t.section(len(held.Aggregates), "AGGREGATE")
	for _, name := range held.Aggregates {
		t.row(name)
	}
	t.section(len(held.Contexts), "CONTEXT", "ID", "PUBLIC", "INSTANCES", "QUEUE", "CHANNELS")
	for _, c := range held.Contexts {
		t.row(c.Name, c.ID, yesOrNo(c.Public), c.Instances, c.Queue, quoted(c.Channels))
	}
	t.section(len(held.Listeners), "ON STATEMENT", "OWNER", "CONTEXT", "ALIVE", "CREATED", "FIRED")
	for _, l := range held.Listeners {
		t.row(fmt.Sprintf("%s:%d", l.File, l.Line), l.Owner, l.Context, l.Alive, l.Created, l.Fired)
	}
	if timers := held.Timers; timers != (api.Timers{}) {
		t.section(1, "TIMERS", "WAIT", "WITHIN", "AT", "STREAM")
		t.row("pending", timers.Wait, timers.Within, timers.At, timers.Stream)
	}
	t.section(len(held.Connections), "CONNECTION", "ROLE", "TRANSPORT", "STATE", "EVENTS", "BYTES", "ERRORS", "LAST ERROR")
	for _, c := range held.Connections {
		t.row(c.Name, c.Role, c.Transport, c.State, c.Events, c.Bytes, c.Errors, api.Printable(c.LastError))
	}
	t.receivers(held.Receivers)
	return t.String()
}

func (t *table) receivers(list []api.Receiver) {
	t.section(len(list), "RECEIVER", "ADDRESS", "QUEUE", "SLOW", "CHANNELS")
	for _, r := range list {
		t.row(r.Name, r.Address, r.Queue, yesOrNo(r.Slow), DescribeChannels(r.Channels))
	}
}

// ConnectionsTable lays out a correlator's links, senders and receivers.
func ConnectionsTable(c api.Connections) string {
	var t table
	t.section(len(c.Links), "SOURCE", "PORT", "MODE", "CONNECTED", "CHANNELS")
	for _, l := range c.Links {
		mode := "legacy"
		if l.Parallel {
			mode = "parallel"
		}
		t.row(l.Host, l.Port, mode, yesOrNo(l.Connected), DescribeChannels(l.Channels))
	}
	t.section(len(c.Senders), "SENDER", "ADDRESS")
	for _, s := range c.Senders {
		t.row(s.Name, s.Address)
	}
	t.receivers(c.Receivers)
	return t.String()
}

// DescribeChannels words the channels of a subscription.
func DescribeChannels(channels []string) string {
	if len(channels) == 0 || slices.Contains(channels, "") {
		return "all channels"
	}
	return quoted(channels)
}

func quoted(names []string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = strconv.Quote(name)
	}
	return strings.Join(texts, ", ")
}

func yesOrNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}
