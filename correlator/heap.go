package correlator

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/weir-epl/weir/contexts"
	"github.com/weir-epl/weir/profiler"
	"github.com/weir-epl/weir/vm/value"
)

const (
	// A context stands still for heapPause at a time, and then runs for at least heapRest.
	heapPause, heapRest = 4 * time.Millisecond, time.Millisecond
	// heapStride is how many values are measured between looks at the time.
	heapStride = 256
)

// Heap measures the memory that monitor instances can reach, by monitor, variable and type, and with byInstance by
// instance too. It takes time in proportion to the number of objects, but stops a context for only a few
// milliseconds at once, even one that is stuck in a loop. It fails only if ctx ends first.
func (c *Correlator) Heap(ctx context.Context, byInstance bool) (*profiler.Heap, error) {
	w := heapWalk{byInstance: byInstance, accounts: map[heapHolder]value.Account{}, monitors: map[*contexts.Monitor]*profiler.HeapMonitor{}}
	started := time.Now()
	for _, p := range c.livePlaces() {
		if err := w.walk(ctx, p); err != nil {
			return nil, err
		}
	}
	return w.report(started), nil
}

type heapWalk struct {
	byInstance bool
	measurer   value.Measurer
	accounts   map[heapHolder]value.Account
	monitors   map[*contexts.Monitor]*profiler.HeapMonitor
}

type heapHolder struct {
	contexts.Holder
	place    *place
	monitor  *contexts.Monitor
	instance int64
}

// walk measures the instances that a context has at the start, unless they end before their turn.
func (w *heapWalk) walk(ctx context.Context, p *place) error {
	var waiting []*contexts.Instance // newest first
	pause := func(work func()) { p.runner.visit(func() { p.charging("Memory profile", work) }) }
	pause(func() { waiting = slices.Collect(p.state.Instances) })
	for done := false; ctx.Err() == nil; time.Sleep(heapRest) {
		pause(func() {
			for start := time.Now(); !done && time.Since(start) < heapPause; {
				switch last := len(waiting) - 1; {
				case w.measurer.Step(heapStride) == heapStride:
				case last < 0:
					done = true
				default:
					w.survey(p, waiting[last])
					waiting = waiting[:last]
				}
			}
		})
		if done {
			return nil
		}
	}
	return ctx.Err()
}

func (w *heapWalk) survey(p *place, in *contexts.Instance) {
	if in.Ended() {
		return
	}
	key := heapHolder{place: p, monitor: in.Monitor}
	if w.byInstance {
		key.instance = in.ID
	}
	listeners, overhead := in.Survey(&w.measurer, func(h contexts.Holder) value.Account {
		key.Holder = h
		account := w.accounts[key]
		if account == nil {
			account = value.Account{}
			w.accounts[key] = account
		}
		return account
	})
	m := w.monitors[in.Monitor]
	if m == nil {
		m = &profiler.HeapMonitor{Name: in.Monitor.Name(), Persistent: in.Monitor.Code.Type.Declaration.Persistent}
		w.monitors[in.Monitor] = m
	}
	m.Instances++
	m.Listeners += int64(listeners)
	m.Overhead += int64(overhead)
}

func (w *heapWalk) report(started time.Time) *profiler.Heap {
	heap := &profiler.Heap{Time: started}
	for holder, account := range w.accounts {
		key, m := holder.key(), w.monitors[holder.monitor]
		for name, u := range account {
			key.Type = name
			heap.Rows = append(heap.Rows, profiler.HeapRow{HeapKey: key, Objects: u.Objects, Bytes: u.Bytes, Elements: u.Elements})
			m.Objects += u.Objects
			m.Bytes += u.Bytes
		}
	}
	for _, m := range w.monitors {
		heap.Monitors = append(heap.Monitors, *m)
	}
	slices.SortFunc(heap.Monitors, func(a, b profiler.HeapMonitor) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(heap.Rows, func(a, b profiler.HeapRow) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Monitor, b.Monitor), cmp.Compare(a.ContextID, b.ContextID),
			cmp.Compare(a.Instance, b.Instance), a.Line-b.Line, cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Type, b.Type))
	})
	return heap
}

func (h heapHolder) key() profiler.HeapKey {
	key := profiler.HeapKey{Monitor: h.monitor.Name(), ContextID: h.place.ref.ID, ContextName: h.place.ref.Name, Instance: h.instance}
	if s := h.Site; s != nil {
		key.Variable, key.File, key.Line = "("+s.Word+")", s.In.File, s.Line
		return key
	}
	monitor := h.monitor.Code.Type
	declared, span := monitor.Declaration, monitor.Declaration.NameSpan
	if key.Variable = "(globals)"; h.Global != contexts.AllGlobals {
		key.Variable = monitor.Fields[h.Global].Name
		span = cmp.Or(declared.FieldSpans[key.Variable], span)
	}
	key.File, key.Line = declared.Source.Name, declared.Source.Line(span.Start)
	return key
}
