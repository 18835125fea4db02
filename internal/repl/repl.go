// Package repl is the interactive prompt, on a correlator of its own or attached to a live one.
//
// All that a session does is ordinary input, so it can be recorded and replayed. An event is sent as text. An
// expression or statement is injected as the onload of a monitor of its own, which stays for as long as it has
// listeners. Variables are globals that these monitors share (see correlator.SharedGlobals), so no entry runs
// twice, a listener sees later assignments, and an entry that throws or is killed takes no variable with it.
package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/client"
)

// ClientName is what an attached session's client must be called.
const ClientName = "weir repl"

// ErrFailed ends a piped session in which something failed. The cause has been reported.
var ErrFailed = errors.New("an entry failed")

var errQuit = errors.New("quit")

const (
	// interruptGrace is how long Ctrl-C tries to end an entry before it stops waiting for it.
	interruptGrace = time.Second
	killInterval   = 20 * time.Millisecond
	// replyTimeout bounds the calls that the user cannot interrupt.
	replyTimeout = 5 * time.Second
)

type session struct {
	scope
	backend Backend
	name    string
	out     *output

	entries int
	live    []*liveEntry
	hasCode bool // it may have injected something for itself
	tracing bool

	interrupts  <-chan os.Signal
	interrupted atomic.Bool
	loading     atomic.Pointer[[]string] // the monitors of the injection under way
}

// input supplies entries. The error is io.EOF after the last.
type input interface {
	next() (*entry, error)
	close()
}

// Run loads the paths, and then handles the entries on the process's standard input until that or ctx ends. At a
// terminal it takes Ctrl-C over.
func Run(ctx context.Context, backend Backend, paths []string) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &session{
		scope: scope{usings: map[string]string{}, members: map[string]member{}}, backend: backend, name: backend.name(),
		out: &output{session: backend.name(), stdout: os.Stdout, stderr: os.Stderr, broken: end, seen: map[string]bool{}},
	}
	if err := backend.follow(s.out.show, end); err != nil {
		return err
	}
	defer backend.close()
	defer s.cleanUp()

	if len(paths) > 0 {
		if err := s.interruptibly(ctx, func(ctx context.Context) error { return s.load(ctx, paths) }); err != nil {
			return causeOr(ctx, err)
		}
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		err := s.loop(ctx, newPipe(os.Stdin))
		s.out.locked(func() {
			if err == nil && s.out.failed {
				err = ErrFailed
			}
		})
		return err
	}
	return s.loop(ctx, s.openTerminal(end))
}

func causeOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (s *session) loop(ctx context.Context, in input) error {
	defer in.close()
	type read struct {
		entry *entry
		err   error
	}
	for reads := make(chan read, 1); ctx.Err() == nil; {
		go func() { // a read cannot be cancelled
			e, err := in.next()
			reads <- read{e, err}
		}()
		select {
		case <-ctx.Done():
		case r := <-reads:
			if r.err == nil {
				r.err = s.handle(ctx, r.entry)
			}
			if errors.Is(r.err, io.EOF) || errors.Is(r.err, errQuit) {
				return causeOr(ctx, nil)
			} else if r.err != nil {
				return causeOr(ctx, r.err)
			}
		}
	}
	return context.Cause(ctx)
}

// handle carries an entry out and reports how it failed. Its error ends the session.
func (s *session) handle(ctx context.Context, e *entry) error {
	if e.kind() == blank && e.complete() {
		return nil
	}
	s.entries++
	e.number = s.entries
	err := s.interruptibly(ctx, func(ctx context.Context) error { return s.dispatch(ctx, e) })
	switch {
	case err == nil || ctx.Err() != nil:
	case errors.Is(err, errQuit), client.IsConnectionError(err):
		return err
	case isCompileError(err):
		s.out.fail(err.Error())
	case e.line > 0:
		s.out.fail(e.position(1) + ": " + err.Error())
	default:
		s.out.fail(err.Error())
	}
	return nil
}

