package eventio

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/weir-epl/weir/internal/mapping"
)

// MaxLineSize is the most bytes in a line, without its ending.
const MaxLineSize = mapping.MaxSize

var errLineTooLong = fmt.Errorf("the line is longer than the limit of %d MiB for one event", MaxLineSize>>20)

// Reader reads the lines of an event file, which is UTF-8 or starts with a byte-order mark. Lines end in LF,
// CRLF or a lone CR. It reads from its source only when it has no whole line left, so a live stream is handled
// line by line, and a caller that batches can deliver from inside the source's Read.
//
// bufio.Scanner would stop at a line that is too long, and wait for the byte after a CR.
type Reader struct {
	buffer
	lf, cr int // where the next of each is, or len(buf); stale when before start

	afterCR  bool // the latest line ended in CR, so an LF that follows at once belongs to it
	joinedLF bool // the line before it ended in CRLF
	skipping bool // the present line has been reported as too long

	line     Line
	channels channelNames
}

// NewReader returns a reader of the source's lines.
func NewReader(source io.Reader) *Reader { return &Reader{buffer: newBuffer(source)} }

// Next returns the next line, which lasts until the next call. A line that makes no sense has the kind Bad, and
// reading can go on. The error is io.EOF at the end, or the source's own.
func (r *Reader) Next() (*Line, error) {
	text, err := r.nextText()
	if err != nil {
		return nil, err
	}
	r.line = Line{Number: r.line.Number + 1}
	if len(text) > MaxLineSize {
		r.line.Kind, r.line.Err = Bad, errLineTooLong
	} else {
		r.line.classify(text, &r.channels)
	}
	return &r.line, nil
}

// plainLine returns the next line if it is in hand, ends in LF alone, and starts like an event and no keyword.
// Otherwise it returns nil. The line stays unread until passPlainLine is called.
func (r *Reader) plainLine() []byte {
	if r.lf < r.start {
		r.lf = r.find(r.start, '\n')
	}
	if size := r.lf - r.start; r.lf >= r.cr || size == 0 || size > MaxLineSize || r.afterCR || r.skipping {
		return nil
	}
	if text := r.buf[r.start:r.lf]; text[0] >= 'A' && text[0] != 'B' {
		return text
	}
	return nil
}

func (r *Reader) passPlainLine() (number int) {
	r.start = r.lf + 1
	r.line.Number++
	return r.line.Number
}

// nextText returns a line without its ending, or the start of one that is too long.
func (r *Reader) nextText() ([]byte, error) {
	for r.joinedLF = false; ; {
		if r.lf < r.start {
			r.lf = r.find(r.start, '\n')
		}
		if r.cr < r.start {
			r.cr = r.find(r.start, '\r')
		}
		end := min(r.lf, r.cr)
		text := r.buf[r.start:end]
		switch {
		case end < len(r.buf):
			skip := r.skipping || r.afterCR && end == r.lf && len(text) == 0
			r.start, r.afterCR, r.skipping = end+1, end == r.cr, false
			if !skip {
				return text, nil
			}
			r.joinedLF = true
		case r.skipping && len(text) > 0:
			r.start = end
		case len(text) > MaxLineSize, len(text) > 0 && errors.Is(r.err, io.EOF):
			r.start, r.skipping = end, true
			return text, nil
		case r.err != nil:
			return nil, r.err
		default:
			r.fill()
		}
	}
}

func (r *Reader) find(from int, c byte) int {
	if i := bytes.IndexByte(r.buf[from:], c); i >= 0 {
		return from + i
	}
	return len(r.buf)
}

// fill reads more after the unfinished line that the buffer ends with.
func (r *Reader) fill() {
	held := r.readMore()
	r.lf, r.cr = r.find(held, '\n'), r.find(held, '\r')
}
