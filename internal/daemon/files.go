package daemon

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/inputlog"
	"github.com/weir-epl/weir/internal/logging"
	"github.com/weir-epl/weir/internal/profiling"
	"github.com/weir-epl/weir/internal/sources"
)

// checkFiles refuses inputs that could hold up the start for ever, and outputs that would spoil another file.
func (d *daemon) checkFiles() error {
	for _, file := range d.plan.EventFiles() {
		if file.Stream {
			return sources.UsageError(file.Name + " is a stream; start the correlator first, and then use weir send")
		}
	}
	from := &d.settings.Correlator
	logs := []string{from.LogFile}
	for _, scope := range d.settings.EPLLogging {
		logs = append(logs, scope.File)
	}
	seen := map[string]bool{}
	for i, name := range slices.Concat(logs, d.settings.Connections.Outputs(), d.options.Profiling.Paths(), []string{from.InputLog, d.settings.Server.PIDFile}) {
		path, _ := filepath.Abs(name)
		switch {
		case name == "":
		case d.plan.Reads(name) || sources.Ext(name) == sources.SourceExt:
			return sources.UsageError(name + " is a name for an input; write to another file")
		case seen[path] && i >= len(logs): // logs can share a file
			return sources.UsageError(name + " is named for two outputs; give each a file of its own")
		default:
			seen[path] = true
		}
	}
	return nil
}

func (d *daemon) openLog() (err error) {
	from := &d.settings.Correlator
	setup := logging.Config{
		File: from.LogFile, Truncate: from.TruncateLog, Level: from.LogLevel.Or(correlator.Info),
		Stdout: d.options.Stdout, Stderr: d.options.Stderr,
	}
	if setup.File == "" && d.options.LogToStdout {
		setup.File = logging.Stdout
	}
	for name, scope := range d.settings.EPLLogging {
		setup.Scopes = append(setup.Scopes, logging.Scope{Name: name, File: scope.File, Level: scope.Level})
	}
	if d.log, err = logging.Open(setup); err != nil {
		return err
	}
	d.log.WatchLevel(d.engine.SetLogLevel)
	if d.options.Trace {
		return control{d}.SetTrace(true)
	}
	return nil
}

func (d *daemon) openFiles() error {
	if err := d.openJournal(); err != nil {
		return err
	}
	var profiles profiling.Files
	d.closers = append(d.closers, profiles.Close)
	if err := profiles.Start(d.engine, d.options.Profiling, create); err != nil {
		return err
	}
	return d.writePID()
}

func (d *daemon) openJournal() (err error) {
	name := &d.settings.Correlator.InputLog
	if *name == "" {
		return nil
	}
	*name, _ = logging.FileName(*name, time.Now(), 1)
	if d.journal.Writer, err = inputlog.Create(*name, d.logJournalFailure); err != nil {
		return err
	}
	if !d.logsInput() || !d.resumed() { // or it begins once the state is recovered
		err = d.journal.Begin(d.journalHeader())
	}
	if err != nil {
		return d.journal.Close()
	}
	d.closers = append(d.closers, d.journal.Close)
	return nil
}

func (d *daemon) journalHeader() inputlog.Header {
	return inputlog.Header{
		Version: d.identity.Version, Seed: d.setup.Seed, StartTime: d.setup.StartTime,
		Zone: inputlog.LocalZone(), Unoptimised: d.setup.Unoptimised, Run: d.history.ID(),
	}
}

func (d *daemon) logJournalFailure(err error) { d.log.Logf(correlator.Error, "Input log: %v", err) }

func create(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, sources.FileError("write", path, err)
	}
	return file, nil
}

func (d *daemon) writePID() error {
	path := d.settings.Server.PIDFile
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil {
		const longest = 32
		if !info.Mode().IsRegular() || info.Size() > longest || !holdsNumber(path) {
			return fmt.Errorf("%s exists and is not a pid file; choose another name", path)
		}
	}
	if err := os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())+"\n"), 0o644); err != nil {
		return sources.FileError("write", path, err)
	}
	d.closers = append(d.closers, func() error {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	})
	return nil
}

func holdsNumber(path string) bool {
	text, err := os.ReadFile(path)
	return err == nil && len(bytes.Trim(text, "0123456789 \r\n")) == 0
}
