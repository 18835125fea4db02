package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// crashSite runs weir's commands against one port and one data folder.
type crashSite struct {
	*testing.T
	home, port string
	log        *os.File
}

func newCrashSite(t *testing.T) *crashSite {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &crashSite{T: t, home: t.TempDir(), port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port)}
	require.NoError(t, free.Close())
	s.log, err = os.OpenFile(filepath.Join(s.home, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	require.NoError(t, err)
	t.Cleanup(func() {
		if text, _ := os.ReadFile(s.log.Name()); t.Failed() {
			t.Logf("%s", text[max(0, len(text)-3000):])
		}
		_ = s.log.Close()
	})
	return s
}

func (s *crashSite) weir(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "weir", append(args, "--port", s.port)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "HOME="+s.home), s.log
	return cmd
}

func (s *crashSite) serve() *exec.Cmd {
	cmd := s.weir("serve", "../../internal/store/testdata/app.mon", "--data", filepath.Join(s.home, "data"),
		"--clock", "external", "--seed", "7", "--snapshot-interval", "10ms")
	require.NoError(s, cmd.Start())
	return cmd
}

func (s *crashSite) awaitServer() { require.NoError(s, s.weir("status", "--wait", "1m").Run()) }

// orders returns the nth part of the input.
func orders(part int) string {
	var text strings.Builder
	for n := part * 50; n < (part+1)*50; n++ {
		fmt.Fprintf(&text, "Order(%d,\"item%d\")\r\n", n, n%3)
		if n%3 > 0 {
			fmt.Fprintf(&text, "Paid(%d)\n", n-2)
		}
		if n%5 == 0 {
			fmt.Fprintf(&text, "&TIME(%d)\n", n/5)
		}
	}
	return text.String()
}

// load has one sender and one receiver, which outlive the server, and sends parts for as long as more says. It
// returns what the receiver got, and what the data folder says in the end that it should have.
func (s *crashSite) load(more func(part int) bool, meanwhile func(server *exec.Cmd, received *atomic.Int64) *exec.Cmd) (got, stored string) {
	server := s.serve()
	s.awaitServer()
	receiver, sender := s.weir("receive", "--numbers", "--from", "1"), s.weir("send")
	output, err := receiver.StdoutPipe()
	require.NoError(s, err)
	input, err := sender.StdinPipe()
	require.NoError(s, err)
	require.NoError(s, cmp.Or(receiver.Start(), sender.Start()))
	var text strings.Builder
	var received atomic.Int64
	first, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		defer received.Store(-1)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if text.WriteString(lines.Text() + "\n"); received.Add(1) == 1 {
				close(first)
			}
		}
	}()
	go func() {
		defer func() { _ = input.Close() }()
		for part := 0; more(part); part++ {
			if _, err := io.WriteString(input, orders(part)); err != nil {
				return
			}
		}
	}()
	select {
	case <-first:
	case <-ended:
	}
	server = meanwhile(server, &received)
	require.NoError(s, sender.Wait())

	second := s.weir("receive", "--numbers", "--from", "1")
	var all strings.Builder
	second.Stdout = &all
	s.awaitServer()
	require.NoError(s, second.Start())
	require.Eventually(s, func() bool {
		report, _ := s.weir("status", "--json").Output()
		return regexp.MustCompile(`"nc": ?2\b`).Match(report)
	}, time.Minute, 20*time.Millisecond)
	require.NoError(s, s.weir("stop").Run())
	<-ended
	require.NoError(s, cmp.Or(server.Wait(), receiver.Wait(), second.Wait()))
	return text.String(), all.String()
}

// TestKillsLoseNothing takes the number of kills from WEIR_KILLS.
func TestKillsLoseNothing(t *testing.T) {
	kills, err := strconv.Atoi(cmp.Or(os.Getenv("WEIR_KILLS"), "6"))
	require.NoError(t, err)
	site, random := newCrashSite(t), rand.New(rand.NewPCG(7, 1))
	var over atomic.Bool
	var parts atomic.Int64
	got, stored := site.load(func(part int) bool {
		time.Sleep(5 * time.Millisecond)
		parts.Store(int64(part))
		return !over.Load()
	}, func(server *exec.Cmd, received *atomic.Int64) *exec.Cmd {
		defer over.Store(true)
		startUp := 50 * time.Millisecond
		for n := range kills {
			began, before := time.Now(), received.Load()
			if n%3 == 2 { // in the recovery, if it is as long as the last one
				time.Sleep(time.Duration(random.Float64() * float64(startUp)))
			} else {
				require.Eventually(t, func() bool { return received.Load() != before || before < 0 }, time.Minute, time.Millisecond)
				require.Positive(t, received.Load(), "the receiver could not resume")
				startUp = time.Since(began)
				time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond)
			}
			require.NoError(t, server.Process.Kill())
			require.ErrorContains(t, server.Wait(), "killed")
			server = site.serve()
		}
		return server
	})
	sameLines(t, stored, got)

	want, _ := newCrashSite(t).load(func(part int) bool { return part < int(parts.Load()) },
		func(server *exec.Cmd, _ *atomic.Int64) *exec.Cmd { return server })
	stamp := regexp.MustCompile(`(Stamp\(\d+),.*`)
	sameLines(t, stamp.ReplaceAllString(want, "$1"), stamp.ReplaceAllString(got, "$1"))
	t.Logf("%d kills, %d orders, %d outputs", kills, 50*parts.Load(), strings.Count(got, "\n"))
}

func sameLines(t *testing.T, want, got string) {
	wanted, lines := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range min(len(wanted), len(lines)) {
		if wanted[i] != lines[i] {
			require.Equal(t, wanted[i], lines[i], "line %d", i+1)
		}
	}
	require.Equal(t, len(wanted), len(lines))
}
