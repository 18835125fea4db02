package run

import (
	"io"
	"sync"
	"time"

	"github.com/weir-epl/weir/internal/sources"
)

const (
	spoolSize = 64 << 10
	// spoolDelay is the longest that a line waits in a spool, even if the program then hangs.
	spoolDelay = 20 * time.Millisecond
)

// spool is a buffer of lines. Streams that share one keep their order among themselves, as stdout and stderr
// must on a terminal.
type spool struct {
	mu    sync.Mutex
	buf   []byte
	owner *stream // whose lines are in buf
	timer *time.Timer
	armed bool
}

// stream is a place that lines go to. After a failure to write, it discards them.
type stream struct {
	*spool
	name   string
	to     io.Writer
	fail   func(error)
	failed bool
}

// begin returns the buffer to append one line to, and end takes it back.
func (s *stream) begin() []byte {
	s.mu.Lock()
	if s.owner != s {
		s.drain()
		s.owner = s
	}
	return s.buf
}

func (s *stream) end(buf []byte) {
	s.buf = append(buf, '\n') //nolint:gocritic // buf is s.buf, extended by the caller
	if len(s.buf) >= spoolSize {
		s.drain()
	} else if !s.armed {
		s.armed, s.timer = true, time.AfterFunc(spoolDelay, s.flush)
	}
	s.mu.Unlock()
}

// abandon is end, for a line that has come to nothing.
func (s *stream) abandon() { s.mu.Unlock() }

func (s *stream) writeLine(text string) { s.end(append(s.begin(), text...)) }

func (s *spool) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.armed {
		s.armed = false
		s.timer.Stop()
	}
	s.drain()
}

func (s *spool) drain() {
	if o := s.owner; len(s.buf) > 0 && !o.failed {
		if _, err := o.to.Write(s.buf); err != nil {
			o.failed = true
			o.fail(sources.FileError("write", o.name, err))
		}
	}
	s.buf = s.buf[:0]
}
