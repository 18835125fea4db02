package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/weir-epl/weir/internal/sources"
)

// printResult writes to stdout. Unlike a message on stderr, a result that is lost fails the command.
func printResult(format string, args ...any) error {
	_, err := fmt.Printf(format, args...)
	return stdoutError(err)
}

// printJSON writes a report to stdout.
func printJSON(report any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return stdoutError(encoder.Encode(report))
}

func stdoutError(err error) error {
	if err != nil {
		return sources.FileError("write", "standard output", err)
	}
	return nil
}

func printNotice(text string) { fmt.Fprintln(os.Stderr, "notice:", text) }
