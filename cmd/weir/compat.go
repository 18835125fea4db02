package main

import (
	"os"
	"strings"

	"github.com/weir-epl/weir/internal/compat"
)

type compatCommand struct {
	Dir string `arg:"" help:"The folder for the links. It is created if need be."`
}

func (*compatCommand) Help() string {
	return `Called through one of the links, weir takes the flags of that Apama tool and prints its formats.

Example:

	weir compat ~/weir/bin
	PATH=~/weir/bin:$PATH engine_inject app.mon`
}

func (c *compatCommand) Run() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	links, err := compat.Link(program, c.Dir)
	if err != nil {
		return err
	}
	return printResult("%s\n", strings.Join(links, "\n"))
}
