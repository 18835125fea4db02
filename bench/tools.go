package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// errAbsent marks a peer that is not installed. It is left out, which is not a failure.
var errAbsent = errors.New("left out")

// tool is a program that a contender needs. prepare is called once, and may build it in the given folder.
type tool struct {
	name    string
	prepare func(ctx context.Context, built string) error
}

func installed(program string) tool {
	return tool{program, func(context.Context, string) error {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w: %s is not installed", errAbsent, program)
		}
		return nil
	}}
}

func weirCommand() tool {
	return tool{weir, func(ctx context.Context, built string) error {
		_, err := output(exec.CommandContext(ctx, "go", "build", "-o", built, "github.com/weir-epl/weir/cmd/weir"))
		return err
	}}
}

// weir returns a call of the command that weirCommand built, in the scratch folder.
func (e env) weir(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(e.built, "weir"), args...)
	cmd.Dir = e.scratch
	return cmd
}

// output runs a command and returns its stdout. If it fails, the error is what it wrote to stderr.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return out, err
}

func writeFile(dir, name string, data []byte) error {
	return os.WriteFile(filepath.Join(dir, name), data, 0o600)
}
