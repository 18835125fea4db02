package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/peterh/liner"
)

// The prompts for an entry's first line and for its others.
const (
	prompt       = "weir> "
	continuation = "  ... "
)

var errHangUp = errors.New("the terminal was closed")

// terminal reads entries with line editing.
type terminal struct {
	out     *output
	editor  *liner.State
	history *history
	earlier string // the lines so far of the entry being typed
	release func()
}

// openTerminal makes Ctrl-C interrupt an entry rather than the process, and a hang-up end the session in order.
func (s *session) openTerminal(end context.CancelCauseFunc) *terminal {
	interrupts := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	s.interrupts = interrupts
	hungUp, release := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	forget := context.AfterFunc(hungUp, func() { end(errHangUp) })

	t := &terminal{out: s.out, editor: liner.NewLiner(), release: func() {
		forget()
		release()
	}}
	t.editor.SetCtrlCAborts(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(func(line string, cursor int) (head string, completions []string, tail string) {
		ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
		defer cancel()
		_ = s.refresh(ctx) // the last reading will do
		characters := []rune(line)
		head, completions = s.complete(t.earlier, string(characters[:cursor]))
		return head, completions, string(characters[cursor:])
	})
	s.out.notice("Type EPL or an event. :help lists the commands, and Ctrl-D leaves.")
	var err error
	if t.history, err = openHistory(t.editor); err != nil {
		s.out.notice("the history will not be saved: %v", err)
	}
	return t
}

func (t *terminal) close() {
	t.out.locked(func() {
		if t.out.redraw != nil { // the session ends under a prompt
			t.out.redraw = nil
			t.out.write(t.out.stdout, "")
		}
	})
	_ = t.editor.Close()
	t.release()
}

func (t *terminal) next() (*entry, error) {
	e, label := &entry{}, prompt
	for t.earlier = ""; ; {
		line, err := t.readLine(label)
		if errors.Is(err, io.EOF) {
			t.out.result("")
		}
		if errors.Is(err, liner.ErrPromptAborted) {
			t.remember(e)
			return &entry{}, nil
		} else if err != nil {
			return nil, err
		}
		if e.addLine(line); e.complete() {
			t.remember(e)
			return e, nil
		}
		t.earlier, label = e.text()+"\n", continuation
	}
}

func (t *terminal) readLine(label string) (string, error) {
	if liner.TerminalSupported() {
		t.out.locked(func() { t.out.redraw = redrawPrompt })
		defer t.out.locked(func() { t.out.redraw = nil })
	}
	return t.editor.Prompt(label)
}

// remember keeps an entry as one line, so that it can be recalled whole.
func (t *terminal) remember(e *entry) {
	line := strings.TrimSpace(e.text())
	if strings.Contains(line, "\n") {
		line = e.oneLine()
	}
	if line == "" {
		return
	}
	t.editor.AppendHistory(line)
	if t.history == nil {
		return
	}
	if err := t.history.add(line); err != nil {
		t.history = nil
		t.out.notice("the history will not be saved: %v", err)
	}
}
