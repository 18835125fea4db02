package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/daemon"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/profiling"
)

type serveCommand struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"A .mon file, a folder of them or an .evt file, to load before clients are served."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"Skip what matches in folders. Repeatable."`
	configFlags

	Port        *int   `short:"p" placeholder:"PORT" help:"The port. The default is 15903, and 0 takes a free one."`
	Bind        string `placeholder:"ADDRESS" help:"The address to listen on. The default is loopback, and any other needs TLS."`
	TLSCert     string `name:"tls-cert" placeholder:"FILE" help:"The certificate, in PEM form."`
	TLSKey      string `name:"tls-key" placeholder:"FILE" help:"Its key."`
	OpenMetrics bool   `help:"Let ping and metrics be read without the token on any address."`
	Name        string `placeholder:"NAME" help:"The component's name. The default is correlator."`
	PIDFile     string `name:"pid-file" placeholder:"FILE" help:"Keep the process ID there."`

	Data             string        `placeholder:"DIR" help:"Keep all state, input and output there, and resume from it. Contexts then take turns on one thread."`
	IfChanged        *string       `enum:"keep,replace,clear" placeholder:"keep|replace|clear" help:"What to do if the paths differ from the sources in the data folder."`
	SnapshotInterval time.Duration `placeholder:"DURATION" help:"The time between snapshots. The default is 1m; a fast-growing log brings them forward."`
	RetainOutput     float64       `placeholder:"MB" help:"How much of the newest output receivers can resume from. The default is 256."`

	LogFile      string            `placeholder:"FILE" help:"Log there instead of to stderr."`
	LogLevel     logging.LevelFlag `placeholder:"LEVEL" help:"Log from this level up. The default is INFO."`
	StatusPeriod *time.Duration    `placeholder:"DURATION" help:"The time between status lines. The default is 5s, and 0 turns them off."`
	Trace        bool              `help:"Log each match, route, send and spawn with its source line."`
	InputLog     string            `placeholder:"FILE" help:"Record all input for weir replay. Contexts then take turns on one thread."`

	Clock   *string        `enum:"real,external" placeholder:"real|external" help:"What moves time: the system's clock (the default), or &TIME lines."`
	Seed    *uint64        `placeholder:"N" help:"The seed of rand(). The default is random."`
	Workers *int           `placeholder:"N" help:"How many contexts run at once. The default is one for each core."`
	Grace   *time.Duration `placeholder:"DURATION" help:"How long a shutdown waits for queues that do not shrink. The default is 10s."`

	Profiling profiling.Flags `embed:""`
	Recording history.Flags   `embed:""`
}

func (*serveCommand) Help() string {
	return `Ctrl-C, SIGTERM or weir stop finishes the queued work first; a second signal discards it. SIGHUP reopens the
log files. A flag beats the same setting in the configuration.

Examples:

	weir serve app.mon
	weir serve --data state/ app.mon
	weir serve --port 16000 --config deploy/ -D site=north
	weir serve --input-log input.log --log-file correlator.log src/`
}

// Validate keeps out the zeros that the configuration would take for "not given".
func (c *serveCommand) Validate() error {
	if c.Workers != nil && *c.Workers < 1 {
		return errors.New("--workers must be at least 1")
	}
	if c.Grace != nil && *c.Grace <= 0 {
		return errors.New("--grace must be more than 0")
	}
	return nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	from := c.sources()
	from.Overrides.History = c.Recording.Settings()
	server, engine := &from.Overrides.Server, &from.Overrides.Correlator
	*server = config.Server{
		Port: c.Port, BindAddress: c.Bind, Name: c.Name, PIDFile: c.PIDFile, OpenMetrics: c.OpenMetrics,
		TLS: config.TLS{CertificateFile: c.TLSCert, KeyFile: c.TLSKey},
	}
	*engine = config.Correlator{LogFile: c.LogFile, LogLevel: c.LogLevel, InputLog: c.InputLog, RandomSeed: c.Seed}
	engine.Data = config.Data{Folder: c.Data, SnapshotIntervalSecs: c.SnapshotInterval.Seconds(), RetainOutputMB: c.RetainOutput}
	if c.IfChanged != nil {
		engine.Data.IfChanged = *c.IfChanged
	}
	if c.Grace != nil {
		server.ShutdownGraceSecs = c.Grace.Seconds()
	}
	if c.StatusPeriod != nil {
		engine.LogQueueSizePeriod = new(c.StatusPeriod.Seconds())
	}
	if c.Clock != nil {
		engine.ExternalClock = new(*c.Clock == "external")
	}
	if c.Workers != nil {
		engine.Workers = *c.Workers
	}
	return daemon.Run(ctx, daemon.Options{Config: from, Paths: c.Paths, Exclude: c.Exclude, Profiling: c.Profiling, Trace: c.Trace, ConsoleLink: os.Stderr})
}
