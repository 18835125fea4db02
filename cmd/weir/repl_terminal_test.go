//go:build unix

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"github.com/stretchr/testify/require"
)

const (
	keyCtrlC, keyCtrlD, keyCtrlU = "\x03", "\x04", "\x15"
	keyUp, keyLeft               = "\x1b[A", "\x1b[D"
)

// screen is a weir repl on a pseudo-terminal, as its user sees it.
type screen struct {
	t        *testing.T
	command  *exec.Cmd
	keyboard *os.File
	display  vt10x.Terminal
	changed  chan struct{}
}

func weirAt(t *testing.T, home string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), liveTimeout)
	command := exec.CommandContext(ctx, "weir", args...)
	command.Dir, command.Env = home, append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "TERM=xterm")
	t.Cleanup(func() {
		cancel()
		_ = command.Wait()
	})
	return command
}

func openScreen(t *testing.T, home string, args ...string) *screen {
	const columns, rows = 100, 50
	s := &screen{
		t: t, command: weirAt(t, home, append([]string{"repl"}, args...)...),
		display: vt10x.New(vt10x.WithSize(columns, rows)), changed: make(chan struct{}, 1),
	}
	var err error
	s.keyboard, err = pty.StartWithSize(s.command, &pty.Winsize{Cols: columns, Rows: rows})
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.keyboard.Close() })
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := s.keyboard.Read(buffer)
			if err != nil {
				return
			}
			_, _ = s.display.Write(buffer[:n])
			select {
			case s.changed <- struct{}{}:
			default:
			}
		}
	}()
	s.await("weir>")
	return s
}

var trailingSpace = regexp.MustCompile(` +\n`)

func (s *screen) text() string {
	return strings.TrimSpace(trailingSpace.ReplaceAllString(s.display.String(), "\n"))
}

// await waits until the screen ends with these lines.
func (s *screen) await(lines ...string) {
	s.t.Helper()
	want := "\n" + strings.Join(lines, "\n")
	for timeout := time.After(liveTimeout / 3); !strings.HasSuffix(s.text(), want); {
		select {
		case <-s.changed:
		case <-timeout:
			s.t.Fatalf("the screen never ended with:%s\n\nit shows:\n%s", want, s.text())
		}
	}
}

// press types keys, and then awaits the lines.
func (s *screen) press(keys string, lines ...string) {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	require.NoError(s.t, err)
	s.await(lines...)
}

// enter types an entry, and awaits its answer and the next prompt.
func (s *screen) enter(line string, answer ...string) {
	s.t.Helper()
	s.press(line+"\r", append(append([]string{"weir> " + line}, answer...), "weir>")...)
}

// abandon presses Ctrl-C at a prompt that shows a line. The key is typed after the line has appeared, since until
// the editor has the terminal it would be a signal.
func (s *screen) abandon(shown string) {
	s.t.Helper()
	s.press(keyCtrlC, shown+"^C", "weir>")
}

func (s *screen) leave() {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keyCtrlD)
	require.NoError(s.t, err)
	require.NoError(s.t, s.command.Wait())
}

// serveAt starts a server on an external clock, and returns its port.
func serveAt(t *testing.T, home string) string {
	server := weirAt(t, home, "serve", "--port", "0", "--clock", "external")
	log, sink, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	server.Stdout, server.Stderr = sink, sink
	require.NoError(t, server.Start())
	require.NoError(t, sink.Close())
	listening := regexp.MustCompile(`listening on \S+:(\d+)$`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() {
				for lines.Scan() {
				}
			}()
			return match[1]
		}
	}
	t.Fatal("the server ended before it listened")
	return ""
}

func TestTerminalMultiLineEntriesAndHistory(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s := openScreen(t, home)
	s.press("if true { // why not\r", "weir> if true { // why not", "  ...")
	s.press("print 42; }\r", "  ... print 42; }", "42", "weir>")
	s.press("if true {\r", "weir> if true {", "  ...")
	s.press("print 1;", "  ... print 1;")
	s.abandon("  ... print 1;")
	s.enter("nope", "<entry 2>:1:1: unknown name nope", "    nope", "    ^^^^")
	s.leave()

	info, err := os.Stat(filepath.Join(home, ".weir_history"))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	s = openScreen(t, home)
	s.press(keyUp+keyUp+keyUp, "weir> if true { print 42; }")
	s.press("\r", "42", "weir>")
	s.leave()
}

