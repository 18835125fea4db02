package doctor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
)

// reading is the correlator's counts at one moment.
type reading struct {
	// inputs counts the events from outside that have been handled, and timers the firings of timers.
	inputs, timers int64
	backlog        int // the longest input queue
	statements     map[*bytecode.Site]statement
	instances      map[*types.Type]int
	collections    map[bytecode.Holder]contexts.Size
	steps          correlator.Steps // since the reading before
}

// progress is the axis of every trend. Unlike time, it stands still while nothing happens.
func (r *reading) progress() int64 { return r.inputs + r.timers }

// statement is what one statement has done in all contexts.
type statement struct {
	*bytecode.Site
	listener *bytecode.Listener
	consumer *bytecode.Consumer
	sender   *bytecode.Sender
	events   []string

	alive, forks  int
	created, runs int64 // a listener runs when it fires
	// Of the running contexts that listen with it: how many there are, and the one where it has fired most.
	contexts     int
	busiest      int64
	busiestRuns  int64
	runningTotal int64
}

// snapshot is a reading with what only the present needs.
type snapshot struct {
	reading
	received  int64
	contexts  []correlator.ContextVitals
	receivers []correlator.ReceiverInfo
	deaths    []correlator.Death
}

func newSnapshot(received int64, vitals correlator.Vitals, statements []correlator.Statement) *snapshot {
	s := &snapshot{received: received, contexts: vitals.Contexts, receivers: vitals.Receivers, deaths: vitals.Deaths}
	s.instances, s.collections, s.steps = vitals.Instances, vitals.Collections, vitals.Steps
	s.statements = map[*bytecode.Site]statement{}
	for _, c := range s.contexts {
		s.backlog = max(s.backlog, c.Queue)
	}
	s.inputs = max(received-int64(s.backlog), 0)
	for _, row := range statements {
		if row.Listener != nil && len(row.Events) == 0 {
			s.timers += row.Fired
		}
		if !row.Unloaded {
			s.add(row)
		}
	}
	return s
}

func (r *reading) add(row correlator.Statement) {
	s := r.statements[row.Site]
	s.Site, s.listener, s.consumer, s.sender = row.Site, row.Listener, row.Consumer, row.Sender
	for _, name := range row.Events {
		if !slices.Contains(s.events, name) {
			s.events = append(s.events, name)
		}
	}
	s.alive, s.forks = s.alive+row.Alive, s.forks+row.Forks
	s.created, s.runs = s.created+row.Created, s.runs+row.Fired+row.Total
	if row.Alive > 0 {
		s.contexts, s.runningTotal = s.contexts+1, s.runningTotal+row.Fired
		if row.Fired > s.busiestRuns {
			s.busiest, s.busiestRuns = row.Context, row.Fired
		}
	}
	r.statements[row.Site] = s
}

// ordered returns the statements in a fixed order, so that ties always fall the same way.
func (r *reading) ordered() []statement {
	return slices.SortedFunc(maps.Values(r.statements), func(a, b statement) int {
		return cmp.Or(cmp.Compare(a.In.File, b.In.File), a.Line-b.Line, cmp.Compare(a.Serial, b.Serial))
	})
}

// body returns the code that the statement runs when it fires, or nil.
func (s statement) body() *bytecode.Func {
	switch {
	case s.listener != nil:
		return s.listener.Body
	case s.consumer != nil && s.consumer.Body != nil:
		return s.consumer.Body.Func
	}
	return nil
}

func (s statement) isTimer() bool { return s.listener != nil && len(s.events) == 0 }

// maxReadings bounds a history.
const maxReadings = 96

// history is readings in order of progress. Recent ones are dense, and the first is always kept.
type history []reading

func (h history) with(r reading) history {
	if n := len(h); n > 0 {
		last := h[n-1]
		r.inputs, r.timers = max(r.inputs, last.inputs), max(r.timers, last.timers)
		if r.progress() == last.progress() {
			r.backlog, h = max(r.backlog, last.backlog), h[:n-1]
			if len(r.steps.Counts) == 0 {
				r.steps = last.steps
			}
		}
	}
	if h = append(slices.Clip(h), r); len(h) <= maxReadings {
		return h
	}
	// The reading to go is the one that leaves the smallest gap for its age.
	drop, least, span := 0, 0.0, float64(r.progress()-h[0].progress())
	for i := 1; i < len(h)-1; i++ {
		gap := float64(h[i+1].progress()-h[i-1].progress()) / (float64(r.progress()-h[i].progress()) + span/16)
		if drop == 0 || gap < least {
			drop, least = i, gap
		}
	}
	h[drop+1].backlog = max(h[drop+1].backlog, h[drop].backlog)
	return slices.Delete(h, drop, drop+1)
}

func (h history) latest() *reading { return &h[len(h)-1] }

// recent returns the readings that cover the last share of the progress.
func (h history) recent(share float64) history {
	from := h.latest().progress() - int64(share*float64(h.latest().progress()-h[0].progress()))
	i := len(h) - 1
	for i > 0 && (h[i].progress() > from || i == len(h)-1) {
		i--
	}
	return h[i:]
}

// runs returns how often a statement has run from the first reading to the last.
func (h history) runs(s statement) float64 {
	return float64(h.latest().statements[s.Site].runs - h[0].statements[s.Site].runs)
}

// events returns the input events from the first reading to the last, or the timers' firings if those are more.
func (h history) events() float64 {
	return float64(max(h.latest().inputs-h[0].inputs, h.latest().timers-h[0].timers, 1))
}

func (h history) steps() (sum correlator.Steps) {
	for _, r := range h {
		sum.Add(r.steps)
	}
	return sum
}

func (h history) backlog() (longest int) {
	for _, r := range h {
		longest = max(longest, r.backlog)
	}
	return longest
}
