package history

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/dataprofile"
)

const (
	// restRatio keeps the readings of a very large correlator to a twentieth of its time.
	restRatio = 20
	// grace is how late a run's next update can be before the run counts as interrupted.
	grace = 30 * time.Second
)

// writer is the recorder's goroutine.
type writer struct {
	*Recorder
	ctx   context.Context
	saved map[string][]byte // the parts that the location has, with the text of those that change
	rest  time.Duration     // until the next reading

	metrics  []Metric
	readings int // so far; metrics has one in each stride of them, and the latest
	stride   int
	pruned   bool
}

func (w *writer) work() {
	defer close(w.done)
	w.stride, w.rest = 1, w.setup.delay()
	w.findParent()
	w.note(w.saveRun(w.currentRun()))
	for last := false; !last; {
		select {
		case <-w.ending:
		case <-time.After(w.rest):
		}
		run := w.currentRun() // first, so that a run that has ended has all its parts
		last = run.Outcome != Running
		w.note(w.save(run))
		w.complete.Store(last && w.fault == nil)
		if w.fault == nil && !w.pruned {
			w.pruned = true
			if err := w.prune(); err != nil && w.ctx.Err() == nil {
				w.warnf("Old runs in %s were not deleted: %v", w.setup.To, err)
			}
		}
	}
}

// findParent leaves a failure for the first write to report.
func (w *writer) findParent() {
	data := w.run.Parameters[dataParameter]
	if data == "" {
		return
	}
	runs, _ := w.list()
	if i := slices.IndexFunc(runs, func(r Run) bool { return r.Parameters[dataParameter] == data }); i >= 0 {
		w.Follow(runs[i].ID, RestartOf)
	}
}

func (w *writer) list() (runs []Run, err error) {
	err = w.request(func(ctx context.Context) (err error) {
		runs, err = List(ctx, w.setup.To)
		return err
	})
	return runs, err
}

// note reports a change between working and failing. Close reports how it ends.
func (w *writer) note(fault error) {
	w.mu.Lock()
	changed := (fault == nil) != (w.fault == nil) && w.run.Outcome == Running
	w.fault = fault
	w.mu.Unlock()
	if changed && fault != nil {
		w.warnf("The history cannot be written to %s, and the run goes on without it: %v", w.setup.To, fault)
	} else if changed {
		w.warnf("The history is being written to %s again", w.setup.To)
	}
}

func (w *writer) currentRun() Run {
	w.mu.Lock()
	defer w.mu.Unlock()
	run := w.run
	run.Sources, run.LogLinesLeftOut = slices.Clone(run.Sources), w.logged-int64(len(w.log))
	return run
}

// save takes a reading, and writes what has changed.
func (w *writer) save(run Run) error {
	started := time.Now()
	run.Latest = w.measure()
	parts := map[string][]any{GraphPart: {w.engine.Graph()}, ProfilePart: {w.profile()}, MetricsPart: each(w.metrics), LogPart: each(w.logLines())}
	if w.data != nil {
		parts[DataPart] = []any{w.data.Report()}
	}
	w.rest = max(w.setup.interval(), restRatio*min(time.Since(started), time.Second))

	if w.fault != nil { // the location may not have the run, or may have lost it
		clear(w.saved)
		if err := w.saveRun(stillRunning(run)); err != nil {
			return err
		}
	}
	if err := w.saveSources(); err != nil {
		return err
	}
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		text, err := encode("", parts[part]...)
		if err != nil {
			return err
		}
		if old, known := w.saved[part]; known && bytes.Equal(old, text) {
			continue
		}
		// These keys hold times and fixed words, which a reader needs whole even if a secret looks like a part of one.
		if err := w.write(part, w.scrub.JSON(text, dataprofile.Cut, "at", "level", "kind", "state", "verb")); err != nil {
			return err
		}
		w.saved[part] = text
	}
	return w.saveRun(run)
}

func stillRunning(run Run) Run {
	run.Outcome, run.End, run.Error = Running, time.Time{}, ""
	return run
}

func (w *writer) saveRun(run Run) error {
	if run.Updated = time.Now().UTC(); run.Outcome == Running {
		run.Expires = run.Updated.Add(w.rest + w.setup.timeout() + grace)
	}
	text, err := encode("  ", run)
	if err != nil {
		return err
	}
	return w.write(RunPart, text)
}

