package main

import (
	"context"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/daemon"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/inputlog"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

type replayCommand struct {
	Log         string            `arg:"" help:"A log written by weir serve --input-log."`
	Out         string            `short:"o" placeholder:"FILE" help:"Write output events there instead of to stdout."`
	Channels    []string          `name:"channel" short:"c" sep:"none" xor:"channels" placeholder:"NAME" help:"Output this channel alone, subscribed or not, as bare events. Repeatable."`
	AllChannels bool              `xor:"channels" help:"Output every channel, also those that a context subscribes to."`
	Trace       bool              `help:"Log each match, route, send and spawn with its source line."`
	LogLevel    logging.LevelFlag `placeholder:"LEVEL" help:"Show the log from this level up. The default is INFO."`
	Verbose     bool              `short:"v" help:"Also show the engine's own INFO lines."`

	Profiling profiling.Flags `embed:""`
	Recording history.Flags   `embed:""`
}

func (*replayCommand) Help() string {
	return `The log holds the sources, the events, the clock, the random seed and all that the program read from outside,
so the run comes out the same on any machine. It never waits for the clock. Output is as for weir run.

Examples:

	weir replay input.log
	weir replay --trace --channel alerts input.log`
}

func (c *replayCommand) Run(ctx context.Context) error {
	plan := &sources.Plan{}
	file, err := plan.Open(c.Log)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	log, err := inputlog.NewReader(c.Log, file)
	if err != nil {
		return err
	}
	if c.Out == "-" {
		c.Out = ""
	}
	recorder, err := daemon.NewRecorder("replay", &config.Config{Settings: config.Settings{History: c.Recording.Settings()}})
	if err != nil {
		return err
	}
	recorder.Follow(log.Header.Run, history.ReplayOf)
	var notice string
	report, err := run.Run(ctx, plan, run.Options{
		Flags: run.Flags{
			Channels: c.Channels, AllChannels: c.AllChannels, Trace: c.Trace, LogLevel: c.LogLevel, Verbose: c.Verbose,
		},
		Stdout: os.Stdout, Stderr: os.Stderr, Out: c.Out, Profiling: c.Profiling,
		Configure: log.Configure, State: log.Header.State, History: recorder,
		Drive: func(engine *correlator.Correlator) (err error) {
			notice, err = log.Replay(engine)
			return err
		},
	})
	if notice != "" {
		printNotice(notice)
	}
	if err != nil {
		return err
	}
	return report.Failure()
}
