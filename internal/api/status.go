package api

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// None is the name of the slowest context or receiver when none is behind.
const None = "<none>"

// Status is one reading of a correlator. The short keys are those of the status line.
type Status struct {
	Instances            int     `json:"sm"`
	Contexts             int     `json:"nctx"`
	Listeners            int     `json:"ls"`
	RouteQueue           int     `json:"rq"`
	InputQueue           int     `json:"iq"`
	OutputQueue          int     `json:"oq"`
	PublicInputQueue     int     `json:"icq"`
	SlowestContext       string  `json:"lcn"`
	SlowestContextQueue  int     `json:"lcq"`
	SlowestContextLag    float64 `json:"lct"` // in seconds
	Received             int64   `json:"rx"`
	Delivered            int64   `json:"tx"`
	Routed               int64   `json:"rt"`
	Receivers            int     `json:"nc"`
	VirtualKB            int64   `json:"vm"`
	ResidentKB           int64   `json:"pm"`
	RunQueue             int     `json:"runq"`
	SwapIn               float64 `json:"si"` // pages a second, for the whole machine
	SwapOut              float64 `json:"so"`
	SlowestReceiver      string  `json:"srn"`
	SlowestReceiverQueue int     `json:"srq"`

	Uptime       int64   `json:"uptime"` // in milliseconds
	Time         float64 `json:"time"`   // of the correlator's clock, in seconds since 1970
	Monitors     int     `json:"monitors"`
	EventTypes   int     `json:"eventTypes"`
	SubListeners int     `json:"subListeners"`
	Timers       int     `json:"timers"`
	Processed    int64   `json:"processed"`
	Published    int64   `json:"published"` // sent to a channel that has receivers
	Dropped      int64   `json:"dropped"`   // sent to a context without monitor instances
	Rejected     int64   `json:"rejected"`  // lines of input
	Uncaught     int64   `json:"uncaught"`  // exceptions that ended an instance
	// Unheard counts, by channel, the input that no context subscribed to.
	Unheard map[string]int64 `json:"unheard"`
	// User holds the values that programs have set.
	User map[string]string `json:"user"`
	// Connections are the sources and sinks of the configuration.
	Connections []Endpoint `json:"connections,omitempty"`
}

// Line returns the fields as they follow "Correlator Status: " in the log.
func (s *Status) Line() string {
	return fmt.Sprintf(`sm=%d nctx=%d ls=%d rq=%d iq=%d oq=%d icq=%d lcn="%s" lcq=%d lct=%.1f rx=%d tx=%d rt=%d nc=%d `+
		`vm=%d pm=%d runq=%d si=%.1f so=%.1f srn="%s" srq=%d jvm=0`,
		s.Instances, s.Contexts, s.Listeners, s.RouteQueue, s.InputQueue, s.OutputQueue, s.PublicInputQueue,
		Printable(s.SlowestContext), s.SlowestContextQueue, s.SlowestContextLag, s.Received, s.Delivered, s.Routed,
		s.Receivers, s.VirtualKB, s.ResidentKB, s.RunQueue, s.SwapIn, s.SwapOut,
		Printable(s.SlowestReceiver), s.SlowestReceiverQueue)
}

// Printable makes a user's text safe to stand in double quotes in a log line, whose readers know no escapes.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			return '\''
		case !unicode.IsPrint(r):
			return ' '
		}
		return r
	}, text)
}

// Values returns the reading as text, under the keys of Apama's REST status. User values are left out.
func (s *Status) Values() map[string]string {
	count := func(n int64) string { return strconv.FormatInt(n, 10) }
	decimal := func(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) }
	return map[string]string{
		"uptime":                   count(s.Uptime),
		"numContexts":              strconv.Itoa(s.Contexts),
		"numMonitors":              strconv.Itoa(s.Monitors),
		"numProcesses":             strconv.Itoa(s.Instances),
		"numJavaApplications":      "0",
		"numListeners":             strconv.Itoa(s.Listeners),
		"numSubListeners":          strconv.Itoa(s.SubListeners),
		"numEventTypes":            strconv.Itoa(s.EventTypes),
		"numQueuedInput":           strconv.Itoa(s.InputQueue),
		"numInputQueuedInput":      strconv.Itoa(s.PublicInputQueue),
		"numReceived":              count(s.Received),
		"numQueuedFastTrack":       strconv.Itoa(s.RouteQueue),
		"numFastTracked":           count(s.Routed),
		"numConsumers":             strconv.Itoa(s.Receivers),
		"numOutEventsQueued":       strconv.Itoa(s.OutputQueue),
		"numEmits":                 count(s.Published),
		"numOutEventsCreated":      count(s.Published),
		"numOutEventsSent":         count(s.Delivered),
		"numProcessed":             count(s.Processed),
		"mostBackedUpInputContext": s.SlowestContext,
		"mostBackedUpICQueueSize":  strconv.Itoa(s.SlowestContextQueue),
		"mostBackedUpICLatency":    decimal(s.SlowestContextLag),
		"slowestReceiver":          s.SlowestReceiver,
		"slowestReceiverQueueSize": strconv.Itoa(s.SlowestReceiverQueue),
		"virtualMemorySize":        count(s.VirtualKB),
		"virtualMemoryMB":          count(s.VirtualKB / 1024),
		"physicalMemoryMB":         count(s.ResidentKB / 1024),
		"swapPagesRead":            decimal(s.SwapIn),
		"swapPagesWrite":           decimal(s.SwapOut),
	}
}
