package compat

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

// step is something that engine_management does to a correlator.
type step func(context.Context, *client.Client) error

type manageCommand struct {
	remote
	wait    bool
	waitFor float64 // in seconds
	steps   []step  // in the order of their flags
	// request is the value of -r, and requestAt its place among the steps.
	request   []string
	requestAt int
}

func (c *manageCommand) flags() []option {
	own := []option{
		toggle("-w --wait", "First wait until the correlator is ready.", &c.wait),
		number("-W --waitFor", "SECONDS", "The same, but give up after this long.", &c.waitFor, 0, math.MaxInt32),
		c.doWith("-s --shutdown", "REASON", "Stop the correlator cleanly.", shutdown),
		parsed("-r --dorequest", "REQUEST...", "Make a request, such as flushAllQueues or cpuProfile on.", c.setRequest),
		c.do("-d --deepping", "Check that every context is responding.", deepPing),
		c.do("-a --getall", "Print all of the values below.", printAll),
	}
	for _, p := range properties() {
		own = append(own, c.do(p.flags, "Print the "+p.name+".", p.read.print))
	}
	return c.with(append(own,
		c.do("-c --getconnections", "List the senders and receivers.", printConnections),
		c.doWith("-l --setloglevel", "LEVEL", "Set the level of the main log.", setLogLevel),
		c.doWith("--setLogFile", "FILE", "Move the main log.", setLogFile),
		c.do("--reopenLog", "Reopen the log files.", changeLogging(api.LoggingChange{Reopen: true})),
		c.do("--rotateLogs", "Rotate the log files.", changeLogging(api.LoggingChange{Rotate: true})),
		c.doWith("--setApplicationLogLevel", "[NODE=]LEVEL", "Set the level of a package or monitor.", logLevel().assign),
		c.doWith("--getApplicationLogLevel", "NODE", "Print it.", logLevel().get),
		c.doWith("--unsetApplicationLogLevel", "NODE", "Let it be inherited again.", logLevel().unset),
		c.doWith("--setApplicationLogFile", "[NODE=]FILE", "Set the log file of a package or monitor.", logFile().assign),
		c.doWith("--getApplicationLogFile", "NODE", "Print it.", logFile().get),
		c.doWith("--unsetApplicationLogFile", "NODE", "Let it be inherited again.", logFile().unset),
		refused("-I --getinfo", "use --getall, or the REST paths under /info"),
		refused("-xs --disconnectsender -xr --disconnectreceiver", "stop the client, or use engine_connect -x"),
	)...)
}

func (c *manageCommand) do(names, help string, s step) option {
	return action(names, help, func() { c.steps = append(c.steps, s) })
}

func (c *manageCommand) doWith(names, value, help string, with func(string) step) option {
	return parsed(names, value, help, func(s string) error {
		if s == "" && value != "NODE" && value != "REASON" {
			return fmt.Errorf("%s is empty", value)
		}
		c.steps = append(c.steps, with(s))
		return nil
	})
}

// setRequest takes the first word of a request, or all of it in one string.
func (c *manageCommand) setRequest(words string) error {
	if c.request != nil {
		return errors.New("only one request can be made at a time")
	}
	if c.request, c.requestAt = strings.Fields(words), len(c.steps); len(c.request) == 0 {
		return errors.New("the request is empty")
	}
	c.steps = append(c.steps, nil)
	return nil
}

func (c *manageCommand) run(ctx context.Context, tool string, operands []string) (err error) {
	if c.request == nil {
		err = noOperands(operands)
	} else {
		c.steps[c.requestAt], err = parseRequest(append(c.request, operands...))
	}
	if err != nil {
		return err
	}
	target := c.dial(tool)
	if err := c.await(ctx, target); err != nil {
		return err
	}
	for _, s := range c.steps {
		if err := s(ctx, target); err != nil {
			return err
		}
	}
	return nil
}

func (c *manageCommand) await(ctx context.Context, target *client.Client) error {
	switch {
	case c.waitFor > 0:
		limited, cancel := context.WithTimeout(ctx, time.Duration(c.waitFor*float64(time.Second)))
		defer cancel()
		return target.Wait(limited)
	case c.wait:
		return target.Wait(ctx)
	case len(c.steps) == 0:
		return target.Ping(ctx)
	}
	return nil
}

func shutdown(reason string) step {
	return func(ctx context.Context, c *client.Client) error { return c.Stop(ctx, reason) }
}

const deepPingLimit = 10 * time.Second

var errDeepPing = errors.New("the deep ping failed")

func deepPing(ctx context.Context, c *client.Client) error {
	ctx, cancel := context.WithTimeout(ctx, deepPingLimit)
	defer cancel()
	err := c.DeepPing(ctx)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: a context has not answered in %v; engine_inspect -x shows the queues", errDeepPing, deepPingLimit)
	}
	return err
}
