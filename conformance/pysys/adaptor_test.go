package pysys

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// variant is a copy of the test in testdata with one piece of text replaced, and what the adaptor must say of it.
type variant struct{ name, file, old, new, report string }

func TestAdaptorFailsWhatItShould(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI must have python3")
		t.Skip("the adaptor needs python3")
	}
	weir := filepath.Join(t.TempDir(), "weir")
	built, err := exec.Command("go", "build", "-o", weir, "../../cmd/weir").CombinedOutput()
	require.NoError(t, err, "%s", built)

	const reference, driver, diff = "Reference/doubled.evt", "run.py", `self.assertDiff("doubled.evt")`
	variants := []variant{
		{"digit", reference, "1234.125", "1234.126", "File comparison of doubled.evt: -Reading(1234.126) +Reading(1234.125)"},
		{"line", reference, "Reading(2.5)\n", "", "File comparison of doubled.evt: +Reading(2.5)"},
		{"count", driver, `"one more", condition="==2"`, `"one more", condition="==3"`, "Line count on correlator.log: 2 of"},
		{"grep", driver, " ERROR ", "one more", "Grep on correlator.log: found"},
		{"missing", driver, diff, `self.assertGrep("no.log", expr="x", contains=False)`, "FileNotFoundError"},
		{"wait", driver, `"==2", timeout=30`, `"==3", timeout=0`, "Wait for signal 'Reading' ==3 in doubled.evt timed out"},
		{"assertion", driver, diff, `self.assertLastGrep("doubled.evt")`, "the adaptor does not support assertLastGrep"},
		{"caught", driver, diff, `hasattr(self, "assertPathExists")`, "the adaptor does not support assertPathExists"},
		{"call", driver, "injectEPL", "injectCDP", "the adaptor does not support CorrelatorHelper.injectCDP"},
		{"argument", driver, diff, `self.assertDiff("doubled.evt", stripWhitespace=True)`, "TypeError"},
		{"silent", driver, "def validate", "def unused", "the test made no assertion"},
		{"source", "Input/doubler.mon", "2.0", "2", "engine_inject exited with status 2"},
	}
	suite := filepath.Join(t.TempDir(), "suite")
	require.NoError(t, os.CopyFS(suite, os.DirFS("testdata/suite")))
	for _, v := range variants {
		v.write(t, suite)
	}
	known := filepath.Join(t.TempDir(), "known.txt")
	adaptor := func(knownFailures string, selection ...string) (report string, status int) {
		require.NoError(t, os.WriteFile(known, []byte(knownFailures), 0o600))
		args := []string{"run.py", "--plain", "--weir", weir, "--out", t.TempDir(), "--known-failures", known, suite}
		command := exec.Command(python, append(args, selection...)...)
		output, _ := command.CombinedOutput()
		return string(output), command.ProcessState.ExitCode()
	}

	report, status := adaptor("")
	assert.Equal(t, 1, status)
	assert.Regexp(t, `(?m)^suite +13 +1 +12 +0$`, report)
	for _, v := range variants {
		assert.Contains(t, report, "FAIL suite/"+v.name+": "+v.report)
	}

	report, status = adaptor("suite/digit\n\tThe reference is wrong.\n", "doubling", "digit")
	assert.Equal(t, 0, status, report)
	assert.Regexp(t, `(?m)^suite +2 +1 +1 +1$`, report)

	report, status = adaptor("suite/doubling\n", "doubling")
	assert.Equal(t, 1, status)
	assert.Contains(t, report, "FIXED suite/doubling")
}

func (v variant) write(t *testing.T, suite string) {
	folder := filepath.Join(suite, v.name)
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/suite/doubling")))
	path := filepath.Join(folder, v.file)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(text), v.old)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), v.old, v.new, 1)), 0o600))
}
