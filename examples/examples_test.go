// Package examples_test runs the command in each example's README.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/weir-epl/weir/internal/run" // so that a change to the engine discards a cached result
)

var commandLine = regexp.MustCompile(`(?m)^go run \./cmd/weir (.+)$`)

func TestEachExampleGivesItsExpectedOutput(t *testing.T) {
	weir := filepath.Join(t.TempDir(), "weir.exe") // Windows needs the ending, and other systems ignore it
	log, err := exec.CommandContext(t.Context(), "go", "build", "-o", weir, "../cmd/weir").CombinedOutput()
	require.NoError(t, err, "%s", log)

	readmes, err := filepath.Glob("*/README.md")
	require.NoError(t, err)
	require.NotEmpty(t, readmes)
	for _, readme := range readmes {
		folder := filepath.Dir(readme)
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			commands := commandLine.FindAllStringSubmatch(read(t, readme), -1)
			require.Len(t, commands, 1)

			// A copy keeps the files that the command writes out of the repository.
			root := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(root, "examples", folder), os.DirFS(folder)))
			var stdout, stderr strings.Builder
			command := exec.CommandContext(t.Context(), weir, strings.Fields(commands[0][1])...)
			command.Dir, command.Stdout, command.Stderr = root, &stdout, &stderr
			require.NoError(t, command.Run(), "%s", &stderr)
			assert.Equal(t, read(t, filepath.Join(folder, "expected.txt")), stdout.String())
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}
