package main

import (
	"context"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type deleteCommand struct {
	Names []string `arg:"" optional:"" name:"name" help:"The full name of a monitor, event type or aggregate."`
	All   bool     `help:"Delete everything that is loaded."`
	Force bool     `help:"Also delete whatever uses the names."`
	Kill  bool     `help:"End the instances at once, even in an endless loop, without ondie or onunload."`

	remoteFlags
}

func (*deleteCommand) Help() string {
	return `A monitor ends after the work that its context already has queued, unless it is killed. If any name cannot
be deleted, none is.

Examples:

	weir delete shop.Alerts
	weir delete --force shop.Sale
	weir delete --kill shop.Stuck`
}

func (c *deleteCommand) Run(ctx context.Context) error {
	if c.All == (len(c.Names) > 0) {
		return sources.UsageError("give either the names to delete, or --all")
	}
	return c.talk(ctx, "weir delete", func(from *client.Client) error {
		return from.Delete(ctx, api.Deletion{Names: c.Names, All: c.All, Force: c.Force, Kill: c.Kill})
	})
}
