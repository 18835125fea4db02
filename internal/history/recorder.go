package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/dataprofile"
	"github.com/weir-epl/weir/internal/redact"
)

// The limits of what a run keeps, beside Settings.Rows.
const (
	maxSources     = 5000
	maxSourceBytes = 256 << 20
	maxLogText     = 2000
)

// Setup says what is recorded, and where.
type Setup struct {
	Settings
	To Location

	Command, Version string
	Arguments        []string
	Properties       map[string]string
	// Secrets are hidden wherever they turn up, as the values of properties are.
	Secrets []string
}

// Recorder writes one run, from a goroutine of its own. The engine only ever hands it things in memory, so a
// location that fails or hangs holds nothing up. A nil Recorder ignores everything.
type Recorder struct {
	setup  Setup
	scrub  *redact.Scrubber
	data   *dataprofile.Profiler
	engine *correlator.Correlator
	warn   func(string)

	starting     sync.Once
	ending, done chan struct{}
	cancel       context.CancelFunc
	complete     atomic.Bool // the last reading has been written

	mu     sync.Mutex
	run    Run
	log    []LogLine // a ring, in which line n has place n modulo the row count
	logged int64
	texts  map[string]string // of the sources, by part
	loaded int               // the bytes of all sources
	fault  error             // of the latest attempt to write
}

// NewRecorder returns a recorder. Configure, Start and Close follow, in that order.
func NewRecorder(setup Setup) *Recorder {
	start := time.Now().UTC()
	host, _ := os.Hostname() // without it, only Expires tells of an interruption
	r := &Recorder{
		setup: setup, scrub: redact.NewScrubber(setup.Properties, setup.Secrets...),
		ending: make(chan struct{}), done: make(chan struct{}), texts: map[string]string{},
	}
	r.run = Run{
		Format: Format, Version: Version, ID: newID(start), Name: cmp.Or(setup.Name, setup.Command), Command: setup.Command,
		Weir: setup.Version, Host: host, PID: os.Getpid(), Arguments: redact.Arguments(setup.Arguments),
		Properties: slices.Sorted(maps.Keys(setup.Properties)), Sources: []Source{},
		Start: start, Outcome: Running, DataProfile: setup.DataProfile,
	}
	for i, arg := range r.run.Arguments {
		r.run.Arguments[i] = r.scrub.Text(arg)
	}
	if setup.DataProfile {
		r.data = dataprofile.New(dataprofile.Options{Samplers: setup.Samplers, SampleSize: setup.SampleSize})
	}
	return r
}

// ID returns the run's id.
func (r *Recorder) ID() string {
	if r == nil {
		return ""
	}
	return r.run.ID
}

// Location returns where the run goes.
func (r *Recorder) Location() Location {
	if r == nil {
		return nil
	}
	return r.setup.To
}

// Follow makes the run a child of another. It ignores what is not the id of a run.
func (r *Recorder) Follow(id, relation string) {
	if r == nil || CheckNames(id) != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.run.Parent = &Parent{id, relation}
}

// Resume notes the id of the data folder that the run keeps its state in. The run is then a restart of the last
// one that had the same. It comes after Configure.
func (r *Recorder) Resume(dataID string) {
	if r != nil {
		r.run.Parameters[dataParameter] = dataID
	}
}

const dataParameter = "data"

// Configure notes an engine's settings, and has it report its sources and events.
func (r *Recorder) Configure(config *correlator.Config) {
	if r == nil {
		return
	}
	if config.Loaded = r.addSource; r.data != nil {
		config.Tap = r.data.Tap
	}
	r.run.Parameters = map[string]string{
		"seed": strconv.FormatUint(config.Seed, 10), "parallel": strconv.FormatBool(config.Parallel),
		"realClock": strconv.FormatBool(config.RealClock), "optimised": strconv.FormatBool(!config.Unoptimised),
	}
	if config.Parallel && config.Workers > 0 {
		r.run.Parameters["workers"] = strconv.Itoa(config.Workers)
	}
}

func (r *Recorder) addSource(name, text string) {
	sum := sha256.Sum256([]byte(text))
	source := Source{Name: r.scrub.Text(name), SHA256: hex.EncodeToString(sum[:]), Part: fmt.Sprintf("source-%x.txt", sum[:8])}
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.run.Sources, source); i >= 0 { // the last of a name is the one that is loaded
		r.run.Sources = append(slices.Delete(r.run.Sources, i, i+1), source)
	} else if len(r.run.Sources) < maxSources && r.loaded+len(text) <= maxSourceBytes {
		r.run.Sources, r.texts[source.Part] = append(r.run.Sources, source), text
		r.loaded += len(text)
	} else {
		r.run.SourcesLeftOut++
	}
}

// Log adds an entry to the run's log.
func (r *Recorder) Log(e correlator.LogEntry) {
	if r == nil {
		return
	}
	line := LogLine{At: time.Now().UTC(), Level: e.Level.String(), Monitor: e.Monitor, Instance: e.Instance, Text: e.Text}
	if len(line.Text) > maxLogText {
		line.Text = strings.ToValidUTF8(line.Text[:maxLogText], "") + dataprofile.Cut
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if rows := r.setup.rows(); len(r.log) < rows {
		r.log = append(r.log, line)
	} else {
		r.log[r.logged%int64(rows)] = line
	}
	r.logged++
}

// Start begins writing, unless it has begun. warn is told when the location starts to fail and when it recovers.
func (r *Recorder) Start(engine *correlator.Correlator, warn func(string)) {
	if r == nil {
		return
	}
	r.starting.Do(func() {
		var ctx context.Context
		ctx, r.cancel = context.WithCancel(context.Background())
		r.engine, r.warn = engine, warn
		engine.TimeGraph()
		go (&writer{Recorder: r, ctx: ctx, saved: map[string][]byte{}}).work()
	})
}

// Close writes the last reading. cause is what ended the run, or nil, and stopped says that it was a signal. It
// waits no longer than the timeout, and warns if the record is not complete. Without a Start it does nothing.
func (r *Recorder) Close(cause error, stopped bool) {
	if r == nil || r.engine == nil {
		return
	}
	r.mu.Lock()
	if r.run.End, r.run.Outcome = time.Now().UTC(), Succeeded; cause != nil {
		r.run.Outcome, r.run.Error = Failed, fmt.Sprintf("%.10000s", r.scrub.Text(cause.Error()))
	}
	if stopped {
		r.run.Outcome = Stopped
	}
	r.mu.Unlock()
	close(r.ending)

	select {
	case <-r.done:
	case <-time.After(r.setup.timeout()):
	}
	r.mu.Lock()
	fault := cmp.Or(r.fault, r.lateness())
	r.mu.Unlock()
	if r.cancel(); !r.complete.Load() {
		r.warnf("The history of run %s in %s is not complete: %v", r.run.ID, r.setup.To, fault)
	}
}

func (r *Recorder) lateness() error {
	return fmt.Errorf("it did not answer within %s", r.setup.timeout())
}

func (r *Recorder) warnf(format string, args ...any) {
	r.warn(r.scrub.Text(fmt.Sprintf(format, args...)))
}
