package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/profiler"
)

const pprofIndex = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>weir profiles</title>
<h1>Profiles of the EPL program</h1>
<p>Give one of these addresses to <code>go tool pprof -http :</code></p>
<dl>
<dt><a href="profile?seconds=5">profile?seconds=5</a><dd>Processor time by action and line, over the next seconds.
<dt><a href="listeners">listeners</a><dd>Live listeners and queries, by the statement that made them.
<dt><a href="routed">routed</a><dd>Events by route statement, since the start.
<dt><a href="sent">sent</a><dd>Events by send, emit and enqueue statement, since the start.
<dt><a href="heap">heap</a><dd>Memory by monitor, variable and type.
</dl>
</html>
`

func servePprofIndex(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, pprofIndex) // it fails only if the client has gone
	return nil
}

func sendReport(w http.ResponseWriter, kind string, write func(io.Writer) error) error {
	w.Header().Set("Content-Type", kind)
	_ = write(w) // it fails only if the client has gone
	return nil
}

// counts serves a profile of the counts that are always kept.
func counts(read func() *profiler.Counts) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.URL.RawQuery != "" {
			return fmt.Errorf("%s takes no parameters; for an interval, fetch it twice and use pprof's -base", r.URL.Path)
		}
		return sendReport(w, pprofType, read().WritePprof)
	}
}

func (s *Server) heap(w http.ResponseWriter, r *http.Request) error {
	query, err := parameters(r, "format", "monitor")
	if err != nil {
		return err
	}
	format, monitor := cmp.Or(query.Get("format"), api.ProfilePprof), query.Get("monitor")
	var heap *profiler.Heap
	kind, write := csvType, func(w io.Writer) error { return heap.WriteOverview(w) }
	switch format {
	case api.HeapMonitors:
		write = func(w io.Writer) error { return heap.WriteMonitorDetail(w, monitor) }
	case api.HeapInstances:
		write = func(w io.Writer) error { return heap.WriteInstanceDetail(w, monitor) }
	case api.ProfilePprof:
		kind, write = pprofType, func(w io.Writer) error { return heap.WritePprof(w) }
		fallthrough
	case api.HeapOverview:
		if monitor != "" {
			return fmt.Errorf("a monitor goes only with the formats %s and %s", api.HeapMonitors, api.HeapInstances)
		}
	default:
		return fmt.Errorf("the format must be pprof, overview, monitors or instances, not %.100q", format)
	}
	s.measuringHeap.Lock() // each walk needs memory in proportion to the heap
	heap, err = s.engine.Heap(r.Context(), format == api.HeapInstances)
	s.measuringHeap.Unlock()
	if err != nil {
		return err
	}
	if monitor != "" && !slices.ContainsFunc(heap.Monitors, func(m profiler.HeapMonitor) bool { return m.Name == monitor }) {
		return refuse(http.StatusNotFound, "no monitor named %.200q is running", monitor)
	}
	return sendReport(w, kind, write)
}
