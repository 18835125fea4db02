// Package history records runs, and reads them back. docs/history.md describes the format.
//
// A run is a few named parts, each plain JSON or text and each replaced whole. A Location stores them, and package
// location has the three kinds.
package history

import (
	"time"
)

// Format and Version are in every run.json. The version changes when an older reader would misread a run.
const (
	Format  = "weir history"
	Version = 1
)

// The parts of a run, beside the texts of its sources.
const (
	RunPart     = "run.json"      // Run
	MetricsPart = "metrics.jsonl" // a Metric on each line
	LogPart     = "log.jsonl"     // a LogLine on each line
	GraphPart   = "graph.json"    // correlator.Graph
	ProfilePart = "profile.json"  // Profile
	DataPart    = "data.json"     // dataprofile.Report, if one was asked for
)

// The outcomes of a run.
const (
	Running   = "running"
	Succeeded = "succeeded"
	Failed    = "failed"
	Stopped   = "stopped" // cut short by a signal, with its record complete
	// Interrupted is never written. Readers give it to a run that says it is running, but whose process has gone.
	Interrupted = "interrupted"
)

// The ways in which a run can follow from another.
const (
	ReplayOf  = "replay"
	RestartOf = "restart"
	WorkerOf  = "worker"
)

// Run says what ran, and how it went.
type Run struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Name says whose run it is. Retention only deletes runs of the recorder's own name.
	Name    string  `json:"name"`
	Command string  `json:"command"`
	Parent  *Parent `json:"parent,omitempty"`

	Weir      string   `json:"weir"` // its version
	Host      string   `json:"host"`
	PID       int      `json:"pid"`
	Arguments []string `json:"arguments"`
	// Parameters are the engine's settings. Properties has the names of the properties, and never their values.
	Parameters     map[string]string `json:"parameters"`
	Properties     []string          `json:"properties,omitempty"`
	Sources        []Source          `json:"sources"`
	SourcesLeftOut int               `json:"sourcesLeftOut,omitempty"`

	Start   time.Time `json:"start"`
	Updated time.Time `json:"updated"`
	// Expires is when a run that has not been updated again counts as interrupted.
	Expires time.Time `json:"expires,omitzero"`
	End     time.Time `json:"end,omitzero"`
	Outcome string    `json:"outcome"`
	Error   string    `json:"error,omitempty"`

	Latest          Metric `json:"latest"`
	LogLinesLeftOut int64  `json:"logLinesLeftOut,omitempty"`
	DataProfile     bool   `json:"dataProfile"`
}

// Parent is the run that another follows from.
type Parent struct {
	ID       string `json:"id"`
	Relation string `json:"relation"`
}

// Source is a file that was loaded. Part holds its text.
type Source struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Part   string `json:"part"`
}

// Metric is one reading of the correlator. The short keys are those of the status line.
type Metric struct {
	At    time.Time `json:"at"`
	Clock float64   `json:"clock"` // the correlator's, in seconds since 1970

	Instances   int `json:"sm"`
	Contexts    int `json:"nctx"`
	Listeners   int `json:"ls"`
	Timers      int `json:"timers"`
	RouteQueue  int `json:"rq"`
	InputQueue  int `json:"iq"`
	OutputQueue int `json:"oq"`

	Received  int64 `json:"rx"`
	Delivered int64 `json:"tx"`
	Routed    int64 `json:"rt"`
	Processed int64 `json:"processed"`
	Dropped   int64 `json:"dropped"`
	Uncaught  int64 `json:"uncaught"`

	HeapBytes int64 `json:"heapBytes"`
}

// LogLine is one entry of the log. Monitor is empty in the correlator's own.
type LogLine struct {
	At       time.Time `json:"at"`
	Level    string    `json:"level"`
	Monitor  string    `json:"monitor,omitempty"`
	Instance int64     `json:"instance,omitempty"`
	Text     string    `json:"text"`
}

// Profile is where the time went. Times are in nanoseconds.
type Profile struct {
	Elapsed time.Duration `json:"elapsed"`
	Stacks  []Stack       `json:"stacks"` // the greatest time first
	// TimeLeftOut is that of the stacks past the row limit.
	TimeLeftOut time.Duration `json:"timeLeftOut,omitempty"`
}

// Stack is the time that one context was found at one place. Monitor is empty for the engine's own work.
type Stack struct {
	Context     int64         `json:"context"`
	ContextName string        `json:"contextName"`
	Monitor     string        `json:"monitor,omitempty"`
	State       string        `json:"state"`
	Time        time.Duration `json:"time"`
	Frames      []Frame       `json:"frames"` // innermost first
}

// Frame is one call on a stack. A method or an activity of the engine has no file.
type Frame struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}
