package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type connectCommand struct {
	Source     string   `arg:"" optional:"" help:"The correlator to receive from, as PORT or HOST:PORT. Without it, the connections are listed."`
	Channels   []string `name:"channel" short:"c" sep:"none" placeholder:"NAME" help:"A channel of the source. Repeatable. The default is all."`
	Mode       string   `enum:"parallel,legacy" default:"parallel" placeholder:"MODE" help:"parallel, the default, keeps each event's channel; legacy delivers all to the default channel."`
	DropIfSlow bool     `help:"Lose events if the target falls behind, rather than hold the source back."`
	Disconnect bool     `help:"Drop the channels, or all from that source."`

	reportFlags
	remoteFlags
}

func (*connectCommand) Help() string {
	return `-n and -p name the target, which makes the connection, so the source's host is as the target sees it. Both must
be running. From then on the link re-establishes itself, but misses what the source outputs while it is down.

Examples:

	weir connect -p 15904 --channel ticks 15903
	weir connect -p 15904 --disconnect 15903
	weir connect -p 15904`
}

func (c *connectCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir connect", func(target *client.Client) error {
		if c.Source == "" {
			return c.list(ctx, target)
		}
		colon := strings.LastIndexByte(c.Source, ':')
		port, err := strconv.ParseUint(c.Source[colon+1:], 10, 16)
		if err != nil || port == 0 {
			return sources.UsageError(fmt.Sprintf("the source must be PORT or HOST:PORT, not %q", c.Source))
		}
		link := api.Link{
			Host: c.Source[:max(colon, 0)], Port: int(port), Channels: c.Channels,
			Parallel: c.Mode == "parallel", DropIfSlow: c.DropIfSlow,
		}
		if c.Disconnect {
			return target.Disconnect(ctx, link)
		}
		return target.Connect(ctx, link)
	})
}

func (c *connectCommand) list(ctx context.Context, target *client.Client) error {
	if c.Disconnect || c.DropIfSlow || len(c.Channels) > 0 {
		return sources.UsageError("name the source too, as PORT or HOST:PORT")
	}
	connections, err := target.Connections(ctx)
	if err != nil {
		return err
	}
	return c.print(connections, client.ConnectionsTable(connections))
}
