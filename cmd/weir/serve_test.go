package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestServe runs the scenarios about the server process itself. Besides exits and append they have:
//
//	started LOG              wait for a server's header, and set $PORT and $PID
//	running LOG              likewise, and wait for the end of its initialization
//	logged FILE REGEXP       wait until the file has a match
//	raise HUP|INT|KILL|TERM  send $PID a signal
func TestServe(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/serve",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home")) // for the token files
			return nil
		},
		Cmds: map[string]scriptCommand{
			"exits":   positive(exits),
			"append":  positive(appendText),
			"logged":  positive(func(ts *testscript.TestScript, args []string) { awaitLogged(ts, args[0], args[1]) }),
			"started": positive(awaitHeader("")),
			"running": positive(awaitHeader(".*, running$")),
			"raise":   positive(raiseSignal),
		},
	})
}

func awaitHeader(then string) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, args []string) {
		match := awaitLogged(ts, args[0], `(?s)process Id (\d+).*listening on [\d.]+:(\d+)$`+then)
		ts.Setenv("PID", match[1])
		ts.Setenv("PORT", match[2])
	}
}

func awaitLogged(ts *testscript.TestScript, file, pattern string) []string {
	wanted := regexp.MustCompile("(?m)" + pattern)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		text, _ := os.ReadFile(ts.MkAbs(file))
		if match := wanted.FindStringSubmatch(string(text)); match != nil {
			return match
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s has no match for %s:\n%.5000s", file, pattern, strings.TrimSpace(string(text)))
		}
	}
}

func raiseSignal(ts *testscript.TestScript, args []string) {
	pid, err := strconv.Atoi(ts.Getenv("PID"))
	ts.Check(err)
	process, err := os.FindProcess(pid)
	ts.Check(err)
	signals := map[string]os.Signal{"HUP": syscall.SIGHUP, "INT": os.Interrupt, "KILL": os.Kill, "TERM": syscall.SIGTERM}
	ts.Check(process.Signal(signals[args[0]]))
}
