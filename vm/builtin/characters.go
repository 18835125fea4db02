package builtin

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Programs index a string by character, but it is stored as UTF-8. A short string is scanned on each use. A long
// one is scanned once, and the result is remembered, so that a loop over its characters takes linear time.
const (
	longString   = 64 // bytes
	markInterval = 32 // characters
)

// characters converts between the character and byte positions of a string.
type characters struct {
	text  string
	count int
	marks []int32 // the offset of every markInterval'th character; nil if the text is short or ASCII
}

// characters scans text, unless it did so lately. The result is valid until the next call.
func (s *Scratch) characters(text string) *characters {
	if len(text) < longString {
		if unsafe.StringData(text) != unsafe.StringData(s.short.text) || len(text) != len(s.short.text) {
			s.short.text, s.short.count = text, countCharacters(text)
		}
		return &s.short
	}
	known, evict := characters{}, len(s.scanned)-1
	for i := range s.scanned {
		seen := s.scanned[i].text
		switch {
		case unsafe.StringData(seen) != unsafe.StringData(text):
		case len(seen) == len(text):
			if i > 0 {
				s.remember(s.scanned[i], i)
			}
			return &s.scanned[0]
		case len(seen) < len(text) && utf8.RuneStart(text[len(seen)]): // concatenation can grow a string in place
			known, evict = s.scanned[i], i
		}
	}
	s.remember(known.extendedTo(text), evict)
	return &s.scanned[0]
}

// Length returns the number of characters in text.
func (s *Scratch) Length(text string) int {
	if len(text) < longString {
		return countCharacters(text)
	}
	return s.characters(text).count
}

// remember puts c first among the scanned strings, and drops the one at position evict.
func (s *Scratch) remember(c characters, evict int) {
	copy(s.scanned[1:evict+1], s.scanned[:evict])
	s.scanned[0] = c
}

// extendedTo scans what text adds to c.text, with which it starts.
func (c *characters) extendedTo(text string) characters {
	longer, from := characters{text, c.count, c.marks}, len(c.text)
	if c.marks == nil {
		if isASCII(text[from:]) {
			return characters{text: text, count: len(text)}
		}
		longer.count, longer.marks, from = 0, make([]int32, 0, len(text)/markInterval+1), 0
	}
	for offset := range text[from:] {
		if longer.count%markInterval == 0 {
			longer.marks = append(longer.marks, int32(from+offset))
		}
		longer.count++
	}
	return longer
}

func countCharacters(text string) int {
	if isASCII(text) {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

func isASCII(text string) bool {
	var seen uint64
	if len(text) < 8 {
		for i := range len(text) {
			seen |= uint64(text[i])
		}
		return seen < utf8.RuneSelf
	}
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	for seen = binary.LittleEndian.Uint64(bytes[len(bytes)-8:]); len(bytes) > 8; bytes = bytes[8:] {
		seen |= binary.LittleEndian.Uint64(bytes)
	}
	return seen&0x8080808080808080 == 0
}

func (c *characters) oneByteEach() bool { return c.count == len(c.text) }

// offset returns where character i starts, for i from 0 to c.count.
func (c *characters) offset(i int) int {
	if c.oneByteEach() {
		return i
	}
	if i == c.count {
		return len(c.text)
	}
	offset := 0
	if c.marks != nil {
		offset, i = int(c.marks[i/markInterval]), i%markInterval
	}
	for range i {
		_, size := utf8.DecodeRuneInString(c.text[offset:])
		offset += size
	}
	return offset
}

// index returns the position of the character that starts at offset.
func (c *characters) index(offset int) int {
	if c.oneByteEach() {
		return offset
	}
	if c.marks == nil {
		return utf8.RuneCountInString(c.text[:offset])
	}
	mark, exact := slices.BinarySearch(c.marks, int32(offset))
	if !exact {
		mark--
	}
	return mark*markInterval + utf8.RuneCountInString(c.text[c.marks[mark]:offset])
}

// detach returns part, a slice of whole, copied if it would keep too much else alive. Copying whenever the length
// falls past a power of two bounds the waste even when a program shortens a string one step at a time.
func detach(part, whole string) string {
	const alwaysShared = 256
	switch {
	case len(whole) <= alwaysShared || bits.Len(uint(len(part))) == bits.Len(uint(len(whole))):
		return part
	case len(part) == 1:
		return string([]byte{part[0]}) // Go has these ready-made
	}
	return strings.Clone(part)
}
