// Package daemon runs a correlator as a server process: configuration, logs, start-up, signals and shutdown.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/inputlog"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/redact"
	"github.com/weir-epl/weir/internal/server"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/internal/store"
	"github.com/weir-epl/weir/stdlib"
)

// The defaults of the settings.
const (
	defaultPort         = 15903
	defaultName         = "correlator"
	defaultStatusPeriod = 5.0
	defaultSlowAfter    = 10.0
	defaultGrace        = 10.0
)

// Options set up a server process.
type Options struct {
	// Config has the configuration's paths, the -D properties, and the settings of the command line.
	Config config.Sources
	// Paths are loaded after the initialization list. Exclude is as for sources.Load.
	Paths, Exclude []string
	// Profiling names the files for profiles and node logs of the whole run.
	Profiling profiling.Flags
	Trace     bool

	// LogToStdout is for a log without a file, which otherwise goes to Stderr.
	LogToStdout bool
	// Stdout gets what programs print. The defaults are the process's own.
	Stdout, Stderr io.Writer
	// ConsoleLink, if set, gets a line with the link that signs a browser in.
	ConsoleLink io.Writer
}

type daemon struct {
	options  Options
	settings *config.Config
	plan     *sources.Plan
	engine   *correlator.Correlator
	store    *store.Store // nil unless state is kept
	stored   atomic.Bool  // the store has been started
	setup    correlator.Config
	identity server.Identity
	server   *server.Server
	log      *logging.Logger
	feed     server.Feed
	history  *history.Recorder
	journal  struct{ *inputlog.Writer } // the engine has it before its file is made
	closers  []func() error             // of the files, in the order of opening

	hub       connect.Hub
	specs     []connect.Spec
	httpCalls stdlib.HTTPCalls

	tracing, printFailed atomic.Bool
	// stopping ends when a shutdown is asked for, and patience when it is to be forced.
	stopping, patience context.Context
	stop               context.CancelFunc
	force              context.CancelCauseFunc
	background         sync.WaitGroup
}

// Run serves until a client, SIGINT, SIGTERM or ctx asks it to stop, and then drains the queues. It takes over
// those signals and SIGHUP, and sets GOMAXPROCS. It returns nil if nothing was lost.
func Run(ctx context.Context, options Options) (err error) {
	options.Stdout, options.Stderr = cmp.Or[io.Writer](options.Stdout, os.Stdout), cmp.Or[io.Writer](options.Stderr, os.Stderr)
	d := &daemon{options: options}
	if d.settings, err = config.Load(options.Config); err != nil {
		return err
	}
	if d.plan, err = d.settings.Plan(options.Paths, options.Exclude, os.Stdin); err != nil {
		return err
	}
	if d.history, err = NewRecorder("serve", d.settings); err != nil {
		return err
	}
	if err := cmp.Or(d.checkStore(), d.checkFiles()); err != nil {
		return err
	}
	d.stopping, d.stop = context.WithCancel(ctx)
	defer d.stop()
	d.patience, d.force = context.WithCancelCause(context.WithoutCancel(ctx))
	defer d.force(nil)

	d.setUpEngine()
	// The sampler and the server must find a thread while every worker is busy.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(d.setup.Workers + 1))
	// The port comes before any file, so that a second start by mistake leaves the first one's files alone.
	if err := d.listen(); err != nil {
		return err
	}
	if err := d.startEngine(); err != nil {
		return errors.Join(err, d.server.Shutdown(ctx))
	}
	if err := d.openLog(); err != nil {
		return errors.Join(err, d.server.Shutdown(ctx), d.closeEngine())
	}
	return errors.Join(d.serve(), d.log.Close())
}

