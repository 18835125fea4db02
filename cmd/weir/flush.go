package main

import (
	"context"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

type flushCommand struct{ remoteFlags }

func (*flushCommand) Help() string {
	return `It waits for what is queued now, for what that causes in other contexts, and for the output to be written
to the receivers. Nothing is discarded.

Example:

	weir send events.evt && weir flush && weir status`
}

func (c *flushCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir flush", func(to *client.Client) error { return to.Flush(ctx, api.Flush{}) })
}
