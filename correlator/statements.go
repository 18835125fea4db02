package correlator

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// EndedContexts is the Context of the counts that no running context holds: those of all contexts that have
// ended, and of monitors that were unloaded some time ago.
const EndedContexts = 0

// maxUnloadedStatements is how many statements of unloaded monitors keep their counts. The oldest go first.
const maxUnloadedStatements = 10_000

// Statement is what one on, from, route, send, emit, enqueue or spawn statement has done for one monitor in one
// context. Added up over the contexts, Created, Fired and Total never fall while the monitor is loaded.
type Statement struct {
	Context     int64
	ContextName string
	// Monitor is the one whose instances ran the statement. Owner, where it is written, can be an event type.
	Monitor, Owner, Action, File string
	Line                         int
	Unloaded                     bool // the monitor is no longer loaded

	// Site identifies the statement, and its Word says what kind it is. It is part of whichever of Listener,
	// Consumer and Sender is set. A stream source, such as "all Tick()", has a Listener.
	Site     *bytecode.Site
	Listener *bytecode.Listener
	Consumer *bytecode.Consumer
	Sender   *bytecode.Sender

	// Events names the types that it listens for, reads or has sent, in order. A spawn statement has none.
	Events []string
	// The listeners or queries of an on or from statement: live now, ever made, and how often they have fired.
	Alive          int
	Created, Fired int64
	// Forks counts the partial matches that its listeners hold, beyond one each.
	Forks int
	// Total is how often any other statement has run, and ByType divides that among its Events.
	Total  int64
	ByType map[string]int64
}

// ledger keeps the counts that contexts have handed over. places.mu guards rows.
type ledger struct {
	rows map[ledgerKey]*contexts.Tally
	// reading keeps counts from leaving a running context while Statements is between it and the ledger.
	reading sync.RWMutex
}

type ledgerKey struct {
	site    *bytecode.Site
	monitor *contexts.Monitor
}

func (l *ledger) add(t contexts.Tally) {
	key := ledgerKey{t.Site, t.Monitor}
	sum := l.rows[key]
	if sum == nil {
		if l.rows == nil {
			l.rows = map[ledgerKey]*contexts.Tally{}
		}
		l.rows[key] = new(t)
		return
	}
	sum.Created += t.Created
	sum.Fired += t.Fired
	sum.Total += t.Total
	for typ, n := range t.ByType {
		sum.ByType[typ] += n
	}
}

// trim drops the oldest statements of unloaded monitors, if there are too many.
func (l *ledger) trim() {
	if len(l.rows) <= maxUnloadedStatements {
		return
	}
	unloaded := slices.DeleteFunc(slices.Collect(maps.Keys(l.rows)), func(k ledgerKey) bool { return k.monitor.Instances() > 0 })
	slices.SortFunc(unloaded, func(a, b ledgerKey) int { return cmp.Compare(a.monitor.Code.Type.Serial, b.monitor.Code.Type.Serial) })
	for _, key := range unloaded[:max(len(unloaded)-maxUnloadedStatements, 0)] {
		delete(l.rows, key)
	}
}

// forget moves the context's counts for unloaded code to the ledger, or leaves that to the next sweep.
func (p *place) forget() {
	all := &p.c.places
	if !all.ledger.reading.TryLock() {
		p.c.catalog.unswept.Store(true)
		return
	}
	defer all.ledger.reading.Unlock()
	var dropped []contexts.Tally
	p.state.Forget(p.c.catalog.gone, func(t contexts.Tally) { dropped = append(dropped, t) })
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, t := range dropped {
		all.ledger.add(t)
	}
	if p == p.c.main {
		all.ledger.trim()
	}
}

// Statements returns the counts of every statement that has run, in order of context, file and line. They are
// always kept. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Statements() []Statement {
	type reading struct {
		place   *place
		endings int
		tallies []contexts.Tally
	}
	all := &c.places
	all.ledger.reading.RLock()
	defer all.ledger.reading.RUnlock()
	var readings []reading
	c.visitAll(func(p *place) {
		r := reading{place: p, endings: p.endings}
		p.state.Tallies(func(t contexts.Tally) { r.tallies = append(r.tallies, t) })
		readings = append(readings, r)
	})

	var list []Statement
	all.mu.Lock()
	// A context that has ended since its visit is in the ledger by now.
	readings = slices.DeleteFunc(readings, func(r reading) bool { return r.endings != r.place.endings })
	for _, t := range all.ledger.rows {
		list = append(list, describeTally(t, EndedContexts, "(ended)"))
	}
	all.mu.Unlock()
	for _, r := range readings {
		for i := range r.tallies {
			list = append(list, describeTally(&r.tallies[i], r.place.ref.ID, r.place.ref.Name))
		}
	}
	slices.SortFunc(list, func(a, b Statement) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.File, b.File), a.Line-b.Line,
			cmp.Compare(a.Site.Serial, b.Site.Serial), cmp.Compare(a.Monitor, b.Monitor))
	})
	return list
}

func describeTally(t *contexts.Tally, context int64, contextName string) Statement {
	in := t.Site.In
	s := Statement{
		Context: context, ContextName: contextName,
		Monitor: t.Monitor.Name(), Owner: in.Owner.Name, Action: in.Name, File: in.File, Line: t.Site.Line,
		Unloaded: t.Monitor.Instances() == 0,
		Site:     t.Site, Listener: t.Listener, Consumer: t.Consumer, Sender: t.Sender,
		Alive: t.Alive, Forks: t.Forks, Created: t.Created, Fired: t.Fired, Total: t.Total,
	}
	switch {
	case t.Listener != nil:
		for i := range t.Listener.Nodes {
			if n := &t.Listener.Nodes[i]; n.Op == ir.Match {
				s.Events = append(s.Events, cmp.Or(n.Event, types.Any).Name)
			}
		}
	case t.Consumer != nil:
		for i := range t.Consumer.Inputs {
			s.Events = append(s.Events, t.Consumer.Inputs[i].Type.Name)
		}
	case t.ByType != nil:
		s.ByType = map[string]int64{}
		for typ, n := range t.ByType {
			s.ByType[typ.Name] += n
			s.Events = append(s.Events, typ.Name)
		}
	case t.Sender.Value.Kind != types.KindAction:
		s.Events, s.ByType = []string{t.Sender.Value.Name}, map[string]int64{t.Sender.Value.Name: t.Total}
	}
	slices.Sort(s.Events)
	s.Events = slices.Compact(s.Events)
	return s
}