func TestTerminalCompletion(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, "market.mon"), []byte(`package market;
		event Tick { string symbol; float price; }
		monitor Watcher { action onload() { monitor.subscribe("quotes"); on all Tick() {} } }`), 0o600))
	s := openScreen(t, home)
	s.press(":lo\tmar\t\r", "weir> :load market.mon", "weir>")
	s.press("on all Ti\t(pr\t > 1.0) as t { print t.sy\t; }\r",
		"weir> on all Tick(price > 1.0) as t { print t.symbol; }", "<entry 2> is live; :stop 2 ends it", "weir>")
	s.press("\"qu\t,mar\t(\"A\",2)\r", `weir> "quotes",market.Tick("A",2)`, "A", "weir>")
	s.press(":t\t\t", "weir> :t", ":time  :trace  :types", "weir> :t")
	s.press(keyCtrlU+":delete market.W\t", "weir> :delete market.Watcher")
}

func TestTerminalTimersSpareTheHalfTypedLine(t *testing.T) {
	t.Parallel()
	s := openScreen(t, t.TempDir())
	s.enter(`on all wait(0.1) { print "tick"; }`, "<entry 1> is live; :stop 1 ends it")
	s.press(":stop1"+keyLeft, "weir> :stop1")
	before := strings.Count(s.text(), "\ntick")
	s.await(append(strings.Fields(strings.Repeat("tick ", before+2)), "weir> :stop1")...)
	s.press(" \r", "weir> :stop 1", "weir>")
	s.enter(":listeners", "nothing is listening")
	require.Equal(t, 1, strings.Count(s.text(), "weir> :stop"))
}

func TestTerminalInterruptsWhatSpins(t *testing.T) {
	t.Parallel()
	s := openScreen(t, t.TempDir())
	spinAndInterrupt(s)
	s.enter("event Go {}")
	s.enter(`monitor Stuck { action onload() { on Go() { print "stuck"; while true {} } } }`)
	s.press("Go()\r", "stuck")
	s.press(keyCtrlC, "interrupted: Stuck was killed", "weir>")
	s.enter("n", "2")
}

func spinAndInterrupt(s *screen) {
	s.enter("integer n := 1")
	s.press(`n := 2; print "spinning"; while true {}`+"\r", "spinning")
	s.press(keyCtrlC, "interrupted: <entry 2> was killed", "weir>")
	s.enter("n", "2")
}

func TestTerminalAttached(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	port := serveAt(t, home)
	s := openScreen(t, home, "-p", port)
	spinAndInterrupt(s)
	s.enter("event Go { integer n; }")
	s.enter(`on all Go() as g { send g to "out"; }`, "<entry 5> is live; :stop 5 ends it")

	// Ctrl-C kills nothing but the entry's own code here, so a listener that spins takes a command.
	s.enter(`on Go(0) { print "stuck"; while true {} }`, "<entry 6> is live; :stop 6 ends it")
	s.press("Go(0)\r", "stuck")
	s.press(keyCtrlC, "the correlator is still busy; :stop N or :delete --kill NAME ends code that is stuck", "weir>")
	s.enter(":stop 6")

	s.press("n + ", "weir> n +")
	send := weirAt(t, home, "send", "-p", port)
	send.Stdin = strings.NewReader("Go(7)\n")
	require.NoError(t, send.Run())
	s.await(`"out",Go(7)`, "weir> n +")
	s.press("1\r", "weir> n + 1", "3", "weir>")

	// A closed terminal leaves nothing behind either.
	require.NoError(t, s.command.Process.Signal(syscall.SIGHUP))
	require.Error(t, s.command.Wait())
	held, err := weirAt(t, home, "inspect", "-p", port).Output()
	require.NoError(t, err)
	require.Contains(t, string(held), "Go")
	require.NotContains(t, string(held), "repl")
}
