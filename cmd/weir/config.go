package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

// configFlags say where a command's configuration is.
type configFlags struct {
	Config   []string          `sep:"none" placeholder:"FILE" help:"A YAML or .properties file, or a folder of them. Repeatable."`
	Property map[string]string `short:"D" mapsep:"none" placeholder:"KEY=VALUE" help:"Set a property of the configuration. Repeatable."`
}

func (f *configFlags) sources() config.Sources {
	return config.Sources{Paths: f.Config, Properties: f.Property}
}

// settings loads the configuration of a run, and takes from it what the flags leave open.
func (c *runCommand) settings(call *kong.Context) (*config.Config, error) {
	from := c.sources()
	if slices.ContainsFunc(call.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "seed" }) {
		from.Overrides.Correlator.RandomSeed = &c.Seed
	}
	from.Overrides.Correlator.LogLevel, from.Overrides.History = c.LogLevel, c.Recording.Settings()
	settings, err := config.Load(from)
	if err != nil {
		return nil, err
	}
	engine := &settings.Correlator
	if len(c.Paths) == 0 && len(engine.Initialization.List) == 0 {
		return nil, sources.UsageError("name a path to run, or a --config with an initialization list; see weir run --help")
	}
	if c.LogLevel = engine.LogLevel; c.Clock == "" && engine.ExternalClock != nil && *engine.ExternalClock {
		c.Clock = run.ExternalClock
	}
	if c.Verbose {
		for _, note := range settings.Notes {
			printNotice(note)
		}
	}
	if unused := slices.DeleteFunc(settings.Keys(), runUses); len(unused) > 0 {
		printNotice("only weir serve uses these keys of the configuration: " + strings.Join(unused, ", "))
	}
	return settings, nil
}

func runUses(key string) bool {
	switch strings.TrimPrefix(key, "correlator.") {
	case "server.name", "initialization.list", "initialization.encoding", "logLevel", "externalClock", "timerFrequency",
		"randomSeed", "noOptimize", "quietRemovals", "workers", "inputQueueSize":
		return true
	}
	return strings.HasPrefix(key, "history.")
}
