package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

const (
	// saturation is the share of its time from which a context counts as always busy.
	saturation = 0.8
	// longQueue is the length from which an input queue means that its context has fallen behind.
	longQueue = 1000
)

// exam is all that the rules can see.
type exam struct {
	history history // it ends with now
	now     *snapshot
	watch   *watch // nil after a run
}

// watch is what a live correlator did just before now.
type watch struct {
	before  *snapshot
	seconds float64
	loads   map[int64]*load // by context
}

// load is how a context spent the watch, in shares of it.
type load struct {
	busy, blocked float64
	lines         map[profiler.Frame]float64 // as the innermost frame that is written in EPL
}

func newWatch(before *snapshot, profile *profiler.Profile) *watch {
	w := &watch{before: before, loads: map[int64]*load{}}
	for sample, ticks := range profile.Samples {
		l, share := w.loads[sample.ContextID], float64(ticks)/float64(max(profile.Ticks(), 1))
		if l == nil {
			l = &load{lines: map[profiler.Frame]float64{}}
			w.loads[sample.ContextID] = l
		}
		if sample.State == profiler.Blocked {
			l.blocked += share
			continue
		}
		l.busy += share
		if i := slices.IndexFunc(sample.Stack, func(f profiler.Frame) bool { return f.Line > 0 }); i >= 0 {
			l.lines[sample.Stack[i]] += share
		}
	}
	return w
}

func (e *exam) load(context int64) load {
	if e.watch == nil || e.watch.loads[context] == nil {
		return load{}
	}
	return *e.watch.loads[context]
}

// saturated returns the contexts that were always busy, the one with the longest queue first.
func (e *exam) saturated() []correlator.ContextVitals {
	list := slices.DeleteFunc(slices.Clone(e.now.contexts), func(c correlator.ContextVitals) bool { return e.load(c.ID).busy < saturation })
	slices.SortStableFunc(list, func(a, b correlator.ContextVitals) int { return b.Queue - a.Queue })
	return list
}

// strained reports whether input has had to wait lately. That of a run always does.
func (e *exam) strained() bool {
	return e.watch == nil || len(e.saturated()) > 0 || e.history.recent(0.5).backlog() >= longQueue
}

// watched returns the readings at both ends of the watch.
func (e *exam) watched() history { return history{e.watch.before.reading, e.now.reading} }

func (s *snapshot) context(id int64) (correlator.ContextVitals, bool) {
	i, found := slices.BinarySearchFunc(s.contexts, id, func(c correlator.ContextVitals, id int64) int { return cmp.Compare(c.ID, id) })
	if !found {
		return correlator.ContextVitals{}, false
	}
	return s.contexts[i], true
}

// maxFindings is how many findings of one rule are reported.
const maxFindings = 5

// diagnose ranks what stops a correlator before what slows it, and that before what will in time.
func diagnose(e *exam) Diagnosis {
	d := Diagnosis{Findings: []Finding{}}
	for _, rule := range []func(*exam) []Finding{stuckActions, slowReceivers, routeStorms, overloadedContexts, hotActions, deaths, leaks, growingCollections, busyListeners} {
		found := slices.DeleteFunc(rule(e), d.explains)
		slices.SortStableFunc(found, func(a, b Finding) int {
			return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Title, b.Title))
		})
		d.Findings = append(d.Findings, found[:min(len(found), maxFindings)]...)
	}
	d.Bottleneck, d.Reason = e.bottleneck(&d)
	return d
}

// explains reports whether a hot action is only the effect of an earlier finding.
func (d *Diagnosis) explains(f Finding) bool {
	return f.Kind == HotAction && slices.ContainsFunc(d.Findings, func(earlier Finding) bool {
		same := func(p Place) bool { return p.File == f.File && p.Line == f.Line }
		return earlier.Kind != OverloadedContext && (same(earlier.Place) || slices.ContainsFunc(earlier.Chain, same))
	})
}

func (d *Diagnosis) has(kinds ...Kind) bool {
	return slices.ContainsFunc(d.Findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

func (e *exam) bottleneck(d *Diagnosis) (Bottleneck, string) {
	wasteful, saturated := d.has(StuckAction, RouteLoop, RouteAmplification, HotAction, OverloadedContext), e.saturated()
	switch {
	case e.watch == nil && wasteful:
		return Internal, "the program's own work set the pace of its " + count(e.now.received, "input event")
	case e.watch == nil:
		return None, "no fault held back the run's " + count(e.now.received, "input event")
	case d.has(SlowReceiver):
		return Output, "a receiver takes events more slowly than the program sends them"
	case len(saturated) > 0:
		c := saturated[0]
		return Internal, fmt.Sprintf("context %q is busy %s of the time, with %s in its input queue", c.Name, percent(e.load(c.ID).busy), number(c.Queue))
	case wasteful && e.strained():
		return Internal, fmt.Sprintf("the correlator has caught up, but its input queue lately reached %s", number(e.history.recent(0.5).backlog()))
	case e.now.received > e.watch.before.received:
		rate := float64(e.now.received-e.watch.before.received) / e.watch.seconds
		return Input, fmt.Sprintf("the correlator keeps up with the %s events a second that arrive, and waits for more", number(rate))
	}
	return None, "no input is arriving, and the correlator has time to spare"
}
