package main

import (
	"context"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/server"
)

type consoleCommand struct {
	pastFlags

	Port    int    `short:"p" default:"15900" placeholder:"PORT" help:"The port. The default is 15900, and 0 takes a free one."`
	Bind    string `placeholder:"ADDRESS" help:"The address to listen on. The default is loopback, and any other needs TLS."`
	TLSCert string `name:"tls-cert" placeholder:"FILE" help:"The certificate, in PEM form."`
	TLSKey  string `name:"tls-key" placeholder:"FILE" help:"Its key."`
}

func (*consoleCommand) Help() string {
	return `It prints a link that signs you in, and runs until Ctrl-C. A live correlator has a console of its own, whose link
weir serve prints.

Example:

	weir console --history runs`
}

func (c *consoleCommand) Run(ctx context.Context) error {
	from, err := c.open()
	if err != nil {
		return err
	}
	config := server.Config{
		History: from, Identity: server.Identity{Name: from.String()},
		Bind: c.Bind, Port: c.Port, CertFile: c.TLSCert, KeyFile: c.TLSKey,
	}
	return server.ServeHistory(ctx, config, func(link, tokenFile string) {
		fmt.Fprintln(os.Stderr, "Console:", link)
		if tokenFile != "" {
			fmt.Fprintln(os.Stderr, "The access token is in", tokenFile)
		}
	})
}
