package builtin

import (
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// Scratch holds one machine's caches and buffers. Only its Referee affects a result. The zero Scratch is ready.
type Scratch struct {
	buffer  []byte
	parser  value.Parser
	regexes map[regexKey]*regexp2.Regexp
	short   characters
	scanned [4]characters // long strings, the latest first

	Referee             Referee // may be nil
	unlimited, timedOut bool    // of the regular expression in use
}

// Release lets go of the program's strings that s remembers. Call it when the machine goes idle.
func (s *Scratch) Release() { s.scanned = [len(s.scanned)]characters{} }

// text returns what toString gives for a value.
func (s *Scratch) text(t *types.Type, v value.Value) (value.Value, error) {
	if t.Kind == types.KindString {
		return v, nil
	}
	return s.keep(value.AppendText(s.buffer[:0], t, v))
}

// keep makes a string of text, which was appended to s.buffer.
func (s *Scratch) keep(text []byte) (value.Value, error) {
	const maxBuffer = 64 << 10
	if len(text) > value.MaxBytes {
		return value.Value{}, value.TooLarge("string")
	}
	if cap(text) <= maxBuffer {
		s.buffer = text
	}
	return value.String(string(text)), nil
}

// boundedText builds a string, and stops growing when it would pass the size limit.
type boundedText struct {
	builder strings.Builder
	err     error
}

// fits reports whether there is room for size more bytes. If there is not, the result is an error.
func (b *boundedText) fits(size int) bool {
	if b.builder.Len()+size > value.MaxBytes {
		b.err = value.TooLarge("string")
	}
	return b.err == nil
}

func (b *boundedText) add(text string) {
	if b.fits(len(text)) {
		b.builder.WriteString(text)
	}
}

func (b *boundedText) result() (value.Value, error) { return value.String(b.builder.String()), b.err }
