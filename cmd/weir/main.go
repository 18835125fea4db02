// Weir runs programs written in Apama EPL.
//
// Each command is a struct of flags in a file of its own, listed in cli. Its Help method gives an example, and
// its Run method can take a context.Context, which Ctrl-C cancels.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/weir-epl/weir/internal/compat"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/diag"
)

type cli struct {
	Run     runCommand     `cmd:"" help:"Run EPL on event files, and print the results."`
	Check   checkCommand   `cmd:"" help:"Compile EPL without running it, and report every error."`
	Replay  replayCommand  `cmd:"" help:"Repeat a run from its input log."`
	Test    testCommand    `cmd:"" help:"Run test cases, and show a diff for each failure."`
	Repl    replCommand    `cmd:"" help:"Try EPL at a prompt, alone or attached to a live correlator."`
	History historyCommand `cmd:"" help:"Look at past runs."`
	Console consoleCommand `cmd:"" help:"Look at past runs in a browser."`
	Compat  compatCommand  `cmd:"" help:"Make links with the names of Apama's tools."`

	Serve   serveCommand   `cmd:"" group:"A live correlator" help:"Start one."`
	Inject  injectCommand  `cmd:"" group:"A live correlator" help:"Load monitors."`
	Send    sendCommand    `cmd:"" group:"A live correlator" help:"Send events."`
	Receive receiveCommand `cmd:"" group:"A live correlator" help:"Print output events."`
	Flush   flushCommand   `cmd:"" group:"A live correlator" help:"Wait until all queued work is done."`
	Status  statusCommand  `cmd:"" group:"A live correlator" help:"Take one reading."`
	Watch   watchCommand   `cmd:"" group:"A live correlator" help:"Keep taking readings."`
	Inspect inspectCommand `cmd:"" group:"A live correlator" help:"List monitors, types, contexts, listeners, timers and receivers."`
	Delete  deleteCommand  `cmd:"" group:"A live correlator" help:"Unload monitors and types."`
	Profile profileCommand `cmd:"" group:"A live correlator" help:"Find where the time goes."`
	Doctor  doctorCommand  `cmd:"" group:"A live correlator" help:"Say what is wrong, where, and what to do."`
	Graph   graphCommand   `cmd:"" group:"A live correlator" help:"Show who sends what to whom, with counts."`
	Connect connectCommand `cmd:"" group:"A live correlator" help:"Feed one correlator's channels to another."`
	Stop    stopCommand    `cmd:"" group:"A live correlator" help:"Shut down cleanly."`
}

const description = `Weir runs programs written in Apama EPL.

Example:

	weir run app.mon events.evt`

// The exit statuses. A signal gives its number plus exitSignal.
const (
	exitFailure = 1
	exitUsage   = 2
	exitSignal  = 128
)

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

func main() {
	// This headroom is never touched, so it is not resident, but the collector counts it as live. Without it a
	// small program is collected every few thousand allocations, which can double its cost.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	// A closed pipe is then an error like any other, instead of a silent death.
	signal.Ignore(syscall.SIGPIPE)
	if tool, ok := compat.Find(os.Args[0]); ok {
		os.Exit(tool.Run(os.Args[1:]))
	}
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) int {
	parser := kong.Must(&cli{}, kong.Name("weir"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}))
	command, err := parser.Parse(gatherPaths(parser.Model, args))
	if err != nil {
		fmt.Fprintf(os.Stderr, "weir: %v\nRun \"%s --help\" for usage.\n", err, commandName(err))
		return exitUsage
	}
	ctx, release := interruptible()
	defer release()
	command.BindTo(ctx, (*context.Context)(nil))
	return exitStatus(command.Run())
}

// commandName returns as much of a command as a wrong call got right.
func commandName(err error) string {
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil && wrong.Context.Selected() != nil {
		return wrong.Context.Selected().FullPath()
	}
	return "weir"
}

// exitStatus reports a command's error.
func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if list, ok := errors.AsType[diag.List](err); ok {
		fmt.Fprintln(os.Stderr, list)
	} else if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "weir:", err)
	}
	if _, ok := errors.AsType[sources.UsageError](err); ok {
		return exitUsage
	}
	if stop, ok := errors.AsType[interruption](err); ok {
		return exitSignal + int(stop)
	}
	return exitFailure
}
