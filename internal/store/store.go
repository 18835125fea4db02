// Package store keeps a correlator in a folder, so that it outlives a crash. docs/durability.md says what is promised.
//
// The owner calls Open, Recover and Start in turn, and loads its programs between the last two. The folder's state
// changes only when Start succeeds. From then on each input is logged once it has been handled, together with its
// readings and its output. So an input that never ends never reaches the log, and recovery cannot meet it.
//
// A source of events gives them to the Engine and then calls WhenSafe, or uses Apply if it can number them. A sink
// takes output from a Reader, and keeps its place with SetBookmark.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// The defaults of the Options.
const (
	DefaultSnapshotInterval   = time.Minute
	DefaultPersistentInterval = 200 * time.Millisecond
	DefaultRetainOutput       = 256 << 20
)

// ErrClosed is what is not yet safe gets, once the store has been sealed or closed.
var ErrClosed = errors.New("the data folder is closed")

// Options set up a store.
type Options struct {
	// Path is the folder. It is created if need be.
	Path string
	// Engine sets up the correlator. Its Journal, if any, is told of all input but that of the recovery. With
	// PersistentOnly there are only snapshots: no input is logged, and no output kept.
	Engine correlator.Config
	// Sources are those named at this start, and IfChanged says what to do if they are not the stored ones.
	Sources   []correlator.Source
	IfChanged Choice
	// Clear starts afresh, whatever the folder holds.
	Clear bool

	// SnapshotInterval is the time between snapshots. A log that grows fast brings the next one forward.
	SnapshotInterval time.Duration
	// FixedInterval keeps to it even if snapshots then take more than a tenth of the time.
	FixedInterval bool
	// RetainOutput is how many bytes of the newest output are kept at least.
	RetainOutput int64
}

// Store is a correlator and its folder. Its methods are safe for concurrent use.
type Store struct {
	options   Options
	disk      disk
	engine    *correlator.Correlator
	found     found // what Open read
	id        string
	replaying atomic.Bool

	open batch // the input in hand; the engine's own lock guards it

	intake sync.Mutex // held by Apply and by a snapshot

	mu        sync.Mutex
	changed   sync.Cond // for the queue
	phase     phase
	queue     []*batch // to be committed, oldest first
	spare     *batch
	held      batch // what has settled while Apply is under way
	holding   bool
	killing   bool     // the input in hand has a kill among its records
	waiters   []waiter // for that input to settle, or for Start
	marks     marks
	outputs   outputs
	readers   map[*Reader]bool
	snapshots Statistics

	writer     writer // the committer's own
	saving     sync.Mutex
	logIsLong  chan struct{}
	alive      context.Context
	end        context.CancelCauseFunc
	stopped    atomic.Bool // nothing more is recorded
	committed  chan struct{}
	background sync.WaitGroup
}

type phase uint8

const (
	starting phase = iota // input is not logged, since the first snapshot will hold its effects
	running
	sealed
)

// Open locks the folder, checks all that it holds, and makes a correlator in the state of its snapshot. No EPL
// runs, and the clock stands still until the caller calls the Engine's Start.
func Open(options Options) (*Store, error) {
	d, err := openFolder(options.Path)
	if err != nil {
		return nil, err
	}
	return open(d, options)
}

func open(d disk, options Options) (*Store, error) {
	if options.Engine.PersistentOnly {
		options.SnapshotInterval = cmp.Or(options.SnapshotInterval, DefaultPersistentInterval)
	}
	options.SnapshotInterval = cmp.Or(options.SnapshotInterval, DefaultSnapshotInterval)
	options.RetainOutput = cmp.Or(options.RetainOutput, DefaultRetainOutput)
	s := &Store{options: options, disk: d, logIsLong: make(chan struct{}, 1), committed: make(chan struct{}), readers: map[*Reader]bool{}}
	s.changed.L = &s.mu
	s.alive, s.end = context.WithCancelCause(context.Background())
	if err := s.load(); err != nil {
		return nil, errors.Join(s.explain(err), d.Close())
	}
	go s.commitAll()
	return s, nil
}

func (s *Store) explain(err error) error {
	if _, ok := errors.AsType[damage](err); ok {
		return fmt.Errorf("the data folder %s is damaged: %w; it has been left as it is, so restore a copy or name another folder", s.options.Path, err)
	}
	return fmt.Errorf("data folder %s: %w", s.options.Path, err)
}

// Engine returns the correlator, which is deterministic.
func (s *Store) Engine() *correlator.Correlator { return s.engine }

// ID tells this folder's history from any other's. Clearing the folder changes it.
func (s *Store) ID() string { return s.id }

// Resumed reports whether the folder held a correlator's state.
func (s *Store) Resumed() bool { return s.found.resumed }

// Start takes the first snapshot, which makes all that has happened since Open last, and then takes them regularly.
func (s *Store) Start() error {
	if err := s.Snapshot(); err != nil {
		return err
	}
	s.background.Go(s.snapshotRegularly)
	if s.options.Engine.PersistentOnly {
		return nil
	}
	return s.Sync(context.Background()) // for the release of the output so far
}

// Done is closed when the store has failed or been closed. Err then says which.
func (s *Store) Done() <-chan struct{} { return s.alive.Done() }

// Err returns nil until Done is closed.
func (s *Store) Err() error { return context.Cause(s.alive) }

// fail ends the store for good: after a failed sync, nobody knows what the disk holds.
func (s *Store) fail(cause error) error {
	s.end(fmt.Errorf("cannot go on writing to the data folder %s: %w; all that was acknowledged is safe there, so put that right and start again",
		s.options.Path, cause))
	s.Seal()
	return s.Err()
}

// Seal stops the recording, so that nothing that the correlator does from now on is kept.
func (s *Store) Seal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.phase = sealed
	s.stopped.Store(true)
	s.changed.Broadcast()
}

// Close closes the correlator, commits the inputs that it had finished, and unlocks the folder. It returns the
// error that made the store fail, if one did. A Snapshot just before it makes the next start quicker.
func (s *Store) Close() error {
	s.Seal()
	s.engine.Close()
	<-s.committed
	s.background.Wait()
	s.saving.Lock()
	defer s.saving.Unlock()
	err := errors.Join(s.writer.close(), s.disk.Close())
	if !errors.Is(s.Err(), ErrClosed) {
		return s.Err()
	}
	return err
}

func (s *Store) logf(level correlator.Level, format string, args ...any) {
	if log := s.options.Engine.Log; log != nil {
		log(correlator.LogEntry{Level: level, Text: fmt.Sprintf(format, args...)})
	}
}
