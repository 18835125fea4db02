package main

import (
	"context"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

type sendCommand struct {
	Files   []string `arg:"" optional:"" name:"file" help:"A file of events, or - for stdin, which is the default."`
	Channel string   `short:"c" placeholder:"NAME" help:"The channel of lines that name none. By default they reach every public context."`
	Loop    int      `short:"l" default:"1" placeholder:"N" help:"Go through the input this many times; -1 is for ever."`
	Fast    bool     `help:"Do not wait for the offsets of BATCH lines."`

	Input sources.InputFlags `embed:""`
	resumeFlags
	remoteFlags
}

func (*sendCommand) Help() string {
	return `Each line is delivered as soon as it has been read. The command returns when all are queued; "weir flush"
waits until they have been handled. A line that is rejected is reported as file:line: cause, the rest are still
sent, and the exit status is 1. If the correlator has --data, the command returns when all are synced, and sends
again what a crash has lost, without duplicates.

Examples:

	weir send monday.evt tuesday.evt
	weir send --type shop.Sale sales.csv
	echo 'shop.Sale("tea",2)' | weir send --channel sales`
}

func (c *sendCommand) Run(ctx context.Context) error {
	if c.Loop == 0 {
		return sources.UsageError("--loop must be at least 1, or -1 for ever")
	}
	files, err := client.EventFiles(c.Files, os.Stdin)
	if err != nil {
		return err
	}
	if err := c.Input.Check(files); err != nil {
		return err
	}
	options := client.SendOptions{Input: c.Input, Channel: c.Channel, Loop: c.Loop, IgnoreBatches: c.Fast, Resuming: c.resuming()}
	stderr, endProgress := run.ShowProgress(os.Stderr, files)
	options.Rejected = func(file string, r api.Rejection) {
		_, _ = fmt.Fprintf(stderr, "%s:%d: %s\n", file, r.Line, r.Cause)
	}
	return c.talk(ctx, "weir send", func(to *client.Client) error {
		result, err := to.SendFiles(ctx, files, options)
		endProgress()
		for _, notice := range result.Notices {
			printNotice(notice)
		}
		if err == nil && result.Rejected > 0 {
			return fmt.Errorf("%s rejected; %s sent", run.Count(int(result.Rejected), "line"), run.Count(int(result.Accepted), "event"))
		}
		return err
	})
}
