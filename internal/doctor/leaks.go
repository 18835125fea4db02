package doctor

import (
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// rising is a statement whose listeners grow in number.
type rising struct {
	statement
	growth
}

func leaks(e *exam) (found []Finding) {
	var open, timed []rising
	for _, s := range e.now.ordered() {
		g, grows := e.history.growth(func(r *reading) float64 { return float64(r.statements[s.Site].alive) })
		if grows && s.expires() {
			timed = append(timed, rising{s, g})
		} else if grows {
			open = append(open, rising{s, g})
		}
		if g, grows := e.history.growth(func(r *reading) float64 { return float64(r.statements[s.Site].forks) }); grows && !s.hasTimer() {
			found = append(found, Finding{
				Kind: ListenerLeak, Title: number(s.forks) + " partial matches of one pattern are waiting", Place: s.place(), weight: g.rise(),
				Evidence: []string{g.describe("partial matches")},
				Remedy:   "limit the wait with within(...) or \"and not\", so that a match that never completes is dropped.",
			})
		}
	}
	// A timer that is set along with a listener, and that quits it or ends its instance, bounds it too.
	open = slices.DeleteFunc(open, func(l rising) bool {
		return slices.ContainsFunc(timed, func(t rising) bool {
			return t.In.Owner == l.In.Owner && t.rise() >= 0.9*l.rise() && len(uses(t.body(), "die", "quit")) > 0
		})
	})
	all := slices.Clone(open)
	for monitor := range e.now.instances {
		if f, keepers := e.instanceLeak(monitor, all); len(keepers) > 0 {
			found = append(found, f)
			open = slices.DeleteFunc(open, func(l rising) bool { return keepers[l.Site] })
		}
	}
	for _, l := range open {
		found = append(found, Finding{
			Kind: ListenerLeak, Title: count(l.alive, "listener") + " from one statement, and rising", Place: l.place(), weight: l.rise(),
			Evidence: []string{l.describe("its listeners"), fmt.Sprintf("%s were made, and %s have ended", number(l.created), number(l.created-int64(l.alive)))},
			Remedy:   "give each an end: drop the \"all\", add within(...) or \"and not\", or quit it. If one would do, make it once.",
		})
	}
	return found
}

// instanceLeak also returns the statements whose listeners keep the instances alive. Without any there is no leak.
func (e *exam) instanceLeak(monitor *types.Type, open []rising) (Finding, map[*bytecode.Site]bool) {
	g, grows := e.history.growth(func(r *reading) float64 { return float64(r.instances[monitor]) })
	var spawn statement
	for _, s := range e.now.ordered() {
		if grows && s.Word == "spawn" && s.runs > spawn.runs && (s.In.Owner == monitor || s.In.Owner.Kind == types.KindEvent && spawn.Site == nil) {
			spawn = s
		}
	}
	if spawn.Site == nil {
		return Finding{}, nil
	}
	f := Finding{
		Kind: InstanceLeak, Title: count(g.to, "instance") + " of " + monitor.Name + ", and rising", Place: spawn.place(), weight: g.rise(),
		Evidence: []string{g.describe("instances"), "these listeners keep them alive:"},
		Remedy:   "end each instance with die when its work is done, or after a time limit.",
	}
	keepers := map[*bytecode.Site]bool{}
	for _, l := range open {
		if each := float64(l.alive) / g.to; (l.In.Owner == monitor || l.In.Owner.Kind == types.KindEvent) && each > 0.1 && each < 20 {
			keepers[l.Site] = true
			f.Chain = append(f.Chain, l.place().noting("%s alive", number(l.alive)))
		}
	}
	return f, keepers
}

func growingCollections(e *exam) (found []Finding) {
	for holder, size := range e.now.collections {
		g, grows := e.history.growth(func(r *reading) float64 { return r.collections[holder].Entries })
		// When the collections themselves multiply, the fault is with whatever holds them.
		if !grows || size.Entries < 20*size.Collections || e.multiplies(holder) || e.sweepPending(holder) {
			continue
		}
		f := Finding{
			Kind: GrowingCollection, Title: holderName(holder) + " only grows", weight: g.rise(), Evidence: []string{g.describe("its entries")},
			Remedy: "remove each entry when it is finished with, or after a time limit; or keep a total instead of the items.",
		}
		if adder, u := e.adder(holder); u.fn != nil {
			path, _ := calls(adder.body(), u.fn)
			f.Place, f.Chain = placeAt(u.fn, u.at), slices.Insert(path, 0, adder.place().noting("fired %s", count(adder.runs, "time")))
			f.Evidence = append(f.Evidence, "this line adds them, by way of:")
		} else if holder.Record == nil {
			f.Place = placeIn(holder.Func.Owner, holder.Func.Line)
		} else if at := holder.Record.Declaration; at != nil {
			f.Place = placeIn(holder.Record, at.Source.Line(at.NameSpan.Start))
		}
		found = append(found, f)
	}
	return found
}

func (e *exam) multiplies(holder bytecode.Holder) bool {
	half := e.history.recent(0.5)[0].collections[holder].Collections
	return half > 0 && e.now.collections[holder].Collections > 1.5*half
}

// sweepPending reports whether a timer that has yet to fire is going to remove entries.
func (e *exam) sweepPending(holder bytecode.Holder) bool {
	return slices.ContainsFunc(e.now.ordered(), func(s statement) bool {
		return s.hasTimer() && s.alive > 0 && s.runs == 0 && (replaces(s.body(), holder) ||
			slices.ContainsFunc(uses(s.body(), "remove", "clear", "setSize"), func(u use) bool { return mayBe(u.receiver(), holder) }))
	})
}

// adder returns the busiest listener that adds to a collection, and where it does.
func (e *exam) adder(holder bytecode.Holder) (best statement, at use) {
	for _, matches := range []func(origin, holder bytecode.Holder) bool{func(a, b bytecode.Holder) bool { return a == b }, mayBe} {
		for _, s := range e.now.ordered() {
			for _, u := range uses(s.body(), "add", "append", "appendSequence", "insert", "getOrAdd", "getOrAddDefault") {
				if s.runs > best.runs && matches(u.receiver(), holder) {
					best, at = s, u
				}
			}
		}
		if at.fn != nil {
			break
		}
	}
	return best, at
}
