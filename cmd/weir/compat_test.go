package main

import (
	"net"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestApamaTools runs the scenarios in testdata/apama. Each has two free ports, $PORT and $PORT2, a token folder
// of its own, and these commands:
//
//	status STATUS PROGRAM ARG...  run a program, and require that exit status
//	await FILE PATTERN            wait until the file exists and matches
func TestApamaTools(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/apama",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			return setFreePorts(env, "PORT", "PORT2")
		},
		Cmds: map[string]scriptCommand{
			"status": positive(func(ts *testscript.TestScript, args []string) {
				requireStatus(ts, args[0], ts.Exec(args[1], args[2:]...))
			}),
			"await": positive(func(ts *testscript.TestScript, args []string) { awaitPattern(ts, args[0], args[1]) }),
		},
	})
}

func setFreePorts(env *testscript.Env, names ...string) error {
	for _, name := range names {
		probe, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		defer func() { _ = probe.Close() }()
		env.Setenv(name, strconv.Itoa(probe.Addr().(*net.TCPAddr).Port))
	}
	return nil
}
