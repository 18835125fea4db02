// Package compat is weir under the names of Apama's tools. Each tool is a table of flags over the client or the
// daemon, and prints that tool's formats. A flag or request that weir cannot honour is refused by name.
package compat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/daemon"
)

// Tool is one of Apama's programs.
type Tool struct {
	name, operands, summary, example string
	command                          func() command
}

// command is one call of a tool.
type command interface {
	flags() []option
	run(ctx context.Context, tool string, operands []string) error
}

func commandOf[T any, P interface {
	*T
	command
}]() command {
	return P(new(T))
}

const serverName = "correlator"

func tools() []Tool {
	manage := Tool{"engine_management", "", "Query and control a correlator.", "-r cpuProfile on", commandOf[manageCommand]}
	alias := manage
	alias.name = "component_management"
	return []Tool{
		{serverName, "", "Start a correlator.", "-p 15904 -f correlator.log -Xclock", commandOf[serveCommand]},
		{"engine_inject", " [FILE...]", "Load EPL files, in order.", "types.mon app.mon", commandOf[injectCommand]},
		{"engine_send", " [FILE...]", "Send event files.", "-c orders orders.evt", commandOf[sendCommand]},
		{"engine_receive", "", "Print output events.", "-c alerts -f alerts.evt", commandOf[receiveCommand]},
		{"engine_watch", "", "Print status readings.", "-r -t -i 5000", commandOf[watchCommand]},
		{"engine_inspect", "", "List what a correlator holds.", "-m -x", commandOf[inspectCommand]},
		{"engine_delete", " [NAME...]", "Unload monitors and types.", "-F com.acme.Order", commandOf[deleteCommand]},
		manage, alias,
		{"engine_connect", "", "Feed one correlator's channels to another.", "-sp 15903 -tp 15904 -c ticks", commandOf[connectCommand]},
		{"engine_deploy", " PATH...", "Put a project's files in injection order.", "-d deployed src", commandOf[deployCommand]},
	}
}

// Names lists the tools.
func Names() (names []string) {
	for _, tool := range tools() {
		names = append(names, tool.name)
	}
	return names
}

// Find returns the tool that a program's path names.
func Find(program string) (Tool, bool) {
	all, name := tools(), strings.TrimSuffix(filepath.Base(program), ".exe")
	if at := slices.IndexFunc(all, func(t Tool) bool { return t.name == name }); at >= 0 {
		return all[at], true
	}
	return Tool{}, false
}

// Apama's exit statuses. The correlator itself has only the first.
const (
	exitUnreachable = 1
	exitFailure     = 2
	exitDeepPing    = 3
)

// Run runs the tool on the process's standard streams, and returns its exit status.
func (t Tool) Run(args []string) int {
	err := t.run(args)
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", t.name, err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Run \"%s --help\" for usage.\n", t.name)
	}
	switch {
	case t.name == serverName || client.IsConnectionError(err):
		return exitUnreachable
	case errors.Is(err, errDeepPing):
		return exitDeepPing
	}
	return exitFailure
}

func (t Tool) run(args []string) error {
	var help, version bool
	c := t.command()
	table := append(c.flags(), toggle("-V --version", "Print the version.", &version), toggle("-h --help", "Print this help.", &help))
	operands, err := parseFlags(table, args)
	switch {
	case err != nil:
		return err
	case help:
		return printf("Usage: %s [flags]%s\n\n%s\n\n%s\nExample:\n\n\t%[1]s %[5]s\n", t.name, t.operands, t.summary, flagHelp(table), t.example)
	case version:
		return printf("%s (weir %s)\n", t.name, daemon.Version())
	}
	return c.run(context.Background(), t.name, operands)
}

func printf(format string, args ...any) error {
	_, err := fmt.Printf(format, args...)
	return err
}

// progress is the -v of the client tools.
type progress struct{ verbose bool }

func (p *progress) flag() option {
	return toggle("-v --verbose", "Report progress on stderr.", &p.verbose)
}

func (p *progress) reportf(format string, args ...any) {
	if p.verbose {
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
}

// remote has the flags that say which correlator to talk to.
type remote struct {
	progress
	config client.Config
}

func (r *remote) with(own ...option) []option {
	return append(own, hostFlag("-n --hostname", "correlator", &r.config.Host), portFlag("-p --port", "correlator", &r.config.Port), r.flag())
}

func hostFlag(names, whose string, target *string) option {
	return text(names, "HOST", "The "+whose+"'s host. The default is localhost.", target)
}

func portFlag(names, whose string, target *int) option {
	return integer(names, "PORT", "The "+whose+"'s port. The default is 15903.", target, 1, maxPort)
}

const maxPort = 65535

func utf8Flag() option { return always("-u --utf8", "Text is UTF-8, as it is without this flag.") }

// dial returns a client, which lasts as long as the process.
func (r *remote) dial(tool string) *client.Client {
	r.config.Name = tool
	c := client.New(r.config)
	r.reportf("Using the correlator at %s", c.Address())
	return c
}

const stdinOperand = "-"

// orStdin gives a tool without operands its default.
func orStdin(operands []string) []string {
	if len(operands) == 0 {
		return []string{stdinOperand}
	}
	return operands
}

func open(name string) (io.ReadCloser, error) {
	if name == stdinOperand {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}