func (d *daemon) setUpEngine() {
	from := &d.settings.Correlator
	from.Workers = cmp.Or(from.Workers, runtime.GOMAXPROCS(0))
	from.InputQueueSize = cmp.Or(from.InputQueueSize, correlator.DefaultInputQueueSize)
	from.MaxOutstandingSecs = cmp.Or(from.MaxOutstandingSecs, defaultSlowAfter)
	d.setup = correlator.Config{
		Parallel: true, RealClock: from.ExternalClock == nil || !*from.ExternalClock,
		Seed: rand.Uint64(), Print: d.print, Log: d.record,
	}
	d.settings.Apply(&d.setup)
	d.setup.Services[stdlib.HTTPClientService] = &d.httpCalls
	if from.InputLog != "" {
		d.setup.Journal = &d.journal
	}
	if d.setup.PersistentOnly = from.Persistence.On(); from.InputLog != "" || d.logsInput() || d.setup.PersistentOnly {
		d.setup.Parallel, d.setup.Workers = false, 1
	}
	d.history.Configure(&d.setup)
}

// newID returns a random number of 19 digits, as Apama's component ids are.
func newID() uint64 { return 1e18 + rand.Uint64N(8e18) }

func (d *daemon) listen() (err error) {
	from := &d.settings.Server
	d.identity = server.Identity{
		Name: cmp.Or(from.Name, defaultName), PhysicalID: newID(), LogicalID: newID(),
		Version: Version(), Build: build(), Arguments: redact.Arguments(os.Args), ExternalClock: !d.setup.RealClock,
	}
	userStatus, dataViews := &stdlib.UserStatus{}, &stdlib.DataViews{}
	d.server, err = server.Listen(server.Config{
		Control: control{d}, Identity: d.identity, History: d.history.Location(),
		Bind: from.BindAddress, Port: *cmp.Or(from.Port, new(defaultPort)),
		CertFile: from.TLS.CertificateFile, KeyFile: from.TLS.KeyFile, OpenPingAndMetrics: from.OpenMetrics,
		DropSlowReceivers: d.settings.Correlator.DisconnectSlowReceivers,
		Log:               d.record, Feed: &d.feed, UserStatus: userStatus, DataViews: dataViews, Hub: &d.hub,
	})
	if err != nil {
		return err
	}
	services := d.setup.Services
	services[stdlib.ComponentService] = stdlib.Component{
		Name: d.identity.Name, Port: d.server.Port(), PhysicalID: d.identity.PhysicalID, LogicalID: d.identity.LogicalID,
		Properties: d.settings.Properties,
	}
	services[stdlib.StatusService], services[stdlib.ConnectionService] = d.server, d.server
	services[stdlib.UserStatusService], services[stdlib.DataViewService] = userStatus, dataViews
	services[stdlib.LoggingService] = control{d}
	services[stdlib.StartupService] = func() { d.log.Logf(correlator.Info, "The application has finished initializing") }
	return nil
}

// serve takes the process from its header to the last line of its log.
func (d *daemon) serve() error {
	releaseSignals := d.watchSignals()
	err := d.openFiles()
	if err == nil {
		d.logHeader()
		d.startHistory()
		err = d.openConnections()
	}
	if err == nil {
		d.background.Go(d.logStatus)
		err = d.work()
	}
	if err != nil && d.log.File() != logging.Stderr {
		d.log.Logf(correlator.Error, "%v", err)
	}
	d.stop()
	err = errors.Join(err, d.drain())
	d.engine.Close()
	d.closeConnections()
	err = errors.Join(err, d.closeEngine())
	d.force(nil)
	d.background.Wait()
	for _, closeFile := range d.closers {
		err = errors.Join(err, closeFile())
	}
	d.history.Close(err, false)
	releaseSignals()
	d.log.Logf(correlator.Info, "Correlator shutdown is complete")
	return err
}

