package server

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/internal/api"
)

const (
	// refreshInterval is how old the reading that programs see can get, and minRefreshInterval how soon their
	// asking for it brings a new one.
	refreshInterval, minRefreshInterval = time.Second, 20 * time.Millisecond
	// swapInterval is the shortest time that swap rates are taken over.
	swapInterval = time.Second
)

// gauge holds what must be remembered between readings.
type gauge struct {
	latest atomic.Pointer[api.Status]
	wanted chan struct{}

	mu              sync.Mutex
	swapRead        time.Time
	pagesIn         int64
	pagesOut        int64
	swapIn, swapOut float64
}

// Status takes a full reading. It answers promptly even while a program is stuck, but must not be called from one.
func (s *Server) Status() api.Status {
	e := s.engine.Status()
	status := api.Status{
		Instances: e.Instances, Contexts: e.Contexts, Listeners: e.Listeners, SubListeners: e.SubListeners,
		RouteQueue: e.RouteQueue, InputQueue: e.InputQueue, OutputQueue: e.OutputQueue,
		PublicInputQueue: e.PublicInputQueue, RunQueue: e.RunQueue,
		SlowestContext:      cmp.Or(e.SlowestContext.Name, api.None),
		SlowestContextQueue: e.SlowestContext.Queue, SlowestContextLag: e.SlowestContext.Lag,
		SlowestReceiver:      cmp.Or(e.SlowestReceiver.Name, api.None),
		SlowestReceiverQueue: e.SlowestReceiver.Queue,
		Received:             e.Received, Delivered: e.Delivered, Routed: e.Routed, Processed: e.Processed,
		Published: e.Published, Dropped: e.Dropped, Uncaught: e.Uncaught, Rejected: s.rejected.Load(),
		Receivers: e.Receivers, Monitors: e.Monitors, EventTypes: e.EventTypes, Timers: e.Timers,
		Uptime: e.Uptime.Milliseconds(), Time: s.engine.Now(),
		Unheard: orEmpty(e.Unheard), User: orEmpty(s.config.UserStatus.All()),
	}
	status.Connections = s.endpointCounts()
	if s.store != nil {
		status.OutputQueue += s.store.Backlog()
		status.Receivers = max(status.Receivers-1, 0) // the data folder's own subscription
	}
	status.VirtualKB, status.ResidentKB = memory()
	status.SwapIn, status.SwapOut = s.gauge.swapRates()
	s.gauge.latest.Store(new(status))
	return status
}

func orEmpty[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

// StatusValues returns the latest reading, which is at most about a second old. A new one would have to wait
// for the very context that asks.
func (s *Server) StatusValues() map[string]string {
	select {
	case s.gauge.wanted <- struct{}{}:
	default:
	}
	return s.gauge.latest.Load().Values()
}

func (s *Server) startGauge() {
	s.gauge.wanted = make(chan struct{}, 1)
	s.Status()
	_ = s.background.spawn(func() { // the gate is new, so it is open
		for {
			select {
			case <-time.After(refreshInterval):
			case <-s.gauge.wanted:
				time.Sleep(minRefreshInterval)
			case <-s.background.open.Done():
				return
			}
			s.Status()
		}
	})
}

// memory returns the process's virtual and resident size in kB, or zeros on a system without /proc.
func memory() (virtual, resident int64) {
	status, _ := os.ReadFile("/proc/self/status")
	return procNumber(status, "VmSize:"), procNumber(status, "VmRSS:")
}

// swapRates returns the pages that the machine reads from and writes to swap in a second.
func (g *gauge) swapRates() (in, out float64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if elapsed := time.Since(g.swapRead); elapsed >= swapInterval {
		counters, _ := os.ReadFile("/proc/vmstat")
		pagesIn, pagesOut := procNumber(counters, "pswpin "), procNumber(counters, "pswpout ")
		if !g.swapRead.IsZero() {
			g.swapIn, g.swapOut = float64(pagesIn-g.pagesIn)/elapsed.Seconds(), float64(pagesOut-g.pagesOut)/elapsed.Seconds()
		}
		g.swapRead, g.pagesIn, g.pagesOut = time.Now(), pagesIn, pagesOut
	}
	return g.swapIn, g.swapOut
}

// procNumber returns the number on the line that starts with a label, or 0.
func procNumber(file []byte, label string) (n int64) {
	_, rest, _ := bytes.Cut(file, []byte("\n"+label))
	_, _ = fmt.Fscan(bytes.NewReader(rest), &n)
	return n
}
