// Package correlator runs EPL. It is the API that the weir command uses, and that other Go programs can embed.
//
// By default a Correlator is deterministic: each call handles its input in all contexts, on the caller's
// goroutine, before it returns. With Config.Parallel, calls queue their input and contexts run on several
// threads. Either way all methods are safe for concurrent use, but none may be called from a callback.
package correlator

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/vm/compile"
	"github.com/weir-epl/weir/vm/plugin"
)

// ErrClosed is returned by calls that are made, or are still waiting, once Close has been called.
var ErrClosed = errors.New("the correlator is closed")

// The default capacities of the queues, in entries. A sender waits when one is full.
const (
	DefaultInputQueueSize = 20_000
	OutputQueueSize       = 10_000
)

// Config sets up a correlator. The zero value is deterministic and silent, with an external clock at 0.
type Config struct {
	// Parallel runs contexts at the same time, on Workers threads. The default is one for each core.
	Parallel bool
	Workers  int
	// SettleEachFile makes a parallel Inject wait until all contexts are idle before it starts the next file.
	SettleEachFile bool
	// InputQueueSize is the capacity of each parallel context's queue.
	InputQueueSize int
	// SlowAfter is how long a Receiver can hold senders back before it counts as slow. The default is a second.
	SlowAfter time.Duration

	// RealClock follows the system's time, with a tick every TickInterval (by default 100 ms). Otherwise the
	// clock starts at StartTime, and only AdvanceTime and SetTime move it.
	RealClock    bool
	TickInterval time.Duration
	StartTime    float64
	// Paused keeps a real clock still until Start is called, at StartTime if that is set. Replay works meanwhile.
	Paused bool
	// Zone is the time zone of at(...). The default is the system's.
	Zone *time.Location
	// Seed decides every result of rand().
	Seed uint64

	// Print receives the lines of print statements, and Log those of log statements and the correlator's own.
	// No two callbacks of a correlator, those of Subscribe included, run at the same time.
	Print func(line string)
	Log   func(LogEntry)
	// LogLevel is the least severe level that is logged. The zero value logs everything.
	LogLevel Level
	// QuietRemovals leaves out the "Removed monitor" and "Removed type" lines, which Apama 10.1 and older lack.
	QuietRemovals bool

	// Plugins can be imported by programs, beside those of the standard library.
	Plugins []*plugin.Plugin
	// Services are what plug-ins can ask for by name. Package stdlib lists those that the library uses.
	Services map[string]any

	// Loaded is told of each file that is injected or restored, those of the standard library included.
	Loaded func(name, text string)
	// Tap, if set, sees every event that comes in, and every one that a monitor routes, sends or emits.
	Tap Tap

	// Journal, if set, is told of every input, so that Replay can repeat the run. It rules out Parallel.
	Journal Journal
	// Settled, if set with a Journal, is called between inputs: the Journal has been told of all that came before,
	// and that has had all its effects. The events of a Batch count as one input.
	Settled func()
	// PersistentOnly makes snapshots follow Apama's rule: they keep the state of persistent monitors alone, and of
	// plug-ins only the MemoryStore's correlator-persistent stores and those in use there. It rules out Parallel.
	PersistentOnly bool

	// Cover, if set, is asked for a flag for each statement that is compiled. The flag is raised when it runs.
	Cover compile.Cover

	// Unoptimised compiles without optimisations, and VerifyBytecode checks all that is compiled. Both are for tests.
	Unoptimised, VerifyBytecode bool
}

// Correlator holds loaded code, contexts, channels and a clock.
type Correlator struct {
	config    Config
	started   time.Time
	tracing   atomic.Bool
	paused    atomic.Bool
	lastFile  atomic.Int64
	logLevel  atomic.Uint32
	journal   journal
	scheduler scheduler
	serial    *serial   // the scheduler again, if it is the deterministic one
	parallel  *parallel // or if it is the other
	main      *place

	catalog  catalog
	groups   groups
	channels channels
	clock    clock
	places   places
	profile  profile
	plugins  plugins
	ports    ports
	timing   sync.Once // of the graph
	interned interned
	output   sync.Mutex   // keeps callbacks apart
	intake   sync.RWMutex // read-held by parallel senders, so that Replace can hold them off

	lastContext, lastInstance, lastUnique, lastReceiver atomic.Int64
	counters                                            sync.Map // of *atomic.Int64, by name
	totals                                              totals

	spareBatches, spareDecoders sync.Pool // for the calls that send one event
	deaths                      deaths
	stepsTaken                  atomic.Int64 // by all runners, since the last Vitals

	closing    sync.Once
	closed     chan struct{}
	stopped    atomic.Bool
	background sync.WaitGroup
}

