package compat

import (
	"context"
	"errors"
	"os"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type receiveCommand struct {
	remote
	output  outputFile
	options client.PrintOptions
}

func (c *receiveCommand) flags() []option {
	o := &c.options
	o.Bare, o.Batches = true, true
	return c.with(
		list("-c --channel", "CHANNEL", "A channel to receive. The default is all.", &o.Channels),
		c.output.flag(),
		action("-s --suppressBatch --suppressbatch", "Write no BATCH lines.", func() { o.Batches = false }),
		toggle("-z --zeroAtFirstBatch --zeroatfirstbatch", "Count BATCH times from the first event.", &o.ZeroAtFirstBatch),
		action("-C --logChannels", "Write each event's channel before it.", func() { o.Bare = false }),
		toggle("-r --reconnect", "Wait for a correlator that has gone to come back.", &o.Reconnect),
		toggle("-x --qdisconnect", "Be dropped if slow, rather than hold the correlator back.", &o.DropIfSlow),
		utf8Flag(),
	)
}

func (c *receiveCommand) run(ctx context.Context, tool string, operands []string) error {
	if err := noOperands(operands); err != nil {
		return err
	}
	// Scripts take the file's appearance to mean that no later event will be missed.
	c.options.Subscribed = func() error {
		c.reportf("Connected")
		return c.output.create()
	}
	c.options.Lost = func(error) { c.reportf("Disconnected") }
	return errors.Join(c.dial(tool).PrintEvents(ctx, &c.output, c.options), c.output.close())
}

// outputFile is stdout, or the file that -f names. It has no buffer, since scripts read it while it grows.
type outputFile struct {
	name string
	file *os.File
}

func (o *outputFile) flag() option {
	return text("-f --filename", "FILE", "Write there, and not to stdout.", &o.name)
}

// create makes the file, the first time that it is called.
func (o *outputFile) create() (err error) {
	if o.name != "" && o.file == nil {
		if o.file, err = os.Create(o.name); err != nil {
			return sources.FileError("write", o.name, err)
		}
	}
	return nil
}

func (o *outputFile) Write(p []byte) (int, error) {
	if o.file == nil {
		return os.Stdout.Write(p)
	}
	return o.file.Write(p)
}

func (o *outputFile) close() error {
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}
