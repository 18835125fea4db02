package compat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/daemon"
)

type serveCommand struct{ config config.Sources }

// flags leaves the ranges of numbers to the configuration, except to keep out 0, which there means "not given".
func (c *serveCommand) flags() []option {
	server, engine := &c.config.Overrides.Server, &c.config.Overrides.Correlator
	const tiny = 0.001
	return append([]option{
		parsed("-p --port", "PORT", "The port. The default is 15903.", func(s string) error {
			port, err := parseInteger(s, 0, maxPort)
			server.Port = &port
			return err
		}),
		text("-N --name", "NAME", "The component's name.", &server.Name),
		text("--pidfile", "FILE", "Write the process ID there.", &server.PIDFile),
		list("--config", "PATH", "A YAML or .properties file, or a folder of them.", &c.config.Paths),
		{names: "-D", values: "KEY=VALUE", help: "Set a property. Repeatable.", prefix: true, set: c.setProperty},
		text("-f --logfile", "FILE", "The log. The default is stdout.", &engine.LogFile),
		toggle("-t --truncate", "Empty the log first.", &engine.TruncateLog),
		parsed("-v --loglevel", "LEVEL", "OFF, CRIT, FATAL, ERROR, WARN, INFO (the default), DEBUG or TRACE.", c.setLevel),
		parsed("--logQueueSizePeriod", "SECONDS", "The time between status lines. The default is 5.", func(s string) error {
			period, err := parseNumber(s, 0, math.MaxInt32)
			engine.LogQueueSizePeriod = &period
			return err
		}),
		text("--inputLog --inputlog", "FILE", "Record all input, for weir replay.", &engine.InputLog),
		action("-Xclock --externalClock", "Let &TIME events move the clock.", func() { engine.ExternalClock = new(true) }),
		number("--frequency -Xfrequency", "HERTZ", "The rate of clock ticks. The default is 10.", &engine.TimerFrequency, tiny, math.MaxInt32),
		parsed("-XsetRandomSeed", "N", "Fix the results of rand().", c.setSeed),
		integer("--inputQueueSize", "N", "The capacity of each context's queue.", &engine.InputQueueSize, 1, math.MaxInt32),
		number("-m --maxoutstandingack", "SECONDS", "When a receiver counts as slow.", &engine.MaxOutstandingSecs, tiny, math.MaxInt32),
		toggle("-x --qdisconnect", "Drop slow receivers.", &engine.DisconnectSlowReceivers),
		toggle("-g --nooptimize", "Compile without optimisations.", &engine.NoOptimize),
		parsed("--runtime", "interpreted", "The only runtime.", func(s string) error {
			if s != "interpreted" {
				return fmt.Errorf("%s is not supported: weir always runs bytecode", s)
			}
			return nil
		}),
		refused("-M --maxoutstandingkb", "a receiver's queue is bounded in events; use --maxoutstandingack"),
		refused("-XignoreEnqueue", `use "weir replay" to repeat a run`),
		refused("-l --license", "weir needs no licence"),
		refused("-j --java -J --javaopt --jmsConfig --distMemStoreConfig", noJava),
		refused("--runtime-cache", "weir compiles at each injection"),
		refused("-I --logicalID -r --rnames --lowLatency --highThroughput", "weir has no such setting"),
	}, persistenceFlags(&engine.Persistence)...)
}

func (c *serveCommand) setProperty(values []string) error {
	key, value, ok := strings.Cut(values[0], "=")
	if !ok {
		return fmt.Errorf("%q is not KEY=VALUE", values[0])
	}
	if c.config.Properties == nil {
		c.config.Properties = map[string]string{}
	}
	c.config.Properties[key] = value
	return nil
}

func (c *serveCommand) setLevel(level string) error {
	if strings.Contains(level, "=") {
		return errors.New("levels by category are not supported; give one level, and use eplLogging for packages")
	}
	return c.config.Overrides.Correlator.LogLevel.UnmarshalText([]byte(level))
}

func (c *serveCommand) setSeed(s string) error {
	seed, err := strconv.ParseUint(s, 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a whole number from 0 up", s)
	}
	c.config.Overrides.Correlator.RandomSeed = &seed
	return nil
}

func (c *serveCommand) run(ctx context.Context, _ string, operands []string) error {
	if err := noOperands(operands); err != nil {
		return err
	}
	return daemon.Run(ctx, daemon.Options{Config: c.config, LogToStdout: true})
}