func (w *writer) saveSources() error {
	w.mu.Lock()
	texts := maps.Clone(w.texts)
	w.mu.Unlock()
	for part, text := range texts {
		if _, known := w.saved[part]; known {
			continue
		}
		if err := w.write(part, []byte(w.scrub.Text(strings.ToValidUTF8(text, "\uFFFD")))); err != nil {
			return err
		}
		w.saved[part] = nil
	}
	return nil
}

func (w *writer) write(part string, text []byte) error {
	if len(text) > MaxPartSize {
		return fmt.Errorf("%s is larger than the limit of %d MiB", part, MaxPartSize>>20)
	}
	return w.request(func(ctx context.Context) error { return w.setup.To.Write(ctx, w.run.ID, part, text) })
}

// request gives the location a limited time. A file system cannot be made to give up, so one that is late is
// reported, and then waited for.
func (w *writer) request(call func(context.Context) error) error {
	late := w.lateness()
	ctx, cancel := context.WithTimeoutCause(w.ctx, w.setup.timeout(), late)
	defer cancel()
	answer := make(chan error, 1)
	go func() { answer <- call(ctx) }()
	select {
	case err := <-answer:
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		return nil
	case <-ctx.Done():
		w.note(late)
		return cmp.Or(late, <-answer)
	}
}

func each[T any](list []T) (values []any) {
	for _, v := range list {
		values = append(values, v)
	}
	return values
}

// encode writes each value on a line of its own, unless it is to be indented.
func encode(indent string, values ...any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	for _, v := range values {
		if err := encoder.Encode(v); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

// measure adds a row to the metrics. When they are full every other row goes, so they always span the whole run.
func (w *writer) measure() Metric {
	s, heap := w.engine.Status(), []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	row := Metric{
		At: time.Now().UTC(), Clock: w.engine.Now(), Instances: s.Instances, Contexts: s.Contexts, Listeners: s.Listeners,
		Timers: s.Timers, RouteQueue: s.RouteQueue, InputQueue: s.InputQueue, OutputQueue: s.OutputQueue,
		Received: s.Received, Delivered: s.Delivered, Routed: s.Routed, Processed: s.Processed, Dropped: s.Dropped,
		Uncaught: s.Uncaught, HeapBytes: int64(heap[0].Value.Uint64()),
	}
	w.metrics = w.metrics[:(w.readings+w.stride-1)/w.stride]
	if len(w.metrics) == w.setup.rows() {
		for i := 0; i < len(w.metrics); i += 2 {
			w.metrics[i/2] = w.metrics[i]
		}
		w.metrics, w.stride = w.metrics[:(len(w.metrics)+1)/2], 2*w.stride
	}
	w.metrics, w.readings = append(w.metrics, row), w.readings+1
	return row
}

func (w *writer) logLines() []LogLine {
	w.mu.Lock()
	defer w.mu.Unlock()
	oldest := w.logged % int64(max(len(w.log), 1))
	return slices.Concat(w.log[oldest:], w.log[:oldest])
}

func (w *writer) profile() Profile {
	profile := NewProfile(w.engine.GraphProfile())
	kept := min(len(profile.Stacks), w.setup.rows())
	for _, stack := range profile.Stacks[kept:] {
		profile.TimeLeftOut += stack.Time
	}
	profile.Stacks = profile.Stacks[:kept]
	return profile
}

// prune deletes the runs of this one's name that are too many or too old. It leaves those that are running, and
// those of a format that it does not know.
func (w *writer) prune() error {
	runs, err := w.list()
	kept, days := 1, w.setup.KeepDays
	for _, run := range runs {
		if err != nil || run.Name != w.run.Name || run.Version != Version || run.ID == w.run.ID {
			continue
		}
		kept++
		surplus := kept > cmp.Or(w.setup.KeepRuns, defaultKeepRuns) || days > 0 && time.Since(run.Updated).Hours() > 24*days
		if surplus && run.Outcome != Running {
			err = w.request(func(ctx context.Context) error { return w.setup.To.Delete(ctx, run.ID) })
		}
	}
	return err
}
