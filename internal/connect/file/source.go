// Package file has a source that reads a file of events once, and a sink that appends to one.
package file

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/sources"
)

type source struct {
	settings *config.Source
	applied  uint64 // a mark
}

// NewSource returns a source of a file that exists.
func NewSource(settings *config.Source, _ correlator.Types) (connect.Transport, error) {
	info, err := os.Stat(settings.Path)
	if err != nil {
		return nil, sources.FileError("read", settings.Path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file; use weir send for a stream", settings.Path)
	}
	return &source{settings: settings}, nil
}

// reading is one pass over the file.
type reading struct {
	*source
	link  *connect.Link
	file  io.Reader
	batch connect.Batch // nil before the first event
	// position counts records, bad ones too. A line's number would not do, since a line of JSON can have many.
	position uint64
	checksum uint32 // of the events so far
	text     []byte
	// What has been read since the last commit.
	events, bytes int
	began         time.Time
}

func (s *source) Run(ctx context.Context, link *connect.Link) error {
	if err := connect.CheckType(link.Engine().Types(), s.settings.Type); err != nil {
		return err
	}
	path := s.settings.Path
	file, err := os.Open(path)
	if err != nil {
		return sources.FileError("read", path, err)
	}
	defer func() { _ = file.Close() }()
	link.Up()
	r := &reading{source: s, link: link, file: file, began: time.Now()}
	events := eventio.NewEvents(r, link.Engine().Types(), eventio.Options{
		Format: cmp.Or(s.settings.Format, sources.FormatOf(path)), Options: connect.MappingOptions(s.settings),
		Reopen: func() (io.ReadCloser, error) { return os.Open(path) },
	})
	for ctx.Err() == nil {
		line, err := events.Next()
		if errors.Is(err, io.EOF) {
			if r.position < r.applied>>checksumBits {
				return r.changed()
			}
			break
		} else if err != nil {
			return errors.Join(r.commit(), fmt.Errorf("%s: %w", path, err))
		}
		if err := r.take(line); err != nil {
			return err
		}
		if r.events == connect.BatchSize {
			if err := r.commit(); err != nil {
				return err
			}
		}
	}
	for _, notice := range events.Notices() {
		link.Logf(correlator.Info, "%s: %s", path, notice)
	}
	return r.commit()
}

func (r *reading) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	r.bytes += n
	return n, err
}

// A mark is a position with some bits of the checksum below it, so that only what was really read is skipped.
const checksumBits = 24

func (r *reading) mark() uint64 {
	return r.position<<checksumBits | uint64(r.checksum>>(32-checksumBits))
}

func (r *reading) changed() error {
	return fmt.Errorf("%s starts like the file that was read before, but its first %d records are not the same; "+
		"put that file back, or give the connection a new name to read this one whole", r.settings.Path, r.applied>>checksumBits)
}

func (r *reading) take(line *eventio.Line) error {
	if line.Kind == eventio.Blank {
		return nil
	}
	if line.Kind == eventio.Event {
		r.text = line.Event.AppendText(r.text[:0])
		r.checksum = crc32.Update(r.checksum, crc32.IEEETable, r.text)
	}
	if r.position++; line.Kind == eventio.Event && r.batch == nil {
		// The first event tells the file from a later one of the same name.
		stream := fmt.Sprintf("%s/%.8x", r.link.Name, sha256.Sum256(r.text))
		r.batch, r.applied = r.link.NewBatch(stream), max(r.applied, r.link.Ledger().Position(stream))
		if read := r.applied >> checksumBits; read >= r.position {
			r.link.Logf(correlator.Info, "%s has been read up to record %d", r.settings.Path, read)
		}
	}
	if read := r.applied >> checksumBits; r.position == read && r.mark() != r.applied {
		return r.changed()
	} else if r.position <= read {
		return nil
	}
	switch line.Kind {
	case eventio.Event:
		channel := r.settings.Channel
		if line.HasChannel {
			channel = line.Channel
		}
		r.batch.Add(channel, line.Event, r.mark())
		r.events++
	case eventio.Time, eventio.SetTime:
		r.reject(line, errors.New("a file source does not move the clock; use weir send"))
	case eventio.Bad:
		r.reject(line, line.Err)
	}
	return nil
}

func (r *reading) reject(line *eventio.Line, cause error) {
	err := fmt.Errorf("%s:%d: %w", r.settings.Path, line.Number, cause)
	r.link.Fail(err)
	r.link.Logf(correlator.Warn, "%v", err)
}

func (r *reading) commit() error {
	r.link.Worked(r.began)
	if r.events > 0 {
		if err := r.batch.Commit(r.link.Alive()); err != nil {
			return err
		}
	}
	r.link.Count(r.events, r.bytes)
	r.events, r.bytes, r.applied, r.began = 0, 0, max(r.applied, r.mark()), time.Now()
	return nil
}
