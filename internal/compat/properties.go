package compat

import (
	"context"
	"fmt"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
)

// property is one value that engine_management can print.
type property struct {
	flags, name string
	read        reading
}

type reading func(context.Context, *client.Client) (any, error)

func from[T any](fetch func(*client.Client, context.Context) (T, error), pick func(T) any) reading {
	return func(ctx context.Context, c *client.Client) (any, error) {
		report, err := fetch(c, ctx)
		return pick(report), err
	}
}

func info(pick func(api.Info) any) reading { return from((*client.Client).Info, pick) }

func properties() []property {
	status, logging := (*client.Client).Status, (*client.Client).Logging
	return []property{
		{"-N --getname", "name", info(func(i api.Info) any { return i.Name })},
		{"-T --gettype", "type", info(func(i api.Info) any { return i.Type })},
		{"-Y --getphysical", "physical ID", info(func(i api.Info) any { return i.PhysicalID })},
		{"-L --getlogical", "logical ID", info(func(i api.Info) any { return i.LogicalID })},
		{"-O --getloglevel", "log level", from(logging, func(l api.Logging) any { return l.Level })},
		{"-C --getversion", "component version", info(func(i api.Info) any { return i.ComponentVersion })},
		{"-R --getproduct", "product version", info(func(i api.Info) any { return i.ProductVersion })},
		{"-B --getbuild", "build number", info(func(i api.Info) any { return i.BuildNumber })},
		{"-F --getplatform", "build platform", info(func(i api.Info) any { return i.BuildPlatform })},
		{"-P --getpid", "process ID", info(func(i api.Info) any { return i.PID })},
		{"-H --gethostname", "host name", info(func(i api.Info) any { return i.Hostname })},
		{"-U --getusername", "user name", info(func(i api.Info) any { return i.Username })},
		{"-D --getdirectory", "working directory", info(func(i api.Info) any { return i.CurrentDirectory })},
		{"-E --getport", "port", info(func(i api.Info) any { return i.Port })},
		{"-M --getuptime", "uptime (ms)", info(func(i api.Info) any { return i.Uptime })},
		{"-Vm --getvmemory", "virtual memory (MB)", from(status, func(s api.Status) any { return s.VirtualKB / 1024 })},
		{"-Pm --getpmemory", "physical memory (MB)", from(status, func(s api.Status) any { return s.ResidentKB / 1024 })},
	}
}

func (r reading) print(ctx context.Context, c *client.Client) error {
	value, err := r(ctx, c)
	if err != nil {
		return err
	}
	return printf("%v\n", value)
}

func printAll(ctx context.Context, c *client.Client) error {
	var lines strings.Builder
	for _, p := range properties() {
		value, err := p.read(ctx, c)
		if err != nil {
			return err
		}
		fmt.Fprintf(&lines, "%-21s %v\n", strings.ToUpper(p.name[:1])+p.name[1:]+":", value)
	}
	return printf("%s", &lines)
}

func printConnections(ctx context.Context, c *client.Client) error {
	all, err := c.Connections(ctx)
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, s := range all.Senders {
		fmt.Fprintf(&lines, "Sender %q from %s\n", s.Name, s.Address)
	}
	for _, r := range all.Receivers {
		fmt.Fprintf(&lines, "Receiver %q from %s, channels %q, queue %d, slow %t\n", r.Name, r.Address, r.Channels, r.Queue, r.Slow)
	}
	return printf("%s", &lines)
}
