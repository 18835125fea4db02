package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir-epl/weir/internal/client"
)

type statusCommand struct {
	Wait time.Duration `placeholder:"DURATION" help:"First wait up to this long for the correlator to start."`

	reportFlags
	remoteFlags
}

func (*statusCommand) Help() string {
	return `The middle column has each figure's key in the log's status line and in the JSON.

Examples:

	weir status
	weir status --wait 10s --json`
}

func (c *statusCommand) Run(ctx context.Context) error {
	return c.talk(ctx, "weir status", func(from *client.Client) error {
		if c.Wait > 0 {
			patience, cancel := context.WithTimeout(ctx, c.Wait)
			defer cancel()
			if err := from.Wait(patience); errors.Is(err, context.DeadlineExceeded) {
				return fmt.Errorf("the correlator on %s is still starting after %s; its log says how far it has got", from.Address(), c.Wait)
			} else if err != nil {
				return err
			}
		}
		status, err := from.Status(ctx)
		if err != nil {
			return err
		}
		return c.print(status, client.StatusTable(&status, nil))
	})
}
