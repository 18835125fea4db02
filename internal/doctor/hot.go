package doctor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/bytecode"
)

const (
	// The costs for each input event that are no longer modest: entries of a collection that are visited, steps of
	// any kind, and firings of one statement's listeners.
	hotEntries, hotSteps, hotFirings = 250, 1000, 500
	// builtInDiscount is how many entries a built-in method visits for the cost of one pass of a loop.
	builtInDiscount = 4
	// hotRuns is how often a listener must have fired for its cost to be no one-off.
	hotRuns = 20
	// An action whose steps are few is hot if it has this share of a saturated context, at this many seconds an event.
	hotShare, hotSeconds = 0.5, 20e-6
)

// spot is an instruction that a listener spends its effort on. Its figures are for one firing.
type spot struct {
	correlator.Step
	times   float64
	loop    bool
	method  string
	scanned bytecode.Holder
	size    float64 // of the collection that is scanned, if any is
}

// entries returns what the scan costs, in passes of a loop.
func (s spot) entries() float64 {
	switch {
	case s.size < hotEntries/2:
		return 0
	case s.loop:
		return s.times
	}
	return s.times * s.size / builtInDiscount
}

// effort returns the steps of one firing of root, and the spot to blame: the costliest scan, or else the busiest loop.
func effort(r *reading, steps correlator.Steps, root *bytecode.Func) (total float64, scan, busiest spot) {
	var spots []spot
	for step, n := range steps.Counts {
		if step.Root == root {
			spots = append(spots, r.spot(step, float64(n)/float64(steps.Runs[root])))
		}
	}
	slices.SortFunc(spots, func(a, b spot) int {
		return cmp.Or(cmp.Compare(b.times, a.times), cmp.Compare(a.Func.File, b.Func.File), a.Func.Line-b.Func.Line, a.At-b.At)
	})
	for i, s := range spots {
		if total += s.times; s.entries() > scan.entries() {
			scan = s
		}
		if i == 0 || s.loop && !busiest.loop && s.times >= spots[0].times/20 {
			busiest = s
		}
	}
	// A loop that calls keys() is the better line to show than the call.
	if busiest.loop && busiest.scanned == scan.scanned && busiest.entries() >= hotEntries {
		scan = busiest
	}
	return total, scan, busiest
}

func (r *reading) spot(step correlator.Step, times float64) spot {
	s := spot{Step: step, times: times}
	var origins []bytecode.Holder
	if _, s.loop = step.Func.LoopStart(step.At); s.loop {
		origins = scannedBy(step.Func, step.At)
	} else if u := useAt(step.Func, step.At); slices.Contains([]string{"keys", "values", "indexOf", "contains", "sort", "reverse", "clone", "toString"}, u.method) {
		s.method, origins = u.method, append(origins, u.receiver())
	}
	for _, origin := range origins {
		for holder, size := range r.collections {
			mean := size.Entries / size.Collections
			if mayBe(origin, holder) && (mean > s.size || mean == s.size && mean > 0 && holderName(holder) < holderName(s.scanned)) &&
				(origin == holder || s.loop && times >= mean/20) {
				s.scanned, s.size = holder, mean
			}
		}
	}
	return s
}

func hotActions(e *exam) (found []Finding) {
	if len(stuckActions(e)) > 0 {
		return nil
	}
	h := e.history.recent(0.5)
	if len(e.saturated()) > 0 {
		h = e.watched()
	}
	steps := e.history.recent(0.125).steps()
	for _, s := range e.now.ordered() {
		if steps.Runs[s.body()] == 0 || len(e.saturated()) == 0 && (h.runs(s) < hotRuns || s.isTimer()) {
			continue
		}
		f, hot := e.hotListener(s, steps, min(h.runs(s)/h.events(), 1))
		if hot && !slices.ContainsFunc(found, func(other Finding) bool { return other.Place == f.Place }) {
			found = append(found, f)
		}
	}
	if len(found) == 0 {
		return slowLines(e)
	}
	return found
}