// work returns when a shutdown is asked for, or with the error that keeps the correlator from serving.
func (d *daemon) work() error {
	failed := make(chan error, 1)
	d.background.Go(func() { // a program can hold up the initialization for ever
		err := d.load()
		if err == nil {
			err = d.connect()
		}
		if err == nil {
			d.startClock()
			d.hub.Start()
			d.log.Forcef("Correlator, version %s, running", d.identity.Version)
			d.showConsoleLink()
			err = d.server.Serve()
		}
		if d.stopping.Err() == nil {
			failed <- err
		}
	})
	select {
	case err := <-failed:
		return err
	case <-d.storeFailed(): // closing the store reports it
		d.force(errors.New("the data folder has failed"))
		return nil
	case <-d.stopping.Done():
		return nil
	}
}

// clockWait is how long the start waits for the timers that fell due during an outage. One may never return.
const clockWait = time.Second

// startClock lets the clock jump over an outage before there is input, which would otherwise get the old time.
func (d *daemon) startClock() {
	started := make(chan struct{})
	d.background.Go(func() {
		defer close(started)
		d.engine.Start()
	})
	select {
	case <-started:
	case <-time.After(clockWait):
	}
}

// initialize loads the plan, while clients wait.
func (d *daemon) initialize() error {
	if len(d.plan.Steps) > 1 { // nothing runs if a later step would not compile
		if err := d.engine.Check(d.plan.Sources()...); err != nil {
			return err
		}
	}
	if left := d.plan.LeftOut; len(left) > 0 {
		d.log.Logf(correlator.Warn, "Event files in folders are left out (%d); to send one, name it, as in %s", len(left), left[0])
	}
	for _, step := range d.plan.Steps {
		if err := d.take(step); err != nil {
			return err
		}
		if err := d.engine.Flush(d.stopping); err != nil {
			return err
		}
	}
	return nil
}

// connect makes the connections that had to wait for the programs.
func (d *daemon) connect() error {
	if err := cmp.Or(d.stopping.Err(), d.openDurableConnections()); err != nil {
		return err
	}
	for _, c := range d.settings.EngineConnect {
		err := d.server.Connect(stdlib.Connection{
			Host: cmp.Or(c.SourceHost, "localhost"), Port: cmp.Or(c.SourcePort, defaultPort),
			Channels: c.Channels, Parallel: c.Mode != "legacy", DisconnectIfSlow: c.DisconnectIfSlow,
		})
		if err != nil {
			return fmt.Errorf("engineConnect: %w", err)
		}
	}
	return d.stopping.Err()
}

func (d *daemon) take(step sources.Step) error {
	if step.Events == nil {
		return d.server.Inject(step.Sources...)
	}
	d.log.Logf(correlator.Info, "Sending initialization events from %s", step.Events.Name)
	file, err := step.Events.Open()
	if err != nil {
		return sources.FileError("read", step.Events.Name, err)
	}
	defer func() { _ = file.Close() }()
	return d.server.Send(step.Events.Name, file)
}

func (d *daemon) statusPeriod() float64 {
	return *cmp.Or(d.settings.Correlator.LogQueueSizePeriod, new(defaultStatusPeriod))
}

// logStatus goes on through a shutdown, to show how far the queues have drained.
func (d *daemon) logStatus() {
	if d.statusPeriod() == 0 {
		return
	}
	for ticks := time.Tick(max(config.Duration(d.statusPeriod()), time.Millisecond)); ; {
		select {
		case <-ticks:
		case <-d.patience.Done():
			return
		}
		status := d.server.Status()
		d.log.Logf(correlator.Info, "Correlator Status: %s", status.Line())
		d.logPersistence()
		if d.journal.Writer != nil && d.journal.Err() != nil {
			d.logJournalFailure(d.journal.Err())
		}
	}
}

func (d *daemon) record(e correlator.LogEntry) {
	if d.log.Log(e) {
		d.feed.Log(e)
		d.history.Log(e)
	}
}

func (d *daemon) print(line string) {
	d.feed.Print(line)
	_, err := io.WriteString(d.options.Stdout, line+"\n")
	if wasFailing := d.printFailed.Swap(err != nil); err != nil && !wasFailing {
		d.log.Logf(correlator.Error, "The output of print is being lost: %v", err)
	}
}
