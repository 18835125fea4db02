package main

import (
	"context"
	"encoding/json"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type watchCommand struct {
	Interval time.Duration `short:"i" default:"1s" placeholder:"DURATION" help:"The time between readings. The default is 1s."`
	Count    uint32        `placeholder:"N" help:"End after this many readings."`

	reportFlags
	remoteFlags
}

func (*watchCommand) Help() string {
	return `On a terminal it is a live table with rates. Elsewhere each reading is one line, with the fields of the
log's status line, or with --json as JSON.

Examples:

	weir watch
	weir watch --interval 10s --json > status.jsonl`
}

func (c *watchCommand) Run(ctx context.Context) error {
	if c.Interval <= 0 {
		return sources.UsageError("--interval must be longer than 0s")
	}
	return c.talk(ctx, "weir watch", func(from *client.Client) error {
		return from.Watch(ctx, c.Interval, int(c.Count), func(now, before *api.Status) error {
			if c.JSON {
				encoder := json.NewEncoder(os.Stdout)
				encoder.SetEscapeHTML(false)
				return stdoutError(encoder.Encode(now))
			}
			clock := time.Now().Format(time.DateTime)
			if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
				return printResult("%s", client.Screen(from.Address()+"  "+clock+"\n\n"+client.StatusTable(now, before), height))
			}
			return printResult("%s %s\n", clock, now.Line())
		})
	})
}
