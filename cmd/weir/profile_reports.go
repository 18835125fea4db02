package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/profiler"
)

// profileTableFlags are shared by the tables of a profile.
type profileTableFlags struct {
	Rows int `default:"20" placeholder:"N" help:"Show this many rows. The default is 20; JSON has them all."`
	reportFlags
}

func (f *profileTableFlags) Validate() error {
	if f.Rows < 1 {
		return errors.New("--rows must be at least 1")
	}
	return nil
}

type profileTopCommand struct {
	File string `arg:"" optional:"" help:"A profile in pprof's format. By default, the live correlator's samples so far."`
	profileTableFlags
}

func (*profileTopCommand) Help() string {
	return `Examples:

	weir profile on; sleep 5; weir profile top
	weir run --profile cpu.pb.gz app.mon events.evt && weir profile top cpu.pb.gz`
}

func (c *profileTopCommand) Run(ctx context.Context, p *profileCommand) (err error) {
	var summary *profiler.Summary
	if c.File != "" {
		summary, err = readSummary(c.File)
	} else {
		err = p.talk(ctx, "weir profile", func(from *client.Client) error {
			data, err := from.Profile(ctx, api.ProfilePprof)
			if err != nil {
				return err
			}
			if summary, err = profiler.ReadSummary(bytes.NewReader(data)); err == nil && summary.Elapsed == 0 {
				printNotice("there are no samples yet; weir profile on starts the profiler")
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	return c.print(summary, summary.Table(c.Rows))
}

type profileDiffCommand struct {
	Before string `arg:"" help:"A profile in pprof's format."`
	After  string `arg:"" help:"Another."`
	profileTableFlags
}

func (*profileDiffCommand) Help() string {
	return `Times are for each input event, so runs of different lengths compare.

Example:

	weir run --profile before.pb.gz old.mon events.evt
	weir run --profile after.pb.gz new.mon events.evt
	weir profile diff before.pb.gz after.pb.gz`
}

func (c *profileDiffCommand) Run() error {
	before, err := readSummary(c.Before)
	if err != nil {
		return err
	}
	after, err := readSummary(c.After)
	if err != nil {
		return err
	}
	diff := profiler.Compare(before, after)
	return c.print(diff, diff.Table(c.Rows))
}

func readSummary(path string) (*profiler.Summary, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	summary, err := profiler.ReadSummary(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w; write one with weir run --profile cpu.pb.gz or weir profile get -o cpu.pb.gz", path, err)
	}
	return summary, nil
}
