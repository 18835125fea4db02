package logging

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// forced stands in the place of the level in lines that are written at any level.
const forced = "#####"

// Config sets up a Logger.
type Config struct {
	// File is a name for FileName, or Stdout or Stderr. The default is Stderr.
	File string
	// Truncate empties the file first.
	Truncate bool
	Level    correlator.Level
	// Scopes are the first settings of packages and monitors.
	Scopes []Scope
	// Stderr also gets the lines that a file fails to take.
	Stdout, Stderr io.Writer
}

// Logger is a server's log. It implements stdlib.LogController, and is safe for concurrent use.
type Logger struct {
	stdout, stderr io.Writer
	started        time.Time
	thread         int

	mu       sync.Mutex
	level    correlator.Level
	file     string
	scopes   map[string]Scope
	files    map[string]*destination // by the name before its tags are filled in
	watch    func(correlator.Level)
	buf      []byte
	diverted int64 // lines that a file failed to take
}

// Open opens the log's files.
func Open(config Config) (*Logger, error) {
	l := &Logger{
		stdout: config.Stdout, stderr: config.Stderr, started: time.Now(), thread: os.Getpid(),
		level: config.Level, file: cmp.Or(config.File, Stderr),
		scopes: map[string]Scope{}, files: map[string]*destination{},
	}
	err := l.need(l.file, config.Truncate)
	for _, s := range config.Scopes {
		if s.Name = scopeName(s.Name); err == nil && s.File != "" {
			err = l.need(s.File, config.Truncate)
		}
		l.scopes[s.Name] = s
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// need opens a destination unless it is open.
func (l *Logger) need(pattern string, truncate bool) error {
	if l.files[pattern] != nil {
		return nil
	}
	d := &destination{name: pattern}
	switch pattern {
	case Stdout:
		d.to = l.stdout
	case Stderr:
		d.to = l.stderr
	default:
		name, id := FileName(pattern, l.started, 1)
		if err := d.open(name, id, truncate); err != nil {
			return err
		}
	}
	l.files[pattern] = d
	return nil
}

// Log writes an entry if its level is high enough, and reports whether it was.
func (l *Logger) Log(e correlator.LogEntry) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	level, file := l.level, l.file
	if e.Monitor != "" {
		level, file = l.effective(e.Monitor)
	}
	wanted := e.Level >= level || e.Traced
	if wanted {
		l.write(l.files[file], e.Level.String(), e.Message())
	}
	return wanted
}

// Logf writes one of the server's own lines.
func (l *Logger) Logf(level correlator.Level, format string, args ...any) {
	l.Log(correlator.LogEntry{Level: level, Text: fmt.Sprintf(format, args...)})
}

// Forcef writes a "#####" line to the main log, whatever its level.
func (l *Logger) Forcef(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(l.files[l.file], forced, fmt.Sprintf(format, args...))
}

func (l *Logger) write(d *destination, level, message string) {
	const largestKept = 64 << 10
	line := append(AppendLine(l.buf[:0], time.Now(), level, l.thread, message), '\n')
	if cap(line) <= largestKept {
		l.buf = line
	}
	_, err := d.to.Write(line)
	if err != nil {
		if !d.failing {
			complaint := fmt.Sprintf("Cannot write to the log %s, so its lines go to stderr until it recovers: %v", d.name, err)
			line = append(append(AppendLine(nil, time.Now(), correlator.Error.String(), l.thread, complaint), '\n'), line...)
		}
		l.diverted++
		_, _ = l.stderr.Write(line) // there is nowhere else to turn
	}
	d.failing = err != nil
}

// Reopen closes the files and opens them under the same names, as a tool that has renamed them expects.
func (l *Logger) Reopen() error {
	return l.eachFile(func(_ string, d *destination) error { return d.open(d.name, d.id, false) })
}

// RotateLogs is like Reopen, but fills in the tags of the names afresh.
func (l *Logger) RotateLogs() error {
	return l.eachFile(func(pattern string, d *destination) error {
		name, id := FileName(pattern, l.started, d.id+1)
		return d.open(name, id, false)
	})
}

func (l *Logger) eachFile(fn func(pattern string, d *destination) error) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for pattern, d := range l.files {
		if d.file != nil {
			err = errors.Join(err, fn(pattern, d))
		}
	}
	return err
}

// Close closes the files. It is also an error if one of them has missed lines.
func (l *Logger) Close() error {
	err := l.eachFile(func(_ string, d *destination) error { return d.close() })
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.diverted > 0 {
		err = errors.Join(err, fmt.Errorf("the log is incomplete: %d of its lines could not be written, and went to stderr", l.diverted))
	}
	return err
}
