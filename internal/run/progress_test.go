//go:build unix

package run

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/sources"
)

func TestProgressNeedsATerminal(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/log")
	require.NoError(t, err)
	assert.Nil(t, newProgress(file, []*sources.EventFile{{Size: 100}}))
	require.NoError(t, file.Close())
}

func TestProgressShowsForLongWork(t *testing.T) {
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer func() { _ = screen.Close() }()
	require.NoError(t, pty.Setsize(screen, &pty.Winsize{Rows: 24, Cols: 100}))

	p := newProgress(terminal, []*sources.EventFile{{Size: 60}, {Size: 40}})
	p.add(10)
	require.Nil(t, p.display)

	p.started = p.started.Add(-progressDelay)
	p.add(15)
	shown := bufio.NewReader(screen)
	bar, err := shown.ReadString('%')
	require.NoError(t, err)
	assert.Regexp(t, `events: .* 25 ?%$`, bar)

	// A line that is written just before the bar goes is not lost with it.
	_, err = io.WriteString(p.above(terminal), "last line\n")
	require.NoError(t, err)
	p.add(75)
	assert.Nil(t, p.display)
	require.NoError(t, terminal.Close())
	rest, _ := io.ReadAll(shown) // a closed terminal ends in an error
	assert.Equal(t, 1, strings.Count(string(rest), "last line"))
}

func TestProgressFollowsReading(t *testing.T) {
	var plan sources.Plan
	plan.AddEvents("a.evt", []byte("A()\n"))
	p := &progress{total: 100, started: time.Now().Add(time.Hour)}
	p.follow(plan.EventFiles())
	source, err := plan.EventFiles()[0].Open()
	require.NoError(t, err)
	data, err := io.ReadAll(source)
	require.NoError(t, err)
	assert.Equal(t, "A()\n", string(data))
	assert.EqualValues(t, 4, p.done)
}
