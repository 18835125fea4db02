package client

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/wait"
)

// pacer copies an event file, and waits at its BATCH lines. It looks at no other line, so it costs little more
// than the copy.
type pacer struct {
	source     io.Reader
	unreadable error
	out        *bufio.Writer
	paced      bool
	opened     time.Time

	candidate bytes.Buffer    // a line that mentions BATCH
	lines     *eventio.Reader // of the candidates
}

func newPacer(source io.Reader, out io.Writer, paced bool) *pacer {
	return &pacer{source: source, out: bufio.NewWriterSize(out, bufferSize), paced: paced, opened: time.Now()}
}

// Read sends what is held before it reads on, since a live source may have nothing more for now.
func (p *pacer) Read(data []byte) (int, error) {
	if err := p.out.Flush(); err != nil {
		return 0, err
	}
	n, err := p.source.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		p.unreadable = err
	}
	return n, err
}

func (p *pacer) copy(ctx context.Context) error {
	text := transform.NewReader(bufio.NewReaderSize(p, bufferSize), unicode.BOMOverride(transform.Nop))
	buf, held, midLine := make([]byte, bufferSize), 0, false
	for {
		n, readErr := text.Read(buf[held:])
		held += n
		end := wholeLines(buf[:held])
		if readErr != nil || end == 0 && held == len(buf) {
			end = held
		}
		if end > 0 {
			if err := p.write(ctx, buf[:end], midLine); err != nil {
				return err
			}
			midLine = wholeLines(buf[:end]) < end
			held = copy(buf, buf[end:held])
		}
		if errors.Is(readErr, io.EOF) {
			return p.out.Flush()
		} else if readErr != nil {
			return readErr
		}
	}
}

// write sends some lines. If midLine is set, the first is the rest of a very long one.
func (p *pacer) write(ctx context.Context, data []byte, midLine bool) error {
	for p.paced {
		at := bytes.Index(data, []byte("BATCH"))
		if at < 0 {
			break
		}
		start, end := wholeLines(data[:at]), len(data)
		if i := bytes.IndexAny(data[at:], "\r\n"); i >= 0 {
			end = at + i + 1
		}
		if _, err := p.out.Write(data[:end]); err != nil {
			return err
		}
		if (start > 0 || !midLine) && len(bytes.TrimSpace(data[start:at])) == 0 {
			if err := p.await(ctx, data[at:end]); err != nil {
				return err
			}
		}
		data, midLine = data[end:], false
	}
	_, err := p.out.Write(data)
	return err
}

// await waits for as long as a line asks. The correlator reports one that is malformed.
func (p *pacer) await(ctx context.Context, text []byte) error {
	if p.lines == nil {
		p.lines = eventio.NewReader(&p.candidate)
	}
	p.candidate.Write(bytes.TrimSpace(text))
	p.candidate.WriteByte('\n')
	line, err := p.lines.Next()
	if err != nil || line.Kind != eventio.Batch {
		return err
	}
	offset := time.Duration(min(line.Value*float64(time.Millisecond), math.MaxInt64/2))
	if offset <= time.Since(p.opened) {
		return nil
	}
	if err := p.out.Flush(); err != nil {
		return err
	}
	return wait.For(ctx, offset-time.Since(p.opened))
}
