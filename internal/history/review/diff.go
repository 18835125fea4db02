package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Diff is what differs between two runs.
type Diff struct {
	Before  string   `json:"before"`
	After   string   `json:"after"`
	Changes []Change `json:"changes"`
}

// Change is one fact that differs. A run that does not have it has null.
type Change struct {
	Fact
	Before any `json:"before"`
	After  any `json:"after"`
}

// Fact names something that is known of a run. Section is run, source, node, edge or data.
type Fact struct {
	Section string `json:"section"`
	Subject string `json:"subject,omitempty"`
	Name    string `json:"name"`
}

// Compare lists the differences in what ran, in the counts and times, and in the data.
func Compare(before, after *Record) *Diff {
	was, is := before.facts(), after.facts()
	all := maps.Clone(was)
	maps.Copy(all, is)
	diff := &Diff{Before: before.Run.ID, After: after.Run.ID, Changes: []Change{}}
	for fact := range all {
		if was[fact] != is[fact] {
			diff.Changes = append(diff.Changes, Change{fact, was[fact], is[fact]})
		}
	}
	sections := []string{"run", "source", "node", "edge", "data"}
	slices.SortFunc(diff.Changes, func(a, b Change) int {
		return cmp.Or(slices.Index(sections, a.Section)-slices.Index(sections, b.Section),
			cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Name, b.Name))
	})
	return diff
}

func (r *Record) facts() map[Fact]any {
	facts, run := map[Fact]any{}, &r.Run
	add := func(section, subject string, values map[string]any) {
		for name, v := range values {
			facts[Fact{section, subject, name}] = v
		}
	}
	add("run", "", map[string]any{
		"outcome": run.Outcome, "error": run.Error, "weir": run.Weir, "arguments": strings.Join(run.Arguments, " "),
		"seconds": rounded(run.Duration()).Seconds(), "received": run.Latest.Received, "routed": run.Latest.Routed,
		"delivered": run.Latest.Delivered, "uncaught": run.Latest.Uncaught, "listeners": run.Latest.Listeners,
	})
	for name, v := range run.Parameters {
		facts[Fact{"run", "", name}] = v
	}
	for _, s := range run.Sources {
		facts[Fact{"source", s.Name, "sha256"}] = s.SHA256
	}
	for _, n := range r.graph().Nodes {
		add("node", n.ID, map[string]any{"eventsIn": n.EventsIn, "eventsOut": n.EventsOut, "cpuSeconds": rounded(n.CPU).Seconds()})
	}
	for _, e := range r.graph().Edges {
		name := e.Verb + " " + e.Event
		if e.Channel != nil {
			name += fmt.Sprintf(" to %q", *e.Channel)
		}
		facts[Fact{"edge", e.From + " -> " + e.To, name}] = e.Sent
	}
	for _, set := range r.sets() {
		subject := set.Type + " from " + set.Node
		facts[Fact{"data", subject, "count"}] = set.Count
		for _, f := range set.Fields {
			add("data", subject, map[string]any{f.Name + " missing": f.Missing, f.Name + " min": valueOf(f.Min), f.Name + " max": valueOf(f.Max)})
			if f.Distinct != nil {
				facts[Fact{"data", subject, f.Name + " distinct"}] = f.Distinct.Count
			}
			if f.Quantiles != nil {
				facts[Fact{"data", subject, f.Name + " p50"}] = f.Quantiles.P50
			}
		}
	}
	return facts
}

// Table lays out the changes for a terminal.
func (d *Diff) Table() string {
	p := newPage()
	p.row("WHAT", d.Before, d.After)
	for _, c := range d.Changes {
		cell := func(v any) string { return fmt.Sprintf("%.60s", fmt.Sprint(cmp.Or[any](v, "-"))) }
		p.row(strings.TrimSpace(c.Section+" "+c.Subject)+": "+c.Name, cell(c.Before), cell(c.After))
	}
	return p.String()
}
