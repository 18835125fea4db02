package casetest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/casetest"
)

const (
	program = `-- app.mon --
event N { integer n; }
monitor M {
	action onload() { on wait(2.0) { print "p"; log "l" at WARN; send N(1) to "out"; } }
}
`
	ran    = program + "-- in.evt --\n&TIME(2)\n"
	broken = "-- app.mon --\nevent {}\n"
	whole  = ran + "-- stdout --\np\n-- output --\n\"out\",N(1)\n-- log --\nWARN M [1] l\n"
)

func runCase(t *testing.T, text string) error {
	path := filepath.Join(t.TempDir(), "case.txtar")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return casetest.Run(t.Context(), path, casetest.Options{})
}

func TestPassingCases(t *testing.T) {
	for _, text := range []string{
		whole,
		"\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"),
		program + "-- stdout --\n",
		program + "-- flags --\n--linger 2s\n-c out\n-- output --\nN(1)\n",
	} {
		assert.NoError(t, runCase(t, text), text)
	}
}

func TestFailingCases(t *testing.T) {
	for text, want := range map[string]string{
		ran + "-- stdout --\nq\n":                              "-q\n+p\nlog:\nWARN M [1] l",
		ran + "-- output --\n":                                 `+"out",N(1)`,
		ran + "-- log --\n":                                    "+WARN M [1] l",
		ran + "-- errors --\nsome\n":                           "-some",
		ran + "-- flags --\n--fail-on WARN\n-- stdout --\np\n": "--fail-on",
		ran + "-- flags --\n--out x\n-- stdout --\np\n":        "flags: unknown flag --out",
		ran + "-- stdot --\n":                                  `unknown section "stdot"`,
		ran + "-- log --\n-- log --\n":                         "two sections named log",
		ran:                                                    "expects nothing",
		"-- stdout --\n":                                       "has no source",
		broken + "-- stdout --\n":                              "app.mon:1:",
		broken + "-- errors --\n":                              "+app.mon:1:",
	} {
		assert.ErrorContains(t, runCase(t, text), want, text)
	}
}
