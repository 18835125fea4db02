package main

import (
	"context"

	"github.com/weir-epl/weir/internal/client"
)

type stopCommand struct {
	Reason string `default:"weir stop" placeholder:"TEXT" help:"What the correlator's log gives as the reason."`

	remoteFlags
}

func (*stopCommand) Help() string {
	return `The correlator takes no more input, finishes what is queued, and gives its receivers all the output. The
command returns when the port is free.

Example:

	weir stop --reason "new release"`
}

func (c *stopCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir stop", func(to *client.Client) error { return to.Stop(ctx, c.Reason) })
}
