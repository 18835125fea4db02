package repl

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/parser"
)

// pipe reads entries without a prompt.
type pipe struct {
	lines *bufio.Scanner
	count int
}

func newPipe(from io.Reader) *pipe {
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, parser.MaxSourceSize+len("\r\n"))
	return &pipe{lines: lines}
}

func (p *pipe) close() {}

func (p *pipe) next() (*entry, error) {
	e := &entry{line: p.count + 1}
	for p.lines.Scan() {
		p.count++
		if e.addLine(p.lines.Text()); e.complete() {
			return e, nil
		}
		if e.typed.Len() > parser.MaxSourceSize {
			return nil, tooLarge(e)
		}
	}
	if err := p.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, tooLarge(e)
	} else if err != nil {
		return nil, sources.FileError("read", "standard input", err)
	}
	if e.typed.Len() > 0 {
		return e, nil
	}
	return nil, io.EOF
}

func tooLarge(e *entry) error {
	return fmt.Errorf("%s: the entry is larger than the limit of %d MiB", e.position(1), parser.MaxSourceSize>>20)
}