func (s *session) dispatch(ctx context.Context, e *entry) error {
	switch e.kind() {
	case command:
		return s.command(ctx, strings.TrimSpace(e.text()))
	case directive:
		return s.sendLine(ctx, e.text())
	}
	if err := e.imbalance(); err != nil {
		return err
	}
	// A run of events needs no new reading for each.
	v := e.asEvent()
	if v == nil || s.eventType(v) == "" {
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
	if v != nil {
		if typeName := s.eventType(v); typeName != "" {
			if err := s.warnIfUnheard(ctx, v); err != nil {
				return err
			}
			return s.sendEvent(ctx, v, typeName)
		} else if err := s.unknownEvent(v); err != nil {
			return err
		}
	}
	carryOut := map[kind]func(context.Context, *entry) error{definitions: s.define, members: s.declare, code: s.evaluate}
	if err := carryOut[e.kind()](ctx, e); err != nil {
		return err
	}
	return s.refresh(ctx)
}

var errGaveUp = errors.New("the correlator is still busy; :stop N or :delete --kill NAME ends code that is stuck")

// interruptibly runs work. At Ctrl-C, or when the session ends, it kills what the work is stuck in.
func (s *session) interruptibly(ctx context.Context, work func(context.Context) error) error {
	s.interrupted.Store(false)
	select {
	case <-s.interrupts: // it came too late for the entry before
	default:
	}
	working, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	done := make(chan error, 1)
	go func() { done <- work(working) }()
	select {
	case err := <-done:
		return err
	case <-s.interrupts:
	case <-ctx.Done():
	}
	s.interrupted.Store(true)
	defer time.AfterFunc(interruptGrace, giveUp).Stop()
	for {
		s.killStuck(working)
		select {
		case err := <-done:
			if err != nil && working.Err() != nil {
				return errGaveUp
			}
			return err
		case <-time.After(killInterval):
		}
	}
}

func (s *session) killStuck(ctx context.Context) {
	var loading []string
	if names := s.loading.Load(); names != nil {
		loading = *names
	}
	for _, name := range s.backend.stuck(loading) {
		// It fails if the monitor has not been loaded yet, or has ended by itself.
		if s.backend.delete(ctx, correlator.Deletion{Names: []string{name}, Kill: true, Force: true}) == nil {
			s.out.notice("interrupted: %s was killed", name)
		}
	}
}

// refresh reads what the correlator holds, and brings the session into line with that.
func (s *session) refresh(ctx context.Context) error {
	held, err := s.backend.inspect(ctx)
	if err != nil {
		return err
	}
	before := s.events
	s.update(held)
	for _, name := range sortedKeys(s.members) {
		if s.members[name].typeName == "" {
			continue
		}
		for _, part := range append(s.members[name].typeNames(), s.name) {
			was, existed := before[part]
			if now, exists := s.events[part]; existed && (!exists || was.File != now.File || !slices.Equal(was.Fields, now.Fields)) {
				delete(s.members, name)
				s.out.notice("the variable %s is gone, because %s was deleted or changed", name, strings.Replace(part, s.name, "its storage", 1))
				break
			}
		}
	}
	s.updateLive()
	return nil
}

// cleanUp takes away what the session made for itself. All of that uses the session's event type.
func (s *session) cleanUp() {
	if !s.backend.outlivesSession() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), replyTimeout)
	defer cancel()
	var err error
	if s.tracing {
		err = s.backend.trace(ctx, false)
	}
	if s.hasCode && s.refresh(ctx) == nil && s.events[s.name].Name != "" {
		err = errors.Join(err, s.backend.delete(ctx, correlator.Deletion{Names: []string{s.name}, Force: true, Kill: true}))
	}
	if err != nil && !client.IsConnectionError(err) {
		s.out.notice("could not clean up: %v; run weir delete --force --kill '%s'", err, s.name)
	}
}
