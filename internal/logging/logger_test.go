package logging_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/logging"
)

// brief removes the time and thread from each line.
func brief(log string) string {
	return regexp.MustCompile(`(?m)^[-\d]{10} [:.\d]{12} (\S+) +\[\d+\] -`).ReplaceAllString(log, "$1")
}

func content(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return brief(string(data))
}

func open(t *testing.T, config logging.Config) *logging.Logger {
	t.Helper()
	config.Level = correlator.Info
	l, err := logging.Open(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, l.Close()) })
	return l
}

func TestAMessageCannotForgeALine(t *testing.T) {
	at := time.Date(2027, 1, 5, 9, 0, 1, 250e6, time.UTC)
	line := logging.AppendLine(nil, at, "INFO", 7, "a\tb\n2027-01-05 09:00:01.250 ERROR [7] - c\r\nd\re\x1b[Gf\u2028é\xff")
	assert.Equal(t, "2027-01-05 09:00:01.250 INFO  [7] - a\tb\n\t2027-01-05 09:00:01.250 ERROR [7] - c\n\td\\re\\x1b[Gf\\u2028é\xff", string(line))
}

func TestScopesInheritLevelAndFileSeparately(t *testing.T) {
	t.Chdir(t.TempDir())
	l := open(t, logging.Config{File: "main.log", Scopes: []logging.Scope{{Name: "shop", File: "shop.log"}}})
	var lowest correlator.Level
	l.WatchLevel(func(level correlator.Level) { lowest = level })
	assert.Equal(t, correlator.Info, lowest)
	require.NoError(t, l.SetApplicationLogLevel("shop.Till", "debug"))
	require.NoError(t, l.SetApplicationLogLevel("", "WARN"))
	assert.Equal(t, correlator.Debug, lowest)

	for _, monitor := range []string{"", "shop.Till", "shop.Door", "shopping.List"} {
		for _, level := range []correlator.Level{correlator.Debug, correlator.Info, correlator.Warn} {
			l.Log(correlator.LogEntry{Level: level, Monitor: monitor, Instance: 1, Text: "x"})
		}
	}
	assert.Equal(t, "INFO x\nWARN x\nWARN shopping.List [1] x\n", content(t, "main.log"))
	assert.Equal(t, "DEBUG shop.Till [1] x\nINFO shop.Till [1] x\nWARN shop.Till [1] x\nWARN shop.Door [1] x\n", content(t, "shop.log"))

	require.NoError(t, l.SetApplicationLogLevel("shop.Till", ""))
	require.NoError(t, l.SetApplicationLogFile("shop", ""))
	level, file := l.ApplicationLog("shop.Till")
	assert.Equal(t, correlator.Warn, level)
	assert.Equal(t, "main.log", file)
	assert.Equal(t, correlator.Info, lowest)
	assert.Len(t, l.Scopes(), 1)
}

func TestOffLeavesForcedLines(t *testing.T) {
	var out bytes.Buffer
	l := open(t, logging.Config{File: logging.Stdout, Stdout: &out})
	l.SetLevel(correlator.Off)
	l.Logf(correlator.Crit, "hidden")
	l.Forcef("shown")
	assert.Equal(t, "##### shown\n", brief(out.String()))
}

func TestRotateAndReopen(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("001.log", []byte("old\n"), 0o600))
	l := open(t, logging.Config{File: "${ID}.log"})
	l.Forcef("a")
	require.NoError(t, os.Rename("002.log", "moved.log"))
	require.NoError(t, l.Reopen())
	l.Forcef("b")
	require.NoError(t, l.RotateLogs())
	l.Forcef("c")
	require.ErrorContains(t, l.SetLogFile("no/such.log"), "cannot open the log file")
	l.Forcef("d")
	for name, want := range map[string]string{"001.log": "old\n", "moved.log": "##### a\n", "002.log": "##### b\n", "003.log": "##### c\n##### d\n"} {
		assert.Equal(t, want, content(t, name))
	}
	assert.Equal(t, "003.log", l.File())
}

func TestAppendsUnlessTruncating(t *testing.T) {
	name := filepath.Join(t.TempDir(), "x.log")
	open(t, logging.Config{File: name}).Forcef("a")
	open(t, logging.Config{File: name}).Forcef("b")
	assert.Equal(t, "##### a\n##### b\n", content(t, name))
	open(t, logging.Config{File: name, Truncate: true}).Forcef("c")
	assert.Equal(t, "##### c\n", content(t, name))
}

func TestFileName(t *testing.T) {
	name, _ := logging.FileName("${START_TIME}_${PID}_${ID}", time.Date(2015, 3, 12, 15, 12, 23, 0, time.UTC), 7)
	assert.Equal(t, fmt.Sprintf("2015-03-12_15:12:23_%d_007", os.Getpid()), name)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailingLogIsReportedAndLosesNothing(t *testing.T) {
	var stderr bytes.Buffer
	l, err := logging.Open(logging.Config{File: logging.Stdout, Stdout: fullDisk{}, Stderr: &stderr})
	require.NoError(t, err)
	l.Forcef("a")
	l.Forcef("b")
	assert.Equal(t, "ERROR Cannot write to the log stdout, so its lines go to stderr until it recovers: no space left\n##### a\n##### b\n", brief(stderr.String()))
	assert.ErrorContains(t, l.Close(), "2 of its lines could not be written")
}
