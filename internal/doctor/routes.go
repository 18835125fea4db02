package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

const (
	// A storm has this many routed events for each input, and one statement with a fan-out. Each stage of a
	// pipeline runs once, however long it is.
	stormRatio, stormFanOut = 10, 5
	// It is also no one-off: it has this many events, from this many causes unless it is a loop.
	stormEvents, stormCauses = 1000, 20
	// endlessRatio is the events for each input from which a cycle of sends counts as a loop.
	endlessRatio = 1000
)

func (s statement) routes() bool { return s.Word == "route" }
func (s statement) sends() bool  { return s.sender != nil && s.Word != "spawn" && s.Word != "emit" }

func routeStorms(e *exam) []Finding {
	windows := []history{e.history.recent(0.5), e.history.recent(1.0 / 16)}
	if e.watch != nil {
		windows = append(windows, e.watched())
	}
	for _, window := range windows {
		if found := e.storm(window, statement.routes, stormRatio); found != nil {
			if whole := e.storm(e.history, statement.routes, stormRatio); whole != nil && whole[0].Place == found[0].Place {
				return whole
			}
			return found
		}
	}
	if len(e.saturated()) > 0 {
		return slices.DeleteFunc(e.storm(e.watched(), statement.sends, endlessRatio), func(f Finding) bool { return f.Kind != RouteLoop })
	}
	return nil
}

// storm looks for one among the statements of a kind.
func (e *exam) storm(h history, among func(statement) bool, ratio float64) []Finding {
	var top statement
	total := 0.0
	for _, s := range e.now.ordered() {
		if among(s) && !unpacks(s) {
			if total += h.runs(s); h.runs(s) > h.runs(top) {
				top = s
			}
		}
	}
	if total < stormEvents || total < ratio*h.events() || h.runs(top) < stormFanOut*h.events() {
		return nil
	}
	chain, first, loops := e.causes(h, top, among)
	f := Finding{Place: top.place(), Chain: chain, Evidence: []string{
		fmt.Sprintf("%s events were produced for %s", number(total), count(h.latest().inputs-h[0].inputs, "input event")),
		fmt.Sprintf("this statement produced %s of them, by way of:", percent(h.runs(top)/total)),
	}}
	switch {
	case loops && h.runs(first) > 1: // a listener that fired once has not heard its own events
		f.Kind, f.Title = RouteLoop, "each "+strings.Join(top.events, " or ")+" leads to another"
		f.Remedy = "end the cycle with a condition, or give the result a type that its own listener does not match. " +
			"weir delete --kill MONITOR stops it now."
	case first.Site != nil && (h.runs(first) < stormCauses || first.isTimer() && len(e.saturated()) == 0):
		return nil
	default:
		f.Kind, f.Title = RouteAmplification, number(total/h.events())+" routed events for each one received"
		f.Remedy = "reach only the listener that is concerned, with a key in its template; or keep the data in a " +
			"dictionary in one monitor, and look it up instead of asking."
	}
	return []Finding{f}
}

// unpacks reports whether a statement is in a loop over a field of the event that its listener has matched.
func unpacks(s statement) bool {
	fn := s.In
	at := slices.IndexFunc(fn.Code, func(in bytecode.Instr) bool { return in.Op == bytecode.Send && fn.Senders[in.C] == s.sender })
	for test := at + 1; test < len(fn.Code); test++ {
		if start, isLoop := fn.LoopStart(test); isLoop && start <= at {
			return slices.ContainsFunc(scannedBy(fn, test), func(h bytecode.Holder) bool {
				return h.Record != nil && h.Record != fn.Owner && slices.Contains(fn.Inputs, h.Record)
			})
		}
	}
	return false
}

// causes follows a statement back to the first listener in its chain, or until the chain closes a cycle.
func (e *exam) causes(h history, s statement, among func(statement) bool) (chain []Place, first statement, loops bool) {
	steps, seen := e.history.steps(), map[*bytecode.Site]bool{}
	for s.Site != nil && !seen[s.Site] {
		seen[s.Site] = true
		chain = slices.Insert(chain, 0, s.place().noting("ran %s", count(h.runs(s), "time")))
		listener, path := e.listenerBehind(h, steps, s.In)
		if listener.Site == nil {
			return chain, first, false
		}
		first = listener
		fired := listener.place().noting("%s alive, fired %s", number(listener.alive), count(h.runs(listener), "time"))
		chain = slices.Concat([]Place{fired}, path, chain)
		s = e.senderBehind(h, listener, among, seen)
	}
	return chain, first, s.Site != nil
}

// listenerBehind returns the listener that most often runs fn. The steps show calls through action variables.
func (e *exam) listenerBehind(h history, steps correlator.Steps, fn *bytecode.Func) (best statement, path []Place) {
	witnessed := map[*bytecode.Func]int64{}
	for step, n := range steps.Counts {
		if step.Func == fn {
			witnessed[step.Root] += n
		}
	}
	for _, s := range e.now.ordered() {
		if s.body() == nil || h.runs(s) == 0 {
			continue
		}
		mine, others := witnessed[s.body()], witnessed[best.body()]
		if mine > others || mine == others && h.runs(s) > h.runs(best) {
			if chain, reached := calls(s.body(), fn); reached || mine > 0 {
				best, path = s, chain
			}
		}
	}
	return best, path
}

// senderBehind returns the statement whose events explain a listener's firings. One that is already in the chain
// is the last resort, since a request and its response can be of one type.
func (e *exam) senderBehind(h history, listener statement, among func(statement) bool, seen map[*bytecode.Site]bool) (best statement) {
	var repeated statement
	for _, s := range e.now.ordered() {
		if !among(s) || 2*h.runs(s)*float64(max(listener.alive, 1)) < h.runs(listener) || !listener.hears(s) {
			continue
		}
		if seen[s.Site] {
			repeated = s
		} else if h.runs(s) > h.runs(best) {
			best = s
		}
	}
	if best.Site == nil {
		return repeated
	}
	return best
}

func (s statement) hears(sender statement) bool {
	if s.listener == nil {
		return slices.ContainsFunc(sender.events, func(name string) bool { return slices.Contains(s.events, name) })
	}
	nodes := s.listener.Nodes
	return slices.ContainsFunc(nodes, func(n bytecode.Node) bool {
		negated := n.Parent >= 0 && nodes[n.Parent].Op == ir.Not
		return n.Op == ir.Match && !negated && (n.Event == nil || n.Event == types.Any || slices.Contains(sender.events, n.Event.Name))
	})
}
