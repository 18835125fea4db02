package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/weir-epl/weir/internal/compat"
)

func TestMain(m *testing.M) {
	programs := map[string]func(){"weir": main}
	for _, name := range compat.Names() {
		programs[name] = main
	}
	testscript.Main(m, programs)
}

// TestScripts runs the scenarios in testdata. Besides testscript's own commands they have:
//
//	exits STATUS ARG...     run weir, and require that exit status
//	append FILE COUNT TEXT  add the text that many times; \n in it is a line end
//	start ARG...            start weir with pipes for stdin and stdout
//	feed LINE               write a line to it
//	expect LINE             require its next line of stdout
//	hangup                  close the reading end of its stdout
//	signal INT|TERM         send it a signal
//	eof                     close its stdin
//	ends STATUS             wait for it to end, and require that exit status
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[liveKey{}] = &live{}
			return nil
		},
		Cmds: map[string]scriptCommand{
			"exits":  positive(exits),
			"append": positive(appendText),
			"start":  onLive((*live).start),
			"feed":   onLive((*live).feed),
			"expect": onLive((*live).expect),
			"hangup": onLive((*live).hangUp),
			"signal": onLive((*live).signal),
			"eof":    onLive((*live).eof),
			"ends":   onLive((*live).ends),
		},
	})
}

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

func positive(command func(*testscript.TestScript, []string)) scriptCommand {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		command(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	requireStatus(ts, args[0], ts.Exec("weir", args[1:]...))
}

func requireStatus(ts *testscript.TestScript, want string, err error) {
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != want {
		ts.Fatalf("the exit status is %d, not %s", got, want)
	}
}

func appendText(ts *testscript.TestScript, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	ts.Check(err)
	_, err = file.WriteString(strings.Repeat(strings.ReplaceAll(args[2], `\n`, "\n"), count))
	ts.Check(errors.Join(err, file.Close()))
}

// live is a weir that a scenario talks to while it runs.
type live struct {
	command       *exec.Cmd
	stdin, stdout io.Closer
	input         io.Writer
	lines         *bufio.Reader
	stderr        bytes.Buffer
}

type liveKey struct{}

// liveTimeout kills a weir that hangs, so that its scenario fails.
const liveTimeout = time.Minute

func onLive(command func(*live, *testscript.TestScript, []string)) scriptCommand {
	return positive(func(ts *testscript.TestScript, args []string) { command(ts.Value(liveKey{}).(*live), ts, args) })
}

func (l *live) start(ts *testscript.TestScript, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), liveTimeout)
	ts.Defer(cancel)
	command := exec.CommandContext(ctx, "weir", args...)
	command.Dir = ts.MkAbs(".")
	stdin, err := command.StdinPipe()
	ts.Check(err)
	stdout, err := command.StdoutPipe()
	ts.Check(err)
	*l = live{command: command, stdin: stdin, stdout: stdout, input: stdin, lines: bufio.NewReader(stdout)}
	command.Stderr = &l.stderr
	ts.Check(command.Start())
}

func (l *live) feed(ts *testscript.TestScript, args []string) {
	_, err := io.WriteString(l.input, args[0]+"\n")
	ts.Check(err)
}

func (l *live) expect(ts *testscript.TestScript, args []string) {
	line, err := l.lines.ReadString('\n')
	ts.Check(err)
	if line != args[0]+"\n" {
		ts.Fatalf("the next line is %q", line)
	}
}

func (l *live) hangUp(ts *testscript.TestScript, _ []string) { ts.Check(l.stdout.Close()) }
func (l *live) eof(ts *testscript.TestScript, _ []string)    { ts.Check(l.stdin.Close()) }

func (l *live) signal(ts *testscript.TestScript, args []string) {
	ts.Check(l.command.Process.Signal(map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM}[args[0]]))
}

func (l *live) ends(ts *testscript.TestScript, args []string) {
	err := l.command.Wait()
	_, copying := l.stderr.WriteTo(ts.Stderr())
	ts.Check(copying)
	requireStatus(ts, args[0], err)
}
