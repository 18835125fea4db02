package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
)

// found is what a folder held when it was opened.
type found struct {
	manifest
	resumed bool
	logs    []logFile
	torn    int64 // bytes at the end of the log that a crash left
	change  change
}

// logFile is a log up to the end of its last whole frame.
type logFile struct {
	name string
	size int64
}

// load reads the folder and makes the engine. It changes no file that is there.
func (s *Store) load() error {
	names, err := s.disk.List()
	if err != nil {
		return err
	}
	logs, outputs := logKind.numbers(names), outputKind.numbers(names)
	s.writer = writer{lastLog: slices.Max(append(logs, 0)), lastOutput: slices.Max(append(outputs, 0)), next: 1}
	var state []byte
	switch stored := slices.Contains(names, snapshotName); {
	case stored && !s.options.Clear:
		state, err = s.readSnapshot()
	case stored:
	case len(logs)+len(outputs) > 0 && !s.options.Clear:
		err = damagef("%s is missing", snapshotName)
	default:
		err = new(manifest).write(s.disk)
	}
	if err == nil && s.found.ID != "" {
		err = s.compareSources()
	}
	if err != nil {
		return err
	}
	if !s.found.resumed {
		s.found.manifest = manifest{ID: rand.Text(), Zone: inputlog.LocalZone(), Sources: noteSources(s.options.Sources)}
	} else if !s.found.PersistentOnly {
		if err := errors.Join(s.checkLogs(), s.checkOutputs()); err != nil {
			return err
		}
	}
	s.id, s.outputs.files, s.outputs.more = s.found.ID, slices.Clone(s.found.Outputs), make(chan struct{})
	s.marks.add(s.found.Marks)
	return s.makeEngine(state)
}

