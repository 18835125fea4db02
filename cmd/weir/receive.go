package main

import (
	"context"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/sources"
)

type receiveCommand struct {
	Channels   []string       `name:"channel" short:"c" sep:"none" placeholder:"NAME" help:"Receive this channel alone, as bare Event(...) lines. Repeatable."`
	Format     mapping.Format `placeholder:"evt|jsonl|csv|tsv" help:"How to write the events. A table holds one type of event."`
	Count      uint32         `placeholder:"N" help:"End after this many events."`
	Batch      bool           `help:"Add BATCH lines, so that \"weir send\" repeats the output at its original pace."`
	DropIfSlow bool           `help:"Fail if this command falls behind, rather than hold the correlator back."`
	Reconnect  bool           `help:"If the correlator goes away, wait for it to come back."`
	From       uint64         `placeholder:"N" help:"Start at the output with this sequence number; the first is 1. It needs a correlator with --data."`
	Numbers    bool           `help:"Put each output's sequence number and a space before its line."`

	resumeFlags
	remoteFlags
}

func (*receiveCommand) Help() string {
	return `Without --channel, stdout gets all output as "channel",Event(...) lines. A notice on stderr says when the
subscription has been made; nothing after that is missed. The command ends with status 0 when the correlator
shuts down cleanly, and with 1 if the connection breaks. If the correlator has --data, the command instead waits
for its restart, and goes on with no gap and no duplicate.

Examples:

	weir receive
	weir receive --channel alerts --count 1
	weir receive --format jsonl`
}

func (c *receiveCommand) Run(ctx context.Context) error {
	if c.DropIfSlow && c.Reconnect {
		return sources.UsageError("--drop-if-slow and --reconnect cannot be combined, since events would go missing unnoticed")
	}
	if c.Batch && c.Format.ByName() {
		return sources.UsageError("--batch is only for --format evt, since no other format has BATCH lines")
	}
	if c.Reconnect && c.Format.IsTable() {
		return sources.UsageError("--reconnect could mix the columns of two tables; use --format jsonl")
	}
	return c.talk(ctx, "weir receive", func(from *client.Client) error {
		return from.PrintEvents(ctx, os.Stdout, client.PrintOptions{
			Subscription: client.Subscription{
				Channels: c.Channels, Bare: len(c.Channels) > 0, DropIfSlow: c.DropIfSlow, Format: c.Format,
				From: c.From, Numbers: c.Numbers,
			},
			Resuming: c.resuming(),
			Batches:  c.Batch, ZeroAtFirstBatch: true, Count: int64(c.Count), Reconnect: c.Reconnect,
			Subscribed: func() error {
				printNotice(fmt.Sprintf("receiving %s from %s", client.DescribeChannels(c.Channels), from.Address()))
				return nil
			},
			Lost: func(error) { printNotice("the correlator has gone; waiting for it to come back") },
		})
	})
}
