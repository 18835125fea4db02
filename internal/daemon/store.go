package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/internal/store"
)

const defaultStoreName = "persistence.db"

// logsInput reports whether there is a data folder, as opposed to Apama's persistence or neither.
func (d *daemon) logsInput() bool { return d.settings.Correlator.Data.Folder != "" }

func (d *daemon) resumed() bool { return d.store != nil && d.store.Resumed() }

func (d *daemon) checkStore() error {
	from := &d.settings.Correlator
	switch {
	case d.logsInput() && from.Persistence.On():
		return sources.UsageError("a data folder keeps every monitor, and persistence only the persistent ones; choose one")
	case !d.logsInput() && from.Data != config.Data{}:
		return sources.UsageError("the settings of a data folder need one; name it with --data")
	}
	return nil
}

func (d *daemon) storeOptions() store.Options {
	data, p := &d.settings.Correlator.Data, &d.settings.Correlator.Persistence
	if d.logsInput() {
		return store.Options{
			Path: data.Folder, Engine: d.setup, Sources: d.plan.Sources(), IfChanged: store.Choice(data.IfChanged),
			SnapshotInterval: config.Duration(data.SnapshotIntervalSecs), RetainOutput: int64(data.RetainOutputMB * (1 << 20)),
		}
	}
	return store.Options{
		Path: filepath.Join(p.StoreLocation, cmp.Or(p.StoreName, defaultStoreName)), Engine: d.setup,
		Sources: d.plan.Sources(), IfChanged: store.Keep, Clear: p.Clear != nil && *p.Clear,
		SnapshotInterval: time.Duration(p.SnapshotIntervalMillis) * time.Millisecond,
		FixedInterval:    p.AdjustSnapshot != nil && !*p.AdjustSnapshot,
	}
}

// startEngine makes the correlator, from its store if it has one. Its services must be there already.
func (d *daemon) startEngine() (err error) {
	if !d.logsInput() && !d.setup.PersistentOnly {
		d.engine = correlator.New(d.setup)
	} else if d.store, err = store.Open(d.storeOptions()); errors.As(err, new(*store.ChangedError)) {
		return fmt.Errorf("%w; choose with --if-changed keep (go on with the stored program), "+
			"replace (swap the monitors of those files) or clear (discard all that is stored)", err)
	} else if err != nil {
		return err
	} else {
		d.engine = d.store.Engine()
	}
	if d.setup.StartTime = d.engine.Now(); d.logsInput() {
		d.history.Resume(d.store.ID())
		d.server.Attach(d.engine, d.store)
	} else {
		d.server.Attach(d.engine, nil)
	}
	return nil
}

// load brings the correlator to the state that it serves from: that of its store, or of its initialization list.
func (d *daemon) load() error {
	if d.store == nil {
		return d.initialize()
	}
	began := time.Now()
	err := d.store.Recover()
	switch {
	case err != nil:
		return err
	case d.resumed():
		d.log.Logf(correlator.Info, "Recovered from %s in %.2f seconds, so the initialization list is skipped",
			d.storeOptions().Path, time.Since(began).Seconds())
		if err = d.resumeJournal(); err == nil {
			err = d.store.Reconcile()
		}
	default:
		if err = d.store.Reconcile(); err == nil {
			err = d.initialize()
		}
	}
	if err = cmp.Or(err, d.stopping.Err()); err == nil {
		err = d.store.Start()
	}
	d.stored.Store(err == nil)
	return err
}

// resumeJournal starts an input log with the state that was recovered.
func (d *daemon) resumeJournal() error {
	if d.journal.Writer == nil {
		return nil
	} else if !d.logsInput() {
		d.log.Logf(correlator.Warn, "The input log does not hold the recovered state, so it cannot be replayed")
		return nil
	}
	header := d.journalHeader()
	state, err := d.engine.Snapshot(nil)
	if header.State, header.Zone, header.StartTime = state, d.store.Zone(), d.engine.Now(); err != nil {
		return err
	}
	return d.journal.Begin(header)
}

// storeFailed is closed if the store can take no more.
func (d *daemon) storeFailed() <-chan struct{} {
	if d.store == nil {
		return nil
	}
	return d.store.Done()
}

// lastSnapshot follows a clean drain. With a data folder it only saves the next start a replay.
func (d *daemon) lastSnapshot() error {
	if !d.stored.Load() || d.store.Err() != nil {
		return nil
	}
	done := make(chan error, 1)
	d.background.Go(func() { done <- d.store.Snapshot() })
	// A timer may have set a program spinning since the drain.
	t := d.store.Statistics()
	select {
	case err := <-done:
		if d.store.Err() == nil { // or Close reports it
			return err
		}
	case <-time.After(d.grace() + 2*(t.Wait+t.Commit)):
		d.log.Logf(correlator.Warn, "The last snapshot was not finished in time, so the next start goes on from the one before")
	case <-d.patience.Done():
	}
	return nil
}

func (d *daemon) closeEngine() error {
	if d.store != nil {
		return d.store.Close()
	}
	d.engine.Close()
	return nil
}

// logPersistence writes Apama's line. Its rows are those of a database, so kilobytes stand in for them.
func (d *daemon) logPersistence() {
	if d.store == nil {
		return
	}
	t := d.store.Statistics()
	d.log.Logf(correlator.Info, "Persistence Status: numSnapshots=%d lastSnapshotTime=%d snapshotWaitTimeEwmaMillis=%.2f "+
		"commitTimeEwmaMillis=%.2f lastSnapshotRowsChangedEwma=%d",
		t.Count, max(t.Last.Unix(), 0), t.Wait.Seconds()*1000, t.Commit.Seconds()*1000, (t.Size+1023)>>10)
}
