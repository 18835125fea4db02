package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/repl"
	"github.com/weir-epl/weir/internal/sources"
)

type replCommand struct {
	Paths []string `arg:"" optional:"" name:"path" help:"A .mon file, a folder of them, or an .evt file, to load first."`
	Clock *string  `enum:"real,external" placeholder:"real|external" help:"The clock of its own correlator. The default is real; external starts at 0 and moves when told to."`
	Host  string   `short:"n" placeholder:"HOST" help:"Attach to the correlator on this host."`
	Port  *int     `short:"p" placeholder:"PORT" help:"Attach to the correlator on this port."`
}

func (*replCommand) Help() string {
	return `Type an event to send it, a definition to inject it, or an expression or statement to evaluate it.
":help" lists the commands. Without --port or --host it runs on a correlator of its own.

On piped input there is no prompt, each entry settles before the next, and the exit status is 1 if any failed.

Examples:

	weir repl --clock external app.mon
	weir repl -p 15903
	echo '",".split("a,b")' | weir repl`
}

func (c *replCommand) Run(ctx context.Context) error {
	err := c.run(ctx)
	if errors.Is(err, repl.ErrFailed) {
		return errReported
	}
	return err
}

func (c *replCommand) run(ctx context.Context) error {
	if c.Host == "" && c.Port == nil {
		return repl.Run(ctx, repl.Standalone(c.Clock != nil && *c.Clock == "external"), c.Paths)
	}
	if c.Clock != nil {
		return sources.UsageError("--clock is for a correlator of its own; an attached one keeps the clock that it was started with")
	}
	remote := remoteFlags{Host: c.Host, Port: *cmp.Or(c.Port, new(api.DefaultPort))}
	return remote.talk(ctx, repl.ClientName, func(to *client.Client) error { return repl.Run(ctx, repl.Attached(to), c.Paths) })
}
