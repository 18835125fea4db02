package main

import (
	"context"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/graphview"
	"github.com/weir-epl/weir/internal/sources"
)

type graphCommand struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"A .mon file, or a folder of them, to draw instead of a live correlator."`
	Exclude   []string `sep:"none" placeholder:"GLOB" help:"Skip what matches in folders. Repeatable."`
	JSON      bool     `name:"json" xor:"format" help:"Write JSON."`
	DOT       bool     `name:"dot" xor:"format" help:"Write DOT, for Graphviz."`
	Instances bool     `xor:"format" help:"Open each context of the tree into its instances."`

	remoteFlags
}

func (*graphCommand) Help() string {
	return `Counts are totals since the start. Times are sampled from the first time that the graph is asked for, or from
the start if the correlator keeps a history.

Examples:

	weir graph --instances
	weir graph --dot src/ | dot -Tsvg > app.svg`
}

func (c *graphCommand) Run(ctx context.Context) error {
	graph, err := c.read(ctx)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printJSON(graph)
	case c.DOT:
		return printResult("%s", graphview.DOT(graph))
	case len(graph.Nodes) == 0:
		printNotice("the graph is empty, as there is no monitor")
	}
	return printResult("%s", graphview.Tree(graph, c.Instances))
}

func (c *graphCommand) read(ctx context.Context) (graph *correlator.Graph, err error) {
	if len(c.Paths) == 0 {
		err = c.talk(ctx, "weir graph", func(from *client.Client) (err error) {
			graph, err = from.Graph(ctx)
			return err
		})
		return graph, err
	}
	plan, err := sources.Load(c.Paths, c.Exclude, os.Stdin)
	if err != nil {
		return nil, err
	}
	if files := plan.EventFiles(); len(files) > 0 {
		return nil, sources.UsageError(files[0].Name + `: only EPL source can be drawn; for counts, use "weir run --history" and "weir history show"`)
	}
	engine := correlator.New(correlator.Config{})
	defer engine.Close()
	return engine.GraphOf(plan.Sources()...)
}
