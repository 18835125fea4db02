package store

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
)

// manifest is the first frame of the snapshot file, and the engine's state the second. A folder whose first start
// has not finished has a manifest without an ID, and no state.
type manifest struct {
	ID             string        `json:"id,omitempty"`
	PersistentOnly bool          `json:"persistentOnly,omitempty"`
	Zone           inputlog.Zone `json:"zone"`
	Sources        []sourceNote  `json:"sources,omitempty"`
	// Log is the number of the first log file that is not part of the state.
	Log uint64 `json:"log,omitempty"`
	// Outputs are the output files, oldest first, and Next is the sequence number that follows theirs.
	Outputs []outputFile `json:"outputs,omitempty"`
	Next    uint64       `json:"next,omitempty"`
	Marks   marks        `json:"marks"`
}

func (m *manifest) write(d disk, state ...[]byte) error {
	text, _ := json.Marshal(m) // strings and whole numbers cannot fail
	return createFrames(d, snapshotKind, snapshotName, slices.Concat([][]byte{text}, state)...)
}

// cut is the point in the log that a snapshot stands for. The committer fills in the files.
type cut struct {
	manifest
	unsynced        *frames // the output file up to this point
	retired         bool    // no more is appended to that
	reached, stored chan struct{}
}

// Statistics describe the snapshots since the start. The means favour the latest.
type Statistics struct {
	Count int64
	Last  time.Time
	// Wait is the mean time that input was held for, and Commit the mean time of the writing.
	Wait, Commit time.Duration
	// Size is that of the last snapshot, and LogSize that of the log since, in bytes.
	Size, LogSize int64
}

// Statistics returns the present figures.
func (s *Store) Statistics() Statistics {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshots
}

// Snapshot stores the whole state, and removes the log behind it and the output that is no longer to be retained.
// It waits for the input in hand.
func (s *Store) Snapshot() error {
	s.saving.Lock()
	defer s.saving.Unlock()
	c := &cut{reached: make(chan struct{}), stored: make(chan struct{})}
	c.manifest = manifest{ID: s.id, PersistentOnly: s.options.Engine.PersistentOnly, Zone: s.found.Zone, Sources: s.found.Sources}
	began, placed := time.Now(), false
	s.intake.Lock()
	state, err := s.engine.Snapshot(func() { placed = s.place(c) })
	s.intake.Unlock()
	if err != nil {
		return err
	} else if !placed {
		return correlator.ErrClosed
	}
	taken := time.Now()
	if err := s.store(c, state); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &s.snapshots
	t.Count, t.Last, t.Size = t.Count+1, time.Now(), int64(len(state))
	weight := time.Duration(min(t.Count, 8))
	t.Wait += (taken.Sub(began) - t.Wait) / weight
	t.Commit += (t.Last.Sub(taken) - t.Commit) / weight
	return nil
}

// place puts a cut behind all input so far.
func (s *Store) place(c *cut) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == sealed || c.PersistentOnly {
		return s.phase != sealed
	}
	c.Marks.add(s.marks)
	b := s.tail()
	b.cut, b.closed = c, true
	b.waiters, s.waiters, s.phase = append(b.waiters, s.waiters...), nil, running
	return true
}

// outputFilesRetained is how many files the retained output is spread over, if snapshots come often enough.
const outputFilesRetained = 8

// turnOver starts the files that follow a cut.
func (s *Store) turnOver(c *cut) error {
	w := &s.writer
	s.mu.Lock()
	c.Outputs = withLatest(slices.Clone(s.outputs.files), w.outputFile())
	s.mu.Unlock()
	log, err := startFrames(s.disk, logKind, w.lastLog+1)
	if err != nil {
		return err
	}
	old := w.log
	w.log, w.lastLog = log, w.lastLog+1
	if old != nil {
		if err := old.Close(); err != nil {
			return err
		}
	}
	c.unsynced, c.retired = w.output, w.next > w.first && w.output.offset >= s.options.RetainOutput/outputFilesRetained
	if c.retired {
		if err := w.startOutput(s.disk); err != nil {
			return err
		}
		c.Outputs = append(c.Outputs, w.outputFile())
	}
	s.mu.Lock()
	s.outputs.files = slices.Clone(c.Outputs)
	s.mu.Unlock()
	c.Log, c.Next, c.Outputs = w.lastLog, w.next, retained(c.Outputs, s.options.RetainOutput)
	if close(c.reached); old != nil {
		return nil
	}
	// The start-up is in no log, so nothing may follow it until its snapshot is stored.
	select {
	case <-c.stored:
		return nil
	case <-s.Done():
		return s.Err()
	}
}

func (s *Store) store(c *cut, state []byte) error {
	if !c.PersistentOnly {
		select {
		case <-c.reached:
		case <-s.Done():
			return s.Err()
		}
		err := c.unsynced.Sync()
		if c.retired {
			err = errors.Join(err, c.unsynced.Close())
		}
		if err != nil {
			return s.fail(err)
		}
	}
	if err := c.write(s.disk, state); err != nil {
		return s.fail(err)
	}
	close(c.stored)
	s.trim(&c.manifest)
	return nil
}

// trim removes the files that a stored snapshot has no use for. What stays is tried again after the next.
func (s *Store) trim(m *manifest) {
	s.mu.Lock()
	s.outputs.files = s.outputs.files[len(s.outputs.files)-len(m.Outputs):]
	s.mu.Unlock()
	names, err := s.disk.List()
	for _, n := range logKind.numbers(names) {
		if n < m.Log || m.PersistentOnly {
			err = errors.Join(err, s.disk.Remove(logKind.name(n)))
		}
	}
	for _, n := range outputKind.numbers(names) {
		if !slices.ContainsFunc(m.Outputs, func(f outputFile) bool { return f.Number == n }) {
			err = errors.Join(err, s.disk.Remove(outputKind.name(n)))
		}
	}
	if err != nil {
		s.logf(correlator.Warn, "Old files stay in the data folder for now: %v", err)
	}
}

func (s *Store) snapshotRegularly() {
	for {
		pause, t := s.options.SnapshotInterval, s.Statistics()
		if !s.options.FixedInterval {
			pause = max(pause, 9*t.Wait)
		}
		select {
		case <-time.After(pause):
			if s.Statistics().LogSize == 0 && !s.options.Engine.PersistentOnly {
				continue
			}
		case <-s.logIsLong:
			if t := s.Statistics(); t.LogSize <= max(minLogLimit, t.Size) { // it is about the log before the last snapshot
				continue
			}
		case <-s.Done():
			return
		}
		if err := s.Snapshot(); err != nil && !s.stopped.Load() {
			s.logf(correlator.Error, "The snapshot of the data folder is falling behind: %v", err)
		}
	}
}