func (s *Store) readSnapshot() (state []byte, err error) {
	f, err := openFrames(s.disk, snapshotKind, snapshotName, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	m := &s.found.manifest
	text, err := f.next()
	if err != nil {
		return nil, f.unread(err)
	}
	if json.Unmarshal(text, m) != nil || m.ID != "" && !m.PersistentOnly && len(m.Outputs) == 0 {
		return nil, damagef("%s does not describe a folder", snapshotName)
	}
	switch {
	case m.ID == "":
		return nil, nil
	case m.PersistentOnly && !s.options.Engine.PersistentOnly:
		return nil, errors.New("it holds only persistent monitors; open it with correlator -P, or name another folder")
	case !m.PersistentOnly && s.options.Engine.PersistentOnly:
		return nil, errors.New("it holds every monitor and a log; open it with weir serve --data, or name another folder")
	}
	state, err = f.next()
	return state, f.unread(err)
}

// checkLogs finds where each log ends. Only the last that has anything in it can be torn: a start that did not
// finish leaves an empty one behind that.
func (s *Store) checkLogs() error {
	var tear error
	for n := s.found.Log; n <= max(s.writer.lastLog, s.found.Log); n++ {
		f, err := openFrames(s.disk, logKind, logKind.name(n), os.O_RDONLY)
		if err != nil {
			return err
		}
		if tear != nil && f.size > f.offset {
			err = tear
		} else if err = f.check(); errors.As(err, new(damage)) {
			if torn, readErr := f.torn(); torn || readErr != nil {
				tear, err, s.found.torn = err, readErr, f.size-f.offset
			}
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
		s.found.logs = append(s.found.logs, logFile{f.name, f.offset})
	}
	return nil
}

func (s *Store) checkOutputs() error {
	for _, listed := range s.found.Outputs {
		f, err := openFrames(s.disk, outputKind, outputKind.name(listed.Number), os.O_RDONLY)
		if err != nil {
			return err
		}
		f.size = listed.Size
		if err := errors.Join(f.check(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) makeEngine(state []byte) (err error) {
	config := s.options.Engine
	config.Parallel, config.Paused = false, true
	if !config.PersistentOnly {
		config.Journal, config.Settled = recorder{s}, s.settled
		config.Print, config.Log = unlessReplaying(s, config.Print), unlessReplaying(s, config.Log)
	}
	if !s.found.resumed {
		s.engine = correlator.New(config)
		return nil
	}
	if !config.PersistentOnly {
		if config.Zone, err = s.found.Zone.Location(); err != nil {
			return fmt.Errorf("cannot load the time zone that it was made in: %w", err)
		}
	}
	s.engine, err = correlator.Restore(config, bytes.NewReader(state))
	return err
}

// unlessReplaying keeps a recovery from repeating the lines that were written before the crash.
func unlessReplaying[T any](s *Store, write func(T)) func(T) {
	if write == nil {
		return nil
	}
	return func(line T) {
		if !s.replaying.Load() {
			write(line)
		}
	}
}

// Zone returns the time zone that the folder was first used in, which the Engine keeps to.
func (s *Store) Zone() inputlog.Zone { return s.found.Zone }

// Recover brings the Engine up to date: it replays the log, or with PersistentOnly runs the recovery actions.
func (s *Store) Recover() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	var err error
	switch persistentOnly := s.options.Engine.PersistentOnly; {
	case persistentOnly && s.found.resumed:
		return s.engine.Recover(0)
	case persistentOnly:
		return nil
	case s.found.resumed:
		err = s.replay()
	default:
		err = s.writer.startOutput(s.disk)
	}
	if err != nil {
		return s.explain(err)
	}
	s.engine.Subscribe(s.recordOutput)
	return nil
}

func (s *Store) replay() (err error) {
	w, last := &s.writer, s.found.Outputs[len(s.found.Outputs)-1]
	if w.output, err = openFrames(s.disk, outputKind, outputKind.name(last.Number), os.O_RDWR); err != nil {
		return err
	}
	w.number, w.first, w.next, w.output.offset = last.Number, last.First, s.found.Next, last.Size
	if err := w.output.Truncate(last.Size); err != nil {
		return err
	}
	if s.found.torn > 0 {
		s.logf(correlator.Warn, "The log ends in a torn record of %d bytes, as a crash during a write leaves; that input is left out", s.found.torn)
	}
	s.replaying.Store(true)
	defer s.replaying.Store(false)
	stream := &inputStream{s: s, logs: s.found.logs}
	defer stream.closeFile()
	if err = s.engine.Replay(inputlog.NewRecordReader("its log", stream).Next); stream.err != nil && !errors.Is(stream.err, io.EOF) {
		return stream.err
	}
	return err
}

// inputStream reads the inputs of one commit after another, and puts back their output and marks as it goes.
type inputStream struct {
	s      *Store
	logs   []logFile
	file   *frames
	inputs []byte
	list   []Output
	err    error
}

func (in *inputStream) Read(p []byte) (int, error) {
	for len(in.inputs) == 0 && in.err == nil {
		in.err = in.advance()
	}
	if in.err != nil {
		return 0, in.err
	}
	n := copy(p, in.inputs)
	in.inputs = in.inputs[n:]
	return n, nil
}

func (in *inputStream) advance() (err error) {
	if in.file == nil {
		if len(in.logs) == 0 {
			return io.EOF
		}
		if in.file, err = openFrames(in.s.disk, logKind, in.logs[0].name, os.O_RDONLY); err != nil {
			return err
		}
		in.file.size, in.logs = in.logs[0].size, in.logs[1:]
	}
	at := in.file.offset
	payload, err := in.file.next()
	if errors.Is(err, io.EOF) {
		in.closeFile()
		return nil
	} else if err != nil {
		return err
	}
	c, ok := parseCommit(payload)
	if !ok {
		return damagef("the record at byte %d of %s is not a commit", at, in.file.name)
	}
	if in.list, err = parseOutputs(in.list[:0], c.outputs, in.s.writer.next); err != nil {
		return err
	}
	in.inputs = c.inputs
	in.s.marks.add(c.marks)
	return in.s.writer.appendOutputs(c.outputs, uint64(len(in.list)))
}

func (in *inputStream) closeFile() {
	if in.file != nil {
		_ = in.file.Close() // it was only read
		in.file = nil
	}
}
