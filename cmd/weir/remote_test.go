package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/weir-epl/weir/internal/api"
)

// TestLiveScripts runs the scenarios in testdata/live, against real server processes. Besides exits and append,
// they have:
//
//	launch NAME ARG...  start weir, with its stdout in NAME.out and its stderr in NAME.err
//	serve NAME ARG...   launch a server on a free port, with its log in NAME.log and the port in $NAME
//	await FILE PATTERN  wait until the file matches
//	type NAME LINE      write a line to a process's stdin
//	interrupt NAME      press Ctrl-C
//	finish NAME STATUS  wait for it to end, and require that exit status
//	crash NAME          kill it
func TestLiveScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/live",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[fleetKey{}] = fleet{}
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("XDG_CACHE_HOME", env.WorkDir)
			return nil
		},
		Cmds: map[string]scriptCommand{
			"exits":     positive(exits),
			"append":    positive(appendText),
			"await":     positive(func(ts *testscript.TestScript, args []string) { awaitPattern(ts, args[0], args[1]) }),
			"launch":    onFleet(fleet.launch),
			"serve":     onFleet(fleet.serve),
			"type":      onFleet(fleet.typeLine),
			"interrupt": onFleet(fleet.interrupt),
			"finish":    onFleet(fleet.finish),
			"crash":     onFleet(fleet.crash),
		},
	})
}

// fleet holds a scenario's processes by name.
type fleet map[string]launched

type launched struct {
	*exec.Cmd
	input io.Writer
}

type fleetKey struct{}

func onFleet(command func(f fleet, ts *testscript.TestScript, name string, args []string)) scriptCommand {
	return positive(func(ts *testscript.TestScript, args []string) {
		command(ts.Value(fleetKey{}).(fleet), ts, args[0], args[1:])
	})
}

func (f fleet) launch(ts *testscript.TestScript, name string, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), liveTimeout)
	command := exec.CommandContext(ctx, "weir", args...)
	ts.Defer(func() {
		cancel()
		_ = command.Wait()
	})
	command.Dir = ts.MkAbs(".")
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "GOCOVERDIR", api.TokenVariable} {
		command.Env = append(command.Env, variable+"="+ts.Getenv(variable))
	}
	for ending, output := range map[string]*io.Writer{".out": &command.Stdout, ".err": &command.Stderr} {
		file, err := os.Create(ts.MkAbs(name + ending))
		ts.Check(err)
		ts.Defer(func() { _ = file.Close() })
		*output = file
	}
	input, err := command.StdinPipe()
	ts.Check(err)
	ts.Check(command.Start())
	f[name] = launched{command, input}
}

func (f fleet) serve(ts *testscript.TestScript, name string, args []string) {
	f.launch(ts, name, append([]string{"serve", "--port", "0", "--log-file", name + ".log"}, args...))
	ts.Setenv(name, awaitPattern(ts, name+".log", `listening on \S+:(\d+)\n`)[1])
}

func (f fleet) typeLine(ts *testscript.TestScript, name string, args []string) {
	_, err := io.WriteString(f[name].input, args[0]+"\n")
	ts.Check(err)
}

func (f fleet) interrupt(ts *testscript.TestScript, name string, _ []string) {
	ts.Check(f[name].Process.Signal(os.Interrupt))
}

func (f fleet) finish(ts *testscript.TestScript, name string, args []string) {
	err := f[name].Wait()
	ts.Logf("%s", ts.ReadFile(name+".err"))
	requireStatus(ts, args[0], err)
}

func (f fleet) crash(ts *testscript.TestScript, name string, _ []string) {
	ts.Check(f[name].Process.Kill())
	_ = f[name].Wait()
}

func awaitPattern(ts *testscript.TestScript, file, pattern string) []string {
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(liveTimeout / 2); ; time.Sleep(2 * time.Millisecond) {
		text, err := os.ReadFile(ts.MkAbs(file))
		if match := wanted.FindStringSubmatch(string(text)); err == nil && match != nil {
			return match
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s never came to match %s; it has:\n%s", file, pattern, text)
		}
	}
}
