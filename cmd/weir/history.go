package main

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/history/review"
	"github.com/weir-epl/weir/internal/sources"
)

type historyCommand struct {
	List   historyListCommand   `cmd:"" help:"List past runs, newest first."`
	Show   historyShowCommand   `cmd:"" help:"Show what a run did."`
	Diff   historyDiffCommand   `cmd:"" help:"Show how two runs differ."`
	Events historyEventsCommand `cmd:"" help:"Print runs as events, for a monitor to analyse."`
}

func (*historyCommand) Help() string {
	return `Examples:

	weir run --history runs --data-profile app.mon monday.evt
	weir history show --history runs`
}

// pastFlags say where past runs are.
type pastFlags struct {
	History string `placeholder:"LOCATION" help:"A folder, weir://HOST:PORT or neo4j+https://USER@HOST:PORT/DATABASE."`
	configFlags
}

func (f *pastFlags) open() (history.Location, error) {
	from := f.sources()
	from.Overrides.History.Location = f.History
	settings, err := config.Load(from)
	if err != nil {
		return nil, err
	}
	if settings.History.Location == "" {
		return nil, sources.UsageError("say where the history is, with --history LOCATION or a --config that has history.location")
	}
	return location.Open(settings.History.Location)
}

// each reads the named runs in turn, or with no names all of them, oldest first.
func (f *pastFlags) each(ctx context.Context, names []string, use func(*review.Record) error) error {
	from, err := f.open()
	if err != nil {
		return err
	}
	runs, err := history.List(ctx, from)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		for _, run := range slices.Backward(runs) {
			names = append(names, run.ID)
		}
	}
	for _, name := range names {
		record, err := review.Load(ctx, from, runs, name)
		if err == nil {
			err = use(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type historyListCommand struct {
	pastFlags
	reportFlags
}

func (*historyListCommand) Help() string { return "Example:\n\n\tweir history list --history runs" }

func (c *historyListCommand) Run(ctx context.Context) error {
	from, err := c.open()
	if err != nil {
		return err
	}
	runs, err := history.List(ctx, from)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		printNotice("there are no runs in " + from.String())
	}
	return c.print(runs, review.List(runs))
}

type historyShowCommand struct {
	Name string `arg:"" name:"run" default:"latest" help:"An id, the start or end of one, latest (the default) or previous."`
	pastFlags
	reportFlags
}

func (*historyShowCommand) Help() string {
	return "The JSON also has the metrics over time, the whole log and the whole profile.\n\nExample:\n\n\tweir history show --history runs k3x7qa"
}

func (c *historyShowCommand) Run(ctx context.Context) error {
	return c.each(ctx, []string{c.Name}, func(r *review.Record) error { return c.print(r, r.Show()) })
}

type historyDiffCommand struct {
	Before string `arg:"" default:"previous" help:"A run. The default is the one before the latest."`
	After  string `arg:"" default:"latest" help:"Another. The default is the latest."`
	pastFlags
	reportFlags
}

func (*historyDiffCommand) Help() string {
	return "Example:\n\n\tweir history diff --history runs k3x7qa latest"
}

func (c *historyDiffCommand) Run(ctx context.Context) error {
	var pair []*review.Record
	err := c.each(ctx, []string{c.Before, c.After}, func(r *review.Record) error {
		pair = append(pair, r)
		return nil
	})
	if err != nil {
		return err
	}
	diff := review.Compare(pair[0], pair[1])
	return c.print(diff, diff.Table())
}

type historyEventsCommand struct {
	Names       []string `arg:"" optional:"" name:"run" help:"The runs. The default is all of them, oldest first."`
	Definitions bool     `xor:"format" help:"Print the EPL that defines the events instead."`
	JSON        bool     `name:"json" xor:"format" help:"Write JSON Lines."`
	pastFlags
}

func (*historyEventsCommand) Help() string {
	return `Examples:

	weir history events --definitions > history.mon
	weir history events --history runs | weir run history.mon analyse.mon -`
}

func (c *historyEventsCommand) Run(ctx context.Context) error {
	if c.Definitions {
		return printResult("%s", review.Definitions())
	}
	return c.each(ctx, c.Names, func(r *review.Record) error {
		var text strings.Builder
		objects := json.NewEncoder(&text)
		objects.SetEscapeHTML(false)
		for _, event := range r.Events() {
			if !c.JSON {
				text.WriteString(event.String() + "\n")
			} else if err := objects.Encode(event.Object()); err != nil {
				return err
			}
		}
		return printResult("%s", text.String())
	})
}
