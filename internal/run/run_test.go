package run_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/run"
)

// The input spans many batches and chunks, some of them dense with lines that are not events.
func TestLongInputKeepsItsOrder(t *testing.T) {
	var input, want bytes.Buffer
	for i := range 30_000 {
		fmt.Fprintf(&input, "Tick(\"S\",1,%d)\n", i)
		fmt.Fprintf(&want, "\"out\",Tick(\"S\",1,%d)\n", i)
		if i > 20_000 {
			fmt.Fprintf(&input, "BATCH %d\n", i)
		}
	}
	for _, parallel := range []bool{false, true} {
		var got bytes.Buffer
		options := run.Options{Flags: run.Flags{Parallel: parallel}, Stdout: &got, Stderr: &got}
		_, err := run.Run(t.Context(), planOf(echo, input.Bytes()), options)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want.Bytes(), got.Bytes()), "parallel: %t", parallel)
	}
}

// Flat events are formatted in the background, and the others at once.
func TestAnOutputFileKeepsItsOrder(t *testing.T) {
	const source = tickType + `event List { sequence<integer> items; }
		monitor M { action onload() { on all Tick() as t {
			send t to "out";
			if t.volume % 9000 = 0 { send List([t.volume]) to "out"; }
		} } }`
	var input, want bytes.Buffer
	for i := range 30_000 {
		fmt.Fprintf(&input, "Tick(\"S%d\",1,%d)\n", i, i)
		fmt.Fprintf(&want, "\"out\",Tick(\"S%d\",1,%d)\n", i, i)
		if i%9000 == 0 {
			fmt.Fprintf(&want, "\"out\",List([%d])\n", i)
		}
	}
	path := filepath.Join(t.TempDir(), "out.evt")
	_, err := run.Run(t.Context(), planOf(source, input.Bytes()), run.Options{Stdout: io.Discard, Stderr: io.Discard, Out: path})
	require.NoError(t, err)
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want.Bytes(), got))
}

func TestStdoutAndStderrKeepTheirOrder(t *testing.T) {
	const source = tickType + `monitor M { action onload() { on all Tick() { print "p"; log "l"; } } }`
	var both strings.Builder
	plan := planOf(source, []byte("Tick(\"\",1,1)\nBATCH x\nTick(\"\",1,1)"))
	_, err := run.Run(t.Context(), plan, run.Options{Stdout: &both, Stderr: &both, BriefLog: true})
	require.NoError(t, err)
	assert.Regexp(t, `^p\nINFO M \[1\] l\nin.evt:2: .*\np\nINFO M \[1\] l\n$`, both.String())
}

func TestEventsNeedNoAllocation(t *testing.T) {
	const events = 200_000
	plan := planOf(echo, bytes.Repeat([]byte("Tick(\"S1\",2.5,3)\n"), events))
	allocations := testing.AllocsPerRun(1, func() {
		_, err := run.Run(t.Context(), plan, run.Options{Stdout: io.Discard, Stderr: io.Discard})
		require.NoError(t, err)
	})
	assert.Less(t, allocations, events/5.0, "only the batches in flight are allocated")
}

func TestCancelEndsTheLookForATimeLine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent, _ := io.Pipe()
	defer func() { _ = silent.Close() }()
	plan := planOf(echo, nil)
	file := plan.EventFiles()[0]
	file.Stream, file.Open = true, func() (io.ReadCloser, error) {
		cancel()
		return silent, nil
	}
	_, err := run.Run(ctx, plan, run.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestNoticeListsFewChannels(t *testing.T) {
	var input []byte
	for i := range 2000 {
		input = fmt.Appendf(input, "\"c%d\",Tick(\"\",1,1)\n", i)
	}
	report, err := run.Run(t.Context(), planOf(echo, input), run.Options{})
	require.NoError(t, err)
	require.Len(t, report.Notices(), 1)
	assert.Regexp(t, `^2000 input events .*\("\(other channels\)": 1000, "c0": 1, .*"c100": 1, \.\.\.\)`, report.Notices()[0])
}