// hotListener weighs what a listener does, given the share of the input events that it fires for.
func (e *exam) hotListener(s statement, steps correlator.Steps, share float64) (Finding, bool) {
	total, scan, at := effort(&e.now.reading, steps, s.body())
	_, grows := e.history.growth(func(r *reading) float64 { return r.collections[scan.scanned].Entries })
	f := Finding{Kind: HotAction, weight: (total + scan.entries()) * share}
	switch {
	case scan.entries()*share >= hotEntries && (grows || e.strained()):
		at = scan
		f.Title = fmt.Sprintf("%s scans %s for each event", actionName(at.Func), holderName(at.scanned))
		f.Evidence = []string{fmt.Sprintf("the collection has %s entries", number(at.size))}
		f.Remedy = "keep a dictionary keyed by what is searched for, or a running total, and update it with the collection."
	case total*share >= hotSteps && e.strained():
		f.Title = fmt.Sprintf("%s takes about %s steps for each event", actionName(at.Func), number(total))
		f.Remedy = "compute less for each event: keep results and update them, or spread the events over several contexts."
	default:
		return f, false
	}
	if share, measured := e.timeIn(at.Func); measured {
		f.Evidence = append(f.Evidence, percent(share)+" of the profile's busy ticks are in this action")
	}
	what := "this line runs"
	if at.loop {
		what = "this loop goes round"
	} else if at.method != "" {
		what = at.method + "() runs"
	}
	f.Evidence = append(f.Evidence, fmt.Sprintf("%s about %s each time that the listener fires:", what, count(at.times, "time")))
	path, _ := calls(s.body(), at.Func)
	f.Place, f.Chain = placeAt(at.Func, at.At), slices.Insert(path, 0, s.place().noting("fired %s", count(s.runs, "time")))
	return f, true
}

func isIn(frame profiler.Frame, fn *bytecode.Func) bool {
	return frame.File == fn.File && frame.StartLine == fn.Line && frame.Action == fn.Name
}

// timeIn returns an action's share of the time of the saturated contexts.
func (e *exam) timeIn(fn *bytecode.Func) (share float64, measured bool) {
	busy := 0.0
	for _, c := range e.saturated() {
		busy += e.load(c.ID).busy
		for frame, part := range e.load(c.ID).lines {
			if isIn(frame, fn) {
				share += part
			}
		}
	}
	return share / busy, share > 0
}

// slowLines finds what steps cannot show: a slow built-in method or plug-in.
func slowLines(e *exam) []Finding {
	for _, c := range e.saturated() {
		l := e.load(c.ID)
		before, _ := e.watch.before.context(c.ID)
		seconds := l.busy * e.watch.seconds / float64(max(c.Processed-before.Processed, 1))
		for frame := range l.lines {
			if l.lines[frame] <= hotShare*l.busy || seconds < hotSeconds {
				continue
			}
			for step := range e.history.steps().Counts {
				if isIn(frame, step.Func) {
					return []Finding{{
						Kind: HotAction, Title: fmt.Sprintf("one line of %s takes most of the time", actionName(step.Func)),
						Place: placeIn(step.Func.Owner, frame.Line),
						Evidence: []string{fmt.Sprintf("it has %s of the busy ticks of context %q, where an event takes %s microseconds",
							percent(l.lines[frame]/l.busy), c.Name, number(seconds*1e6))},
						Remedy: "run it less often or on less data, keep its result, or move it to a context of its own.",
					}}
				}
			}
		}
	}
	return nil
}

// busyListeners finds templates that let most events through to most listeners.
func busyListeners(e *exam) (found []Finding) {
	h := e.history.recent(0.5)
	for _, s := range e.now.ordered() {
		if each := h.runs(s) / h.events(); s.alive >= hotFirings && each >= hotFirings && h.events() >= hotRuns && e.strained() {
			found = append(found, Finding{
				Kind: HotAction, Title: "each event fires " + count(each, "listener") + " of one statement", Place: s.place(), weight: each,
				Evidence: []string{fmt.Sprintf("its %s fired %s for %s", count(s.alive, "listener"), count(h.runs(s), "time"), count(h.events(), "event"))},
				Remedy:   "move the condition from the body into the template, where matching costs the same for any number of listeners.",
			})
		}
	}
	return found
}
