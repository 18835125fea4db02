//go:build !unix

package repl

// redrawPrompt has no way to reach liner here, so the prompt comes back at the next key that edits the line.
func redrawPrompt() {}
