package correlator

import (
	"fmt"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm"
)

// Level is the severity of a log entry.
type Level = ir.Level

// The levels, from least to most severe.
const (
	Trace = ir.Trace
	Debug = ir.Debug
	Info  = ir.Info
	Warn  = ir.Warn
	Error = ir.Error
	Fatal = ir.Fatal
	Crit  = ir.Crit
	Off   = ir.Off
)

// LogEntry is one line of the log.
type LogEntry struct {
	Level Level
	// Monitor and Instance say who ran the log statement. Monitor is empty in the correlator's own entries.
	Monitor  string
	Instance int64
	Text     string
	// Traced marks an entry that SetTrace asked for. It is at level Info, but comes whatever the log level is.
	Traced bool
}

// Message returns the line as Apama writes it after the time, level and thread.
func (e LogEntry) Message() string {
	if e.Monitor == "" {
		return e.Text
	}
	return fmt.Sprintf("%s [%d] %s", e.Monitor, e.Instance, e.Text)
}

func (c *Correlator) logs(level Level) bool {
	return c.config.Log != nil && uint32(level) >= c.logLevel.Load()
}

// SetLogLevel changes Config.LogLevel.
func (c *Correlator) SetLogLevel(level Level) { c.logLevel.Store(uint32(level)) }

// log writes entries of one level with nothing in between.
func (c *Correlator) log(entries ...LogEntry) {
	if !c.logs(entries[0].Level) {
		return
	}
	c.output.Lock()
	defer c.output.Unlock()
	for _, e := range entries {
		c.config.Log(e)
	}
}

func (c *Correlator) logf(level Level, format string, args ...any) {
	if c.logs(level) {
		c.log(LogEntry{Level: level, Text: fmt.Sprintf(format, args...)})
	}
}

// Logs is always true in a run that is recorded or replayed, which must not depend on the log level.
func (p *place) Logs(level Level) bool { return p.c.journal.active() || p.c.logs(level) }

func (p *place) WriteLog(level Level, from *contexts.Instance, text string) {
	p.effect()
	p.c.log(LogEntry{Level: level, Monitor: from.Monitor.Name(), Instance: from.ID, Text: text})
}

// SetTrace says whether to log each listener, match, route, send and spawn, with its source line.
func (c *Correlator) SetTrace(on bool) {
	on = on && c.config.Log != nil
	c.tracing.Store(on)
	c.visitAll(func(p *place) { p.state.SetTracing(on) })
}

func (p *place) Trace(text string) {
	p.c.output.Lock()
	defer p.c.output.Unlock()
	p.c.config.Log(LogEntry{Level: Info, Text: fmt.Sprintf("<trace> %s: %s", p.ref.Name, text), Traced: true})
}

func (p *place) Print(text string) {
	p.effect()
	if c := p.c; c.config.Print != nil {
		c.output.Lock()
		defer c.output.Unlock()
		c.config.Print(text)
	}
}

func (p *place) Uncaught(in *contexts.Instance, e *vm.Exception) {
	p.c.totals.uncaught.Add(1)
	monitor, trace := in.Monitor.Name(), e.Trace()
	p.c.deaths.add(&p.c.catalog, in.Monitor.Code.Type, e, trace)
	headline := fmt.Sprintf("Error in monitor %s: %s", monitor, e)
	if len(trace) > 0 {
		at := trace[0]
		where := "of monitor " + monitor
		if t := p.c.catalog.lookup(at.Owner); t != nil && t.Kind == types.KindEvent {
			where = fmt.Sprintf("in action %s in event %s", at.Action, at.Owner)
		}
		headline = fmt.Sprintf("Error on line %d %s: %s - %s", at.Line, where, e, at.File)
	}
	entries := []LogEntry{
		{Level: Error, Text: headline},
		{Level: Error, Text: fmt.Sprintf("%s [%d] Stack dump:", monitor, in.ID)},
	}
	for _, at := range trace {
		entries = append(entries, LogEntry{Level: Error, Text: fmt.Sprintf("\t%s.%s() %s:%d", at.Owner, at.Action, at.File, at.Line)})
	}
	p.c.log(entries...)
}
