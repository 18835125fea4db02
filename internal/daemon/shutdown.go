package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/store"
)

const (
	// drainPoll is how often a shutdown looks whether the queues still shrink.
	drainPoll = 100 * time.Millisecond
	// killWait is how long a forced shutdown waits for its kill to be recorded.
	killWait = time.Second
)

// watchSignals reopens the logs on SIGHUP. The first SIGINT or SIGTERM starts a shutdown, the second forces it,
// and the third is the system's to act on.
func (d *daemon) watchSignals() (release func()) {
	hangups, stops := make(chan os.Signal, 1), make(chan os.Signal, 2)
	signal.Notify(hangups, syscall.SIGHUP)
	signal.Notify(stops, syscall.SIGINT, syscall.SIGTERM)
	var watchers sync.WaitGroup
	watchers.Go(func() {
		for range hangups {
			if err := d.log.Reopen(); err != nil {
				d.log.Logf(correlator.Error, "Received a SIGHUP signal, but %v", err)
			} else {
				d.log.Logf(correlator.Info, "Received a SIGHUP signal, and reopened the log files")
			}
		}
	})
	watchers.Go(func() {
		first, ok := <-stops
		if !ok {
			return
		}
		watchers.Go(func() { // a log that blocks must not keep the next signal waiting
			name := "SIGTERM"
			if first == syscall.SIGINT {
				name = "SIGINT"
			}
			d.log.Logf(correlator.Crit, "Received a %s (%d) signal, shutting down", name, first)
			d.stop()
		})
		if _, ok := <-stops; ok {
			signal.Stop(stops)
			d.force(errors.New("a second signal came"))
		}
	})
	return func() {
		for _, signals := range []chan os.Signal{hangups, stops} {
			signal.Stop(signals)
			close(signals)
		}
		watchers.Wait()
	}
}

func (d *daemon) grace() time.Duration {
	return config.Duration(cmp.Or(d.settings.Server.ShutdownGraceSecs, defaultGrace))
}

// drain finishes the queued work, or says what is discarded if it cannot.
func (d *daemon) drain() error {
	cut, cutNow := context.WithCancel(context.Background())
	defer cutNow()
	done := make(chan error, 1)
	go func() { done <- d.server.Shutdown(cut) }()

	grace := d.grace()
	least, since := math.MaxInt, time.Now()
	for ticks := time.Tick(drainPoll); d.patience.Err() == nil; {
		select {
		case err := <-done:
			if err != nil {
				return err
			}
			return d.lastSnapshot()
		case <-ticks:
		case <-d.patience.Done():
		}
		status := d.server.Status()
		if queued := status.InputQueue + status.OutputQueue; queued < least {
			least, since = queued, time.Now()
		} else if time.Since(since) >= grace {
			d.force(fmt.Errorf("the queues have not shrunk for %s", grace))
		}
	}
	left := d.engine.Status() // before the receivers, and with them their queues, are gone
	if cutNow(); <-done == nil {
		return nil
	}
	if d.store != nil {
		if d.store.Seal(); d.store.Err() != nil && !errors.Is(d.store.Err(), store.ErrClosed) {
			return nil // closing the store reports it
		}
	}
	d.recordKill()
	err := fmt.Errorf("the shutdown was forced, as %w; discarded: %d queued for contexts, %d routed, %d queued for receivers%s",
		context.Cause(d.patience), left.InputQueue, left.RouteQueue, left.OutputQueue, culprit(left))
	d.log.Logf(correlator.Error, "%v", err)
	return err
}

func culprit(s correlator.Status) string {
	switch {
	case s.SlowestReceiver.Name != "":
		return fmt.Sprintf("; the slowest receiver was %q", s.SlowestReceiver.Name)
	case s.SlowestContext.Name != "":
		return fmt.Sprintf("; the slowest context was %q", s.SlowestContext.Name)
	}
	return ""
}

// recordKill puts the point where a stuck program ended in the input log, or a replay of it would never end.
func (d *daemon) recordKill() {
	if d.journal.Writer == nil {
		return
	}
	done := make(chan error, 1)
	d.background.Go(func() { done <- d.engine.Delete(correlator.Deletion{All: true, Kill: true}) })
	select {
	case err := <-done:
		if err != nil {
			d.log.Logf(correlator.Warn, "The input log may not show where the program was stopped: %v", err)
		}
	case <-time.After(killWait):
	}
}
