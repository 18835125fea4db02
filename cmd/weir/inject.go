package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/parser"
)

type injectCommand struct {
	Paths   []string `arg:"" name:"path" help:"A .mon file, a folder of them, or - for source on stdin."`
	Exclude []string `sep:"none" placeholder:"GLOB" help:"Skip what matches in folders, such as 'tests' or '*_old.mon'. Repeatable."`
	Replace bool     `help:"Swap the monitors that are already loaded for these, in one step, so that no event is missed."`

	remoteFlags
}

func (*injectCommand) Help() string {
	return `The files are compiled together, and loaded in the order that they need. If any has an error, none is
loaded. The command returns when every onload has run.

Examples:

	weir inject types.mon app.mon
	weir inject --replace app.mon`
}

func (c *injectCommand) Run(ctx context.Context) error {
	files, err := c.read()
	if err != nil {
		return err
	}
	err = c.talk(ctx, "weir inject", func(to *client.Client) error {
		if c.Replace {
			return to.Replace(ctx, files...)
		}
		return to.Inject(ctx, files...)
	})
	if refusal, ok := errors.AsType[*api.Error](err); ok && len(refusal.Diagnostics) > 0 {
		fmt.Fprintln(os.Stderr, refusal)
		return errReported
	}
	return err
}

func (c *injectCommand) read() ([]correlator.Source, error) {
	paths := slices.DeleteFunc(slices.Clone(c.Paths), func(path string) bool { return path == "-" })
	plan, err := sources.Load(paths, c.Exclude, nil)
	if err != nil {
		return nil, err
	}
	if files := plan.EventFiles(); len(files) > 0 {
		return nil, sources.UsageError(files[0].Name + `: only EPL source can be injected; "weir send" sends events`)
	}
	if len(paths) < len(c.Paths) {
		data, err := io.ReadAll(io.LimitReader(os.Stdin, parser.MaxSourceSize+1))
		if err != nil {
			return nil, sources.FileError("read", sources.StdinName, err)
		}
		plan.AddSource(sources.StdinName, data)
	}
	return plan.Sources(), nil
}
