package vm

import (
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// longText is the length from which copying a string's start again and again would dominate building it.
const longText = 256

// textBuffer is the working memory of Concat.
type textBuffer struct {
	parts []byte // where short results are put together
	// grown holds the latest long results, with room behind them. A string is its bytes and its length, so
	// writing behind one changes no string that exists, and "s := s + x" in a loop takes linear time.
	grown [4][]byte
	next  int
}

func concat(m *Machine, pc instr, fp frame) (instr, frame) {
	kinds := *(*[]*types.Type)(pc.Ref)
	parts := slots(fp, pc.B, len(kinds))
	size := 0
	for i, t := range kinds {
		if t == types.String {
			size += int(parts[i].N)
		}
	}
	if size > value.MaxBytes {
		return m.raise(pc, fp, value.Throw(value.MemoryAllocationException, "a string cannot be longer than 1 GiB"))
	}
	if size < longText {
		m.text.parts = appendParts(m.text.parts[:0], kinds, parts)
		*slot(fp, pc.A) = value.String(string(m.text.parts))
	} else {
		*slot(fp, pc.A) = m.text.long(kinds, parts, size)
	}
	return m.finish(pc, fp, nil)
}

func (b *textBuffer) long(kinds []*types.Type, parts []value.Value, size int) value.Value {
	var buffer *[]byte
	for i, g := range b.grown {
		if kinds[0] == types.String && len(g) > 0 && unsafe.Pointer(&g[0]) == parts[0].P && len(g) == int(parts[0].N) {
			buffer, kinds, parts = &b.grown[i], kinds[1:], parts[1:]
			break
		}
	}
	if buffer == nil {
		b.next = (b.next + 1) % len(b.grown)
		buffer = &b.grown[b.next]
		*buffer = make([]byte, 0, size)
	}
	*buffer = appendParts(*buffer, kinds, parts)
	return value.String(unsafe.String(unsafe.SliceData(*buffer), len(*buffer)))
}

func appendParts(buf []byte, kinds []*types.Type, parts []value.Value) []byte {
	for i, t := range kinds {
		if t == types.String {
			buf = append(buf, parts[i].Str()...)
		} else {
			buf = value.AppendText(buf, t, parts[i])
		}
	}
	return buf
}
