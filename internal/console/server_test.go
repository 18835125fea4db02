package console_test

import (
	"context"
	"io"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/daemon"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
	"github.com/weir-epl/weir/internal/server"
)

const token = "the-token-of-the-tests"

// site is a running server.
type site struct {
	*client.Client
	link, origin, code string
	stop               func()
}

// start runs a server until the test ends, and waits for its link.
func start(t *testing.T, serve func(context.Context, linkWriter) error) *site {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv(api.TokenVariable, token)
	ctx, cancel := context.WithCancel(context.Background())
	links, ended := make(linkWriter, 1), make(chan error, 1)
	go func() { ended <- serve(ctx, links) }()
	s := &site{}
	select {
	case s.link = <-links:
	case err := <-ended:
		cancel()
		t.Fatal("the server did not start:", err)
	}
	s.origin, s.code, _ = strings.Cut(s.link, "/#code=")
	address, err := url.Parse(s.origin)
	require.NoError(t, err)
	port, err := strconv.Atoi(address.Port())
	require.NoError(t, err)
	s.Client = client.New(client.Config{Port: port, Name: "depots"})
	s.stop = sync.OnceFunc(func() {
		s.Close()
		cancel()
		assert.NoError(t, <-ended)
	})
	t.Cleanup(s.stop)
	return s
}

type linkWriter chan string

func (w linkWriter) Write(line []byte) (int, error) {
	w <- strings.TrimSpace(strings.TrimPrefix(string(line), "Console:"))
	return len(line), nil
}

// serveLive starts a correlator that records its run, with data profiles, in a folder.
func serveLive(t *testing.T, folder string, log io.Writer, paths ...string) *site {
	var settings config.Settings
	settings.Server.Port = new(0)
	settings.History = history.Settings{Location: folder, DataProfile: true, DelaySecs: new(0.0), IntervalSecs: 0.5, TimeoutSecs: 60}
	return start(t, func(ctx context.Context, links linkWriter) error {
		return daemon.Run(ctx, daemon.Options{Config: config.Sources{Overrides: settings}, Paths: paths, Stdout: io.Discard, Stderr: log, ConsoleLink: links})
	})
}

func openHistory(t *testing.T, folder string) (history.Location, []history.Run) {
	from, err := location.Open(folder)
	require.NoError(t, err)
	runs, err := history.List(t.Context(), from)
	require.NoError(t, err)
	return from, runs
}

func servePast(t *testing.T, from history.Location) *site {
	return start(t, func(ctx context.Context, links linkWriter) error {
		return server.ServeHistory(ctx, server.Config{History: from}, func(link, _ string) { links <- link })
	})
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}
