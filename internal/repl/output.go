package repl

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/vm/value"
)

// An entry reports to its session by printing the session's name, one of these words, and a text. A print keeps
// its place among the entry's other output and, unlike an event, reaches none of the correlator's receivers.
const (
	valueReport = "value" // a sequence that holds the value of an expression
	eventReport = "event" // a sequence that holds an event to send
	errorReport = "error"
	frameReport = "frame"
)

const (
	// sessionPrefix starts the names of all that sessions make for themselves.
	sessionPrefix = "weir$repl$"
	sessionName   = `weir\$repl\$[0-9a-f]+`
	entryMonitor  = `(?:[\w$.]+\.)?` + sessionName + `_(\d+)`
	// maxChannels bounds the channels that are remembered, since a program can make one up for every event.
	maxChannels = 1000
)

var (
	reportPattern   = regexp.MustCompile(`(?s)^(` + sessionName + `) (\w+) (.*)`)
	monitorPattern  = regexp.MustCompile(entryMonitor)
	instancePattern = regexp.MustCompile(entryMonitor + ` \[\d+\] `)
	headlinePattern = regexp.MustCompile(`(?s)^Error on line (\d+) of monitor ` + entryMonitor + `: (.*) - <entry \d+>$`)
	framePattern    = regexp.MustCompile(`^\t` + entryMonitor + `\.(\S+) `)
)

// output shows what the correlator and the session have to say. It is safe for concurrent use.
type output struct {
	session string
	broken  func(error)

	mu             sync.Mutex
	stdout, stderr io.Writer
	redraw         func() // set while a prompt is on the screen
	failed         bool
	outcome        outcome
	watch          watch
	seen           map[string]bool // the channels that have had output
}

// outcome is what the running entry has reported.
type outcome struct {
	event string
	threw bool
}

// watch chooses output events. The zero value takes those that no context receives.
type watch struct {
	all, none bool
	channels  []string
}

func (w watch) takes(n api.Notice) bool {
	if len(w.channels) > 0 {
		return slices.Contains(w.channels, n.Channel)
	}
	return w.all || !w.none && !n.Heard
}

func (o *output) locked(fn func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	fn()
}

// write puts lines above the prompt, if there is one.
func (o *output) write(to io.Writer, lines string) {
	if o.redraw != nil {
		const eraseLine = "\r\x1b[K"
		_, _ = io.WriteString(o.stdout, eraseLine)
		defer o.redraw()
	}
	if _, err := io.WriteString(to, lines+"\n"); err != nil && to == o.stdout {
		o.broken(sources.FileError("write", "standard output", err))
	}
}

func (o *output) result(lines string) { o.locked(func() { o.write(o.stdout, lines) }) }

func (o *output) notice(format string, args ...any) {
	o.locked(func() { o.write(o.stderr, plain(fmt.Sprintf(format, args...))) })
}

func (o *output) fail(message string) {
	o.locked(func() {
		o.failed = true
		o.write(o.stderr, plain(message))
	})
}

func (o *output) takeOutcome() (taken outcome) {
	o.locked(func() { taken, o.outcome = o.outcome, outcome{} })
	return taken
}

func (o *output) threw() (threw bool) {
	o.locked(func() { threw = o.outcome.threw })
	return threw
}

// plain calls the monitors of entries by the entries' names.
func plain(text string) string {
	return monitorPattern.ReplaceAllString(instancePattern.ReplaceAllString(text, ""), "<entry $1>")
}

func quoted(channel string) string { return string(value.AppendQuoted(nil, channel)) }

func (o *output) show(n api.Notice) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch n.Kind {
	case api.NoticePrint:
		if report := reportPattern.FindStringSubmatch(n.Text); report == nil {
			o.write(o.stdout, n.Text)
		} else if report[1] == o.session {
			o.showReport(report[2], report[3])
		}
	case api.NoticeEvent:
		if len(o.seen) < maxChannels {
			o.seen[n.Channel] = true
		}
		if o.watch.takes(n) {
			o.write(o.stdout, quoted(n.Channel)+","+n.Text)
		}
	case api.NoticeLog:
		o.showLog(n)
	case api.NoticeLost:
		o.write(o.stderr, fmt.Sprintf("%d lines were left out here, because they came faster than they could be shown", n.Lost))
	}
}

func (o *output) showReport(kind, text string) {
	item := strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	switch kind {
	case valueReport:
		o.write(o.stdout, plain(item))
	case eventReport:
		o.outcome.event = item
	case errorReport:
		o.failed, o.outcome.threw = true, true
		o.write(o.stderr, "exception: "+text)
	case frameReport:
		o.showFrame(text)
	}
}

// showFrame keeps, of an entry's frames, only the actions that the user declared.
func (o *output) showFrame(line string) {
	if frame := framePattern.FindStringSubmatch(line); frame == nil {
		o.write(o.stderr, line)
	} else if action := frame[2]; action != "onload()" && !strings.HasPrefix(action, "::") {
		o.write(o.stderr, "\t"+action)
	}
}

func (o *output) showLog(n api.Notice) {
	own := n.Monitor == "" // the correlator's, as opposed to a log statement's
	switch headline := headlinePattern.FindStringSubmatch(n.Text); {
	case own && strings.HasPrefix(n.Text, "<trace>"):
		o.write(o.stderr, plain(n.Text))
	case own && !slices.Contains([]string{"WARN", "ERROR", "FATAL"}, n.Level), own && strings.HasSuffix(n.Text, "] Stack dump:"):
	case own && strings.HasPrefix(n.Text, "\t"):
		o.showFrame(n.Text)
	case own && strings.Contains(n.Text, `sender "`+ClientName+`"`):
		// It is about a rejected line, whose sender has had the cause in the reply.
	case own && headline != nil:
		o.failed = true
		o.write(o.stderr, fmt.Sprintf("exception in <entry %s>, whose listeners have ended: %s", headline[2], headline[3]))
	default:
		o.failed = o.failed || own && strings.HasPrefix(n.Text, "Error ")
		message := correlator.LogEntry{Monitor: n.Monitor, Instance: n.Instance, Text: n.Text}.Message()
		o.write(o.stderr, n.Level+" "+plain(message))
	}
}
