package compat

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type sendCommand struct {
	remote
	options client.SendOptions
}

func (c *sendCommand) flags() []option {
	return c.with(
		text("-c --channel", "CHANNEL", "The channel for lines that name none.", &c.options.Channel),
		integer("-l --loop", "N", "Go through the input N times, or for ever if N is negative.", &c.options.Loop, math.MinInt32, math.MaxInt32),
		utf8Flag(), refused("-d --doNotBatch", "each line is sent as soon as it has been read"),
	)
}

func (c *sendCommand) run(ctx context.Context, tool string, operands []string) error {
	var files []*sources.EventFile
	for _, name := range orStdin(operands) {
		file, err := eventFile(name)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	// As with Apama, a rejected line does not change the exit status.
	c.options.Rejected = reportRejection
	result, err := c.dial(tool).SendFiles(ctx, files, c.options)
	c.reportf("Sent %d events; %d lines were rejected", result.Accepted, result.Rejected)
	return err
}

func reportRejection(file string, r api.Rejection) {
	fmt.Fprintf(os.Stderr, "%s:%d: %s\n", file, r.Line, r.Cause)
}

// eventFile takes a file of any name.
func eventFile(name string) (*sources.EventFile, error) {
	file := &sources.EventFile{Name: name, Open: func() (io.ReadCloser, error) { return open(name) }}
	if name == stdinOperand {
		file.Name, file.Stream, file.Stdin = sources.StdinName, true, true
		return file, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, sources.FileError("read", name, err)
	}
	file.Stream = !info.Mode().IsRegular()
	return file, nil
}
