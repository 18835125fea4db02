package correlator

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/profiler"
)

// ListenerProfile counts the listeners and queries of each on and from statement: made, fired and now alive.
func (c *Correlator) ListenerProfile() *profiler.Counts {
	counts := &profiler.Counts{Columns: []profiler.Column{{Name: "created", Unit: "count"}, {Name: "fired", Unit: "count"}, {Name: "alive", Unit: "count"}}}
	for _, s := range c.Statements() {
		if s.Sender == nil {
			counts.Rows = append(counts.Rows, s.count(s.Events, s.Created, s.Fired, int64(s.Alive)))
		}
	}
	return counts
}

// RoutedProfile counts the events of each route statement, by type.
func (c *Correlator) RoutedProfile() *profiler.Counts { return c.eventProfile("routed", true) }

// SentProfile counts the events of each send, emit and enqueue statement, by type.
func (c *Correlator) SentProfile() *profiler.Counts { return c.eventProfile("sent", false) }

func (c *Correlator) eventProfile(name string, routed bool) *profiler.Counts {
	counts := &profiler.Counts{Columns: []profiler.Column{{Name: name, Unit: "count"}}}
	for _, s := range c.Statements() {
		if s.Sender == nil || (s.Site.Word == "route") != routed {
			continue
		}
		for _, event := range s.Events {
			counts.Rows = append(counts.Rows, s.count([]string{event}, s.ByType[event]))
		}
	}
	return counts
}

// count makes the statement a function of its own, called by its action, so that pprof's top tells statements apart.
func (s *Statement) count(events []string, values ...int64) profiler.Count {
	name := strings.TrimSpace(s.Site.Word + " " + strings.Join(events, ", "))
	statement := profiler.Frame{Action: fmt.Sprintf("%s at %s:%d", name, s.File, s.Line), File: s.File, StartLine: s.Line, Line: s.Line}
	return profiler.Count{
		Stack:  []profiler.Frame{statement, frameOf(s.Site.In, s.Line), {Action: s.Monitor}},
		Labels: map[string][]string{"context": {s.ContextName}, "monitor": {s.Monitor}, "event": events},
		Values: values,
	}
}