// New starts a correlator. Close it when done.
func New(config Config) *Correlator {
	if config.Workers <= 0 {
		config.Workers = runtime.NumCPU()
	}
	if config.InputQueueSize <= 0 {
		config.InputQueueSize = DefaultInputQueueSize
	}
	if config.TickInterval <= 0 {
		config.TickInterval = 100 * time.Millisecond
	}
	if config.SlowAfter <= 0 {
		config.SlowAfter = time.Second
	}
	if config.Journal != nil || config.PersistentOnly {
		config.Parallel = false
	}
	if config.Zone == nil {
		config.Zone = time.Local
	}
	if config.RealClock && (!config.Paused || config.StartTime == 0) {
		config.StartTime = seconds(time.Now())
	}
	c := &Correlator{config: config, started: time.Now(), closed: make(chan struct{})}
	c.catalog.changing = make(chan struct{}, 1)
	c.spareBatches.New = func() any { return &Batch{} }
	c.spareDecoders.New = func() any { return c.NewDecoder() }
	c.SetLogLevel(config.LogLevel)
	if c.journal.to = config.Journal; config.Journal != nil {
		c.channels.checkAllInput()
	}
	c.clock.set(config.StartTime)
	c.paused.Store(config.Paused)
	if config.Parallel {
		c.parallel = newParallel(c)
		c.scheduler = c.parallel
	} else {
		if c.serial = newSerial(); config.Settled != nil {
			c.serial.settled = c.settled
		}
		c.scheduler, c.serial.machine.Scratch().Referee = c.serial, referee{c}
	}
	c.startTap()
	c.main = c.newPlace("main", true)
	c.main.retain()
	if config.RealClock {
		c.background.Go(c.followSystemTime)
	}
	return c
}

// Settle waits until no context has anything left to do. A deterministic correlator has settled whenever a
// call returns. A parallel one may never do so while others keep sending to it.
func (c *Correlator) Settle() error {
	c.scheduler.settle()
	return c.errIfClosed()
}

// maxFlushRounds ends a Flush of contexts that never stop sending to each other.
const maxFlushRounds = 100

// Flush waits until the work that is queued now, and what it causes in other contexts, has been done, and each
// Receiver has finished with the output. Unlike Settle, it returns while new input keeps coming.
func (c *Correlator) Flush(ctx context.Context) error {
	if err := c.input(func() error { return c.flushContexts(ctx) }); err != nil {
		return err
	}
	for _, r := range c.receivers() {
		if err := r.flush(ctx); err != nil {
			return err
		}
	}
	return nil
}

// flushContexts sends a marker through every queue, until a round in which no context has sent to another.
func (c *Correlator) flushContexts(ctx context.Context) error {
	var mu sync.Mutex
	seen := map[*place]int64{}
	for range maxFlushRounds {
		var quiet atomic.Bool
		quiet.Store(true)
		round := c.livePlaces()
		err := c.scheduler.await(ctx, round, func(p *place) {
			mu.Lock()
			defer mu.Unlock()
			if before, ok := seen[p]; !ok || before != p.posted {
				seen[p] = p.posted
				quiet.Store(false)
			}
		})
		if err != nil || quiet.Load() && slices.Equal(round, c.livePlaces()) {
			return err
		}
	}
	return nil
}

// Close stops the correlator at once, even in the middle of an action, and returns when no more callbacks will
// be made. Queued work is discarded, and neither ondie nor onunload runs; call Settle first to finish it.
func (c *Correlator) Close() {
	c.closing.Do(func() {
		c.stopped.Store(true)
		c.channels.checkAllInput()
		close(c.closed)
		for _, r := range c.scheduler.busyRunners() {
			r.machine.Interrupt()
		}
	})
	c.scheduler.settle()
	c.StopProfile()
	c.background.Wait()
}

func (c *Correlator) errIfClosed() error {
	if c.stopped.Load() {
		return ErrClosed
	}
	return nil
}

// wait waits for a signal, unless the caller gives up or the correlator closes.
func (c *Correlator) wait(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.closed:
		return ErrClosed
	}
}
