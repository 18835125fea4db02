package main

import (
	"context"
	"os"

	"github.com/alecthomas/kong"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type profileCommand struct {
	On    profileOnCommand     `cmd:"" help:"Start sampling."`
	Off   profileActionCommand `cmd:"" help:"Stop sampling, and keep the samples."`
	Reset profileActionCommand `cmd:"" help:"Discard the samples."`
	Get   profileGetCommand    `cmd:"" help:"Write the samples so far."`
	Top   profileTopCommand    `cmd:"" help:"Show the actions that take the most time."`
	Diff  profileDiffCommand   `cmd:"" help:"Compare two profiles, for each input event."`

	remoteFlags
}

const profileExample = `Example:

	weir profile on
	weir send events.evt && weir flush
	weir profile top
	weir profile get -o cpu.pb.gz
	weir profile off`

func (*profileCommand) Help() string {
	return `For one interval, "go tool pprof http://localhost:15903/debug/pprof/profile?seconds=5" needs none of this.

` + profileExample
}

func (p *profileCommand) change(ctx context.Context, change api.ProfileChange) error {
	return p.talk(ctx, "weir profile", func(to *client.Client) error { return to.ChangeProfile(ctx, change) })
}

type profileOnCommand struct {
	Frequency uint16 `placeholder:"HZ" help:"Samples a second: 1,000 at first, and up to 10,000. A change discards the samples."`
}

func (*profileOnCommand) Help() string { return profileExample }

func (c *profileOnCommand) Run(ctx context.Context, p *profileCommand) error {
	return p.change(ctx, api.ProfileChange{Action: api.ProfileOn, Frequency: int(c.Frequency)})
}

// profileActionCommand is a command that is named after its action.
type profileActionCommand struct{}

func (*profileActionCommand) Help() string { return profileExample }

func (*profileActionCommand) Run(ctx context.Context, p *profileCommand, call *kong.Context) error {
	return p.change(ctx, api.ProfileChange{Action: call.Selected().Name})
}

type profileGetCommand struct {
	Out   string `short:"o" placeholder:"FILE" help:"Write there: Apama's CSV if the name ends in .csv, otherwise pprof. By default stdout gets CSV."`
	Total bool   `help:"Add the CSV up over all contexts."`
}

func (*profileGetCommand) Help() string { return profileExample }

func (c *profileGetCommand) Run(ctx context.Context, p *profileCommand) error {
	toStdout, format := c.Out == "" || c.Out == "-", api.ProfilePprof
	switch csv := toStdout || sources.Ext(c.Out) == ".csv"; {
	case csv && c.Total:
		format = api.ProfileTotalCSV
	case csv:
		format = api.ProfileCSV
	case c.Total:
		return sources.UsageError("--total is for CSV; pprof adds the contexts up by itself")
	}
	return p.talk(ctx, "weir profile", func(from *client.Client) error {
		data, err := from.Profile(ctx, format)
		if err != nil {
			return err
		}
		if toStdout {
			return printResult("%s", data)
		}
		if err := os.WriteFile(c.Out, data, 0o666); err != nil {
			return sources.FileError("write", c.Out, err)
		}
		return nil
	})
}
