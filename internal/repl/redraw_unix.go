//go:build unix

package repl

import (
	"os"
	"syscall"
)

// redrawPrompt has liner draw the prompt and the half-typed line again. It has no call for that, but does so
// when told that the window has changed.
func redrawPrompt() { _ = syscall.Kill(os.Getpid(), syscall.SIGWINCH) }
