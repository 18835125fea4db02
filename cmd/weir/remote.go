package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

// remoteFlags name the live correlator that a command talks to.
type remoteFlags struct {
	Host string `short:"n" default:"localhost" placeholder:"HOST" help:"The correlator's host. Any but localhost is reached over TLS, with the token in WEIR_TOKEN."`
	Port int    `short:"p" default:"15903" placeholder:"PORT" help:"The correlator's port. The default is 15903."`
}

// talk calls fn with a client that has this name in the correlator's log.
func (f remoteFlags) talk(ctx context.Context, name string, fn func(*client.Client) error) error {
	if f.Port < 1 || f.Port > 65535 {
		return sources.UsageError(fmt.Sprintf("--port must be from 1 to 65535, not %d", f.Port))
	}
	c := client.New(client.Config{Host: f.Host, Port: f.Port, Name: name})
	defer c.Close()
	err := fn(c)
	if errors.Is(err, context.Canceled) {
		return context.Cause(ctx)
	}
	return err
}

// resumeFlags are for the commands that outlast a crash of a correlator with a data folder.
type resumeFlags struct {
	ResumeWithin time.Duration `default:"1m" placeholder:"DURATION" help:"How long to wait for a lost correlator that has --data. The default is 1m, and 0 fails at once."`
}

func (f resumeFlags) resuming() client.Resuming {
	return client.Resuming{Patience: f.ResumeWithin, Interrupted: func() {
		printNotice(fmt.Sprintf("the correlator has gone; waiting up to %s to go on where it left off", f.ResumeWithin))
	}}
}

// reportFlags choose between a report for people and one for programs.
type reportFlags struct {
	JSON bool `name:"json" help:"Write JSON."`
}

func (f reportFlags) print(report any, table string) error {
	if f.JSON {
		return printJSON(report)
	}
	return printResult("%s", table)
}
