package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm"
)

// stuckActions finds contexts that spent the whole watch on one run of an action.
func stuckActions(e *exam) (found []Finding) {
	for _, c := range e.saturated() {
		before, _ := e.watch.before.context(c.ID)
		if len(c.Stack) == 0 || len(before.Stack) == 0 || c.Processed != before.Processed || c.Time != before.Time {
			continue
		}
		f := Finding{
			Kind: StuckAction, Title: fmt.Sprintf("context %q does not come back from %s", c.Name, actionName(c.Stack[len(c.Stack)-1].Func)),
			Place: spinningLoop(c.Stack, e.history.recent(0).steps()), weight: float64(c.Queue),
			Evidence: []string{fmt.Sprintf("it has finished no event for at least %s, and has %s in its input queue",
				count(max(c.Lag, e.watch.seconds), "second"), number(c.Queue))},
			Remedy: "check that the loop's condition can become false; no event is handled while an action runs. " +
				"weir delete --kill MONITOR stops it now.",
		}
		for _, frame := range slices.Backward(c.Stack[max(len(c.Stack)-8, 0):]) {
			f.Chain = append(f.Chain, placeIn(frame.Func.Owner, frame.Line).noting("on the stack"))
		}
		if !slices.ContainsFunc(found, func(other Finding) bool { return other.Place == f.Place }) {
			found = append(found, f)
		}
	}
	return found
}

// spinningLoop returns the outermost loop on a stack that still goes round, or else the innermost line.
func spinningLoop(stack []vm.Frame, steps correlator.Steps) Place {
	for _, frame := range slices.Backward(stack) {
		for at := range slices.Backward(frame.Func.Code) {
			step := correlator.Step{Root: stack[len(stack)-1].Func, Func: frame.Func, At: at}
			if start, isLoop := frame.Func.LoopStart(at); isLoop && steps.Counts[step] > steps.Runs[step.Root] &&
				slices.Contains(frame.Func.Lines[start:at+1], int32(frame.Line)) {
				return placeAt(frame.Func, at)
			}
		}
	}
	return placeIn(stack[0].Func.Owner, stack[0].Line)
}

func slowReceivers(e *exam) (found []Finding) {
	behind := func(r correlator.ReceiverInfo) bool { return r.Queue >= correlator.OutputQueueSize/2 }
	for _, r := range e.now.receivers {
		if e.watch == nil || !r.Slow && !(behind(r) &&
			slices.ContainsFunc(e.watch.before.receivers, func(old correlator.ReceiverInfo) bool { return old.ID == r.ID && behind(old) })) {
			continue
		}
		f := Finding{
			Kind: SlowReceiver, Title: fmt.Sprintf("%q at %s does not keep up", r.Name, r.Address), weight: float64(r.Queue),
			Evidence: []string{fmt.Sprintf("%s wait for it, and senders are held back at %s", count(r.Queue, "event"), number(correlator.OutputQueueSize))},
			Remedy:   "make the receiver faster, give it fewer channels or events, or let it be dropped when it is slow.",
		}
		if len(r.Channels) > 0 {
			f.Evidence = append(f.Evidence, fmt.Sprintf("its channels are %q", r.Channels))
		}
		found = append(found, e.withOutputLine(f))
	}
	return found
}

// withOutputLine blames the line at which a context waits, or else the busiest statement that sends to a channel.
func (e *exam) withOutputLine(f Finding) Finding {
	best := statement{}
	for _, s := range e.now.ordered() {
		if s.sender == nil || s.Word != "emit" && (s.Word != "send" || strings.Contains(s.sender.To.Name, "context")) {
			continue
		}
		for _, c := range e.now.contexts {
			if c.Blocked && len(c.Stack) > 0 && c.Stack[0] == (vm.Frame{Func: s.In, Line: s.Line}) {
				f.Place = s.place()
				f.Evidence = append(f.Evidence, fmt.Sprintf("context %q waits at this line, and was blocked %s of the time", c.Name, percent(e.load(c.ID).blocked)))
				return f
			}
		}
		if s.runs > best.runs {
			best, f.Place = s, s.place()
		}
	}
	return f
}

// overloadedContexts finds contexts that run the same listener, of which one gets nearly all the events.
func overloadedContexts(e *exam) (found []Finding) {
	blamed := map[int64]bool{}
	for _, s := range e.now.ordered() {
		share := float64(s.busiestRuns) / float64(max(s.runningTotal, 1))
		c, running := e.now.context(s.busiest)
		if !running || blamed[c.ID] || s.contexts < 2 || !e.strained() || share < max(0.75, 1.9/float64(s.contexts)) ||
			2*s.busiestRuns < c.Processed-c.Routed || s.busiestRuns < longQueue && c.Queue < longQueue {
			continue
		}
		blamed[c.ID] = true
		f := Finding{
			Kind: OverloadedContext, Title: fmt.Sprintf("context %q does nearly all the work of %d", c.Name, s.contexts), Place: s.place(), weight: float64(s.runs),
			Evidence: []string{fmt.Sprintf("it has had %s of their %s, and has %s in its input queue", percent(share), count(s.runningTotal, "event"), number(c.Queue))},
			Chain:    []Place{s.place().noting("listens in %s", count(s.contexts, "context"))},
			Remedy:   "choose the context by a key with many evenly used values, or give the busiest keys contexts of their own.",
		}
		var most int64
		for _, sender := range e.now.ordered() {
			if sender.sends() && !sender.routes() && s.hears(sender) && sender.runs > most {
				f.Place, most = sender.place(), sender.runs
			}
		}
		found = append(found, f)
	}
	return found
}

func deaths(e *exam) (found []Finding) {
	for _, d := range e.now.deaths {
		f := Finding{
			Kind: UncaughtException, Title: fmt.Sprintf("%s of %s died of %s", count(d.Count, "instance"), d.Monitor.Name, d.Kind), weight: float64(d.Count),
			Evidence: []string{"the latest message: " + d.Message, count(e.now.instances[d.Monitor], "instance") + " left"},
			Remedy:   "check the value first, or put the code in try and catch. An instance that dies takes its listeners with it.",
		}
		for i, frame := range d.Trace {
			p := Place{File: frame.File, Line: frame.Line}
			if t := frame.Type; t != nil && t.Declaration.Source.Name == p.File && p.Line <= t.Declaration.Source.Line(t.Declaration.Span.End) {
				p = placeIn(t, p.Line)
			}
			if i == 0 {
				f.Place = p
			} else {
				f.Chain = slices.Insert(f.Chain, 0, p.noting("on the stack"))
			}
		}
		found = append(found, f)
	}
	return found
}
