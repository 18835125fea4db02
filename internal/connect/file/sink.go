package file

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/mapping"
	"github.com/weir-epl/weir/internal/sources"
)

type sink struct {
	path   string
	format mapping.Format
}

// NewSink returns a sink, and makes its file if there is none.
func NewSink(settings *config.Sink, _ correlator.Types) (connect.Transport, error) {
	s := sink{settings.Path, cmp.Or(settings.Format, sources.FormatOf(settings.Path))}
	if info, err := os.Stat(s.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file; use weir receive for a stream", s.path)
	}
	w, err := s.open()
	if err != nil {
		return nil, err
	}
	return s, w.file.Close()
}

// writing is one opening of the file.
type writing struct {
	file   *os.File
	writer *mapping.Writer
	buf    []byte
	size   int64 // of the file, up to the last line that was confirmed
	// headed is set while the header that the writer will make is in the file already.
	headed bool
}

func (s sink) open() (*writing, error) {
	file, err := os.OpenFile(s.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, sources.FileError("write", s.path, err)
	}
	w := &writing{file: file, writer: mapping.NewWriter(s.format, false)}
	last := []byte{'\n'}
	if w.size, err = file.Seek(0, io.SeekEnd); err == nil && w.size > 0 {
		_, err = file.ReadAt(last, w.size-1)
		w.headed = s.format.IsTable()
	}
	if err != nil {
		return nil, sources.FileError("read", s.path, errors.Join(err, file.Close()))
	}
	if last[0] != '\n' { // a line that a crash cut off must not spoil the next
		w.buf = append(w.buf, '\n')
	}
	return w, nil
}

func (s sink) Run(ctx context.Context, link *connect.Link) error {
	w, err := s.open()
	if err != nil {
		return err
	}
	link.Up()
	confirm := w.flush
	err = link.Pour(ctx, func(o connect.Output) (connect.Receipt, error) {
		size, err := w.add(o.Output)
		return connect.Receipt{Size: size, Confirm: confirm}, err
	})
	return errors.Join(err, w.file.Close())
}

func (w *writing) add(o correlator.Output) (size int, err error) {
	start := len(w.buf)
	longer, err := w.writer.Append(w.buf, o)
	if err != nil {
		return 0, connect.Refusal{Cause: err}
	}
	if w.headed {
		header, row, _ := bytes.Cut(longer[start:], []byte("\n"))
		if !w.startsWithLine(header) {
			return 0, fmt.Errorf("%s does not start with the columns %s; move it away, or write to another file", w.file.Name(), header)
		}
		longer, w.headed = append(longer[:start], row...), false
	}
	w.buf = append(longer, '\n')
	return len(w.buf) - start, nil
}

func (w *writing) startsWithLine(line []byte) bool {
	head := make([]byte, len(line)+1)
	n, _ := w.file.ReadAt(head, 0) // too few bytes do not match
	return bytes.Equal(bytes.TrimRight(head[:n], "\r\n"), line)
}

func (w *writing) flush() error {
	if len(w.buf) == 0 {
		return nil
	}
	n, err := w.file.Write(w.buf)
	if err == nil {
		err = w.file.Sync()
	}
	if err != nil {
		// All of it will be written again.
		if end, failure := w.file.Seek(0, io.SeekEnd); failure == nil && end == w.size+int64(n) {
			_ = w.file.Truncate(w.size)
		}
		return sources.FileError("write", w.file.Name(), err)
	}
	w.size, w.buf = w.size+int64(n), w.buf[:0]
	return nil
}
