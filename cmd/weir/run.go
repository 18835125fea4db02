package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/weir-epl/weir/internal/daemon"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/lang/diag"
)

type runCommand struct {
	Paths   []string `arg:"" optional:"" name:"path" help:"A .mon file, a folder of them, an .evt, .jsonl, .csv or .tsv file, or - for events on stdin."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"Skip what matches in folders, such as 'tests' or '*_old.mon'. Repeatable."`
	Out     string   `short:"o" placeholder:"FILE" help:"Write output events there instead of to stdout. A name ending in .jsonl, .csv or .tsv picks that format."`
	Doctor  bool     `help:"At the end, or on Ctrl-C, write a diagnosis to stderr: what is wrong, where, and what to do."`
	JSON    bool     `name:"json" help:"Like --doctor, but as one line of JSON."`

	configFlags
	run.Flags

	Profiling profiling.Flags `embed:""`
	Recording history.Flags   `embed:""`
}

func (*runCommand) Help() string {
	return `Paths are handled in order, and each settles before the next. Stdout gets what the program prints, and
the events that it emits or sends to channels without a subscriber. Stderr gets the log.

The input clock follows the &TIME lines of the input, or else its BATCH offsets, and never waits. The external
clock starts at 0, and only time lines move it. The real clock ticks ten times a second.

Examples:

	weir run app.mon events.evt
	weir run --channel alerts --linger 1m src/ monday.evt tuesday.evt
	weir run --profile cpu.pb.gz --out results.evt app.mon events.evt
	weir run --type Trade --time-field time --out alerts.csv app.mon trades.csv
	tail -f live.evt | weir run app.mon -`
}

func (c *runCommand) Run(ctx context.Context, call *kong.Context) error {
	settings, err := c.settings(call)
	if err != nil {
		return err
	}
	plan, err := settings.Plan(c.Paths, c.Exclude, os.Stdin)
	if err != nil {
		return err
	}
	if n := len(plan.LeftOut); n > 0 {
		printNotice(fmt.Sprintf("%s in folders left out; to send one, name it, as in %s",
			run.Count(n, "event file"), plan.LeftOut[0]))
	}
	if c.Out == "-" {
		c.Out = ""
	}
	recorder, err := daemon.NewRecorder("run", settings)
	if err != nil {
		return err
	}
	report, err := run.Run(ctx, plan, run.Options{
		Flags: c.Flags, Stdout: os.Stdout, Stderr: os.Stderr, Out: c.Out, Profiling: c.Profiling, Configure: settings.Apply,
		History: recorder, Doctor: c.Doctor || c.JSON,
	})
	for _, notice := range report.Notices() {
		printNotice(notice)
	}
	if _, uncompiled := errors.AsType[diag.List](err); !uncompiled {
		printDiagnosis(report.Diagnosis, c.JSON)
	}
	if err != nil {
		return err
	}
	return report.Failure()
}
