package eventio

import (
	"bufio"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// readSize is how much is asked of the source at a time.
	readSize = 64 << 10
	// minRoom is the least that a buffer is filled by.
	minRoom = 4 << 10
)

// buffer holds some of a source's text, as UTF-8.
type buffer struct {
	source io.Reader
	err    error // from the source, held back until the buffer is used up
	buf    []byte
	start  int // of what has yet to be used
}

func newBuffer(source io.Reader) buffer {
	// The fallback passes invalid UTF-8 through, so that it is reported instead of replaced.
	return buffer{source: transform.NewReader(bufio.NewReaderSize(source, readSize), unicode.BOMOverride(transform.Nop))}
}

// readMore drops what has been used, and reads once. It returns where the new text starts.
func (b *buffer) readMore() int {
	if b.start > 0 {
		b.buf, b.start = append(b.buf[:0], b.buf[b.start:]...), 0
	}
	held := len(b.buf)
	b.buf = slices.Grow(b.buf, minRoom)
	n, err := b.source.Read(b.buf[held:cap(b.buf)])
	b.buf, b.err = b.buf[:held+n], err
	return held
}

// discard reads to the end, so that whoever writes the source is not left waiting.
func (b *buffer) discard() error {
	for b.err == nil {
		b.start = len(b.buf)
		b.readMore()
	}
	return b.err
}
