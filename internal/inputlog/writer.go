package inputlog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// Events, ticks and readings are written when flushSize bytes have gathered, and at the latest after flushDelay.
const (
	flushDelay = 10 * time.Millisecond
	flushSize  = 64 << 10
)

// Writer is a correlator.Journal that writes a log.
type Writer struct {
	// Kept is the name that an earlier log of the same name now has, if there was one.
	Kept string

	file   *os.File
	failed func(error)

	mu    sync.Mutex
	buf   []byte
	timer *time.Timer
	err   error
}

// Create starts a log that only its user can read. An earlier log there is renamed, and any other file refused.
// failed is called, once, if a write fails; nothing is recorded after that.
func Create(path string, failed func(error)) (*Writer, error) {
	w := &Writer{failed: failed}
	flags := os.O_WRONLY | os.O_CREATE | os.O_EXCL
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = nil // opening reports it, unless the file is simply new
	case !info.Mode().IsRegular():
		flags = os.O_WRONLY // a pipe or device
	case info.Size() == 0:
		err = os.Remove(path)
	default:
		w.Kept, err = setAside(path)
	}
	if err == nil {
		w.file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot create the input log: %w", err)
	}
	w.timer = time.AfterFunc(flushDelay, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.flush()
	})
	return w, nil
}

// setAside renames a log to the first free name of path.1, path.2 and so on.
func setAside(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	start := make([]byte, len(tagVersion))
	_, err = io.ReadFull(f, start)
	if err = errors.Join(err, f.Close()); err != nil || string(start) != tagVersion {
		return "", fmt.Errorf("%s exists and is not an input log: choose another name", path)
	}
	for n := 1; ; n++ {
		kept := path + "." + strconv.Itoa(n)
		if _, err := os.Lstat(kept); errors.Is(err, fs.ErrNotExist) {
			return kept, os.Rename(path, kept)
		} else if err != nil {
			return "", err
		}
	}
}

// Begin writes the header. Call it before the correlator gets any input.
func (w *Writer) Begin(h Header) error {
	h.Scheduling = "deterministic: while input is recorded, contexts take turns on one thread"
	w.mu.Lock()
	defer w.mu.Unlock()
	w.buf = appendJSON(appendRecord(w.buf, tagVersion, []byte(format)), tagHeader, h)
	w.flush()
	return w.err
}

// Record implements correlator.Journal.
func (w *Writer) Record(in *correlator.Input) {
	w.mu.Lock()
	defer w.mu.Unlock()
	first, changesCode := len(w.buf) == 0, in.Sources != nil || in.Names != nil
	if w.buf = Append(w.buf, in); changesCode || len(w.buf) >= flushSize {
		w.flush()
	} else if first {
		w.timer.Reset(flushDelay)
	}
}

func (w *Writer) flush() {
	if w.err == nil && len(w.buf) > 0 {
		_, err := w.file.Write(w.buf)
		w.fail(err)
	}
	if w.buf = w.buf[:0]; cap(w.buf) > 4*flushSize {
		w.buf = nil
	}
}

func (w *Writer) fail(err error) {
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("input is no longer being recorded, so the input log is incomplete: %w", err)
		w.failed(w.err)
	}
}

// Err returns the error that ended the recording, if any has.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Close marks the log as complete and returns Err. Close the correlator first.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.buf = appendRecord(w.buf, tagStop, nil)
	w.flush()
	w.fail(w.file.Close())
	return w.err
}
