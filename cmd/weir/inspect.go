package main

import (
	"context"

	"github.com/weir-epl/weir/internal/client"
)

type inspectCommand struct {
	reportFlags
	remoteFlags
}

func (*inspectCommand) Help() string {
	return `It answers even while a monitor is stuck in a loop.

Examples:

	weir inspect
	weir inspect --json`
}

func (c *inspectCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir inspect", func(from *client.Client) error {
		held, err := from.Inspect(ctx)
		if err != nil {
			return err
		}
		return c.print(held, client.InventoryTable(held))
	})
}
