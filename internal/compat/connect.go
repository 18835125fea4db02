package compat

import (
	"context"
	"fmt"

	"github.com/weir-epl/weir/internal/api"
)

type connectCommand struct {
	remote     // the target
	link       api.Link
	disconnect bool
}

func (c *connectCommand) flags() []option {
	return []option{
		hostFlag("-sn --sourcehost", "source", &c.link.Host),
		portFlag("-sp --sourceport", "source", &c.link.Port),
		hostFlag("-tn --targethost", "target", &c.config.Host),
		portFlag("-tp --targetport", "target", &c.config.Port),
		list("-c --channel", "CHANNEL", "A channel of the source. The default is all.", &c.link.Channels),
		parsed("-m --mode", "MODE", "legacy (the default) delivers on the default channel; parallel keeps channels.", c.setMode),
		toggle("-x --disconnect", "Drop those channels, or the whole link.", &c.disconnect),
		toggle("-s --qdisconnect", "Have the source drop the target if it is slow.", &c.link.DropIfSlow),
		always("--persistent", "Re-establish a lost link, as happens without this flag."),
		refused("-f --filename", "give each connection with flags, or in engineConnect in the target's configuration"),
		utf8Flag(), c.flag(),
	}
}

func (c *connectCommand) setMode(mode string) error {
	if mode != "legacy" && mode != "parallel" {
		return fmt.Errorf("%q is neither legacy nor parallel", mode)
	}
	c.link.Parallel = mode == "parallel"
	return nil
}

func (c *connectCommand) run(ctx context.Context, tool string, operands []string) error {
	if err := noOperands(operands); err != nil {
		return err
	}
	if c.disconnect {
		return c.dial(tool).Disconnect(ctx, c.link)
	}
	return c.dial(tool).Connect(ctx, c.link)
}
