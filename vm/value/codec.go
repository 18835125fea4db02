package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Codec writes a snapshot or reads one. The same calls do both, so the two cannot drift apart: each takes what
// is to be saved and returns it, or ignores its argument and returns what was restored.
//
// A failure unwinds to Run, so no caller ever goes on with a value that is wrong.
type Codec struct {
	Linker Linker

	restoring bool
	data      []byte   // the block being written, or what is still to read
	blocks    [][]byte // written earlier
	numbers   map[any]int
	shared    []any
	nesting   int
	graph
}

// NewEncoder returns a Codec that appends to data.
func NewEncoder(data []byte) *Codec { return &Codec{data: data, numbers: map[any]int{}} }

// NewDecoder returns a Codec that reads data, and keeps no part of it.
func NewDecoder(data []byte) *Codec { return &Codec{data: data, restoring: true} }

// Restoring reports whether the Codec reads.
func (c *Codec) Restoring() bool { return c.restoring }

// Data returns what has been written, or what has not been read.
func (c *Codec) Data() []byte { return slices.Concat(append(c.blocks, c.data)...) }

// newBlock saves growing one buffer, whose copies took a third of a large snapshot's pause.
func (c *Codec) newBlock() {
	const least, most = 4 << 10, 1 << 20
	c.blocks, c.data = append(c.blocks, c.data), make([]byte, 0, min(max(2*len(c.data), least), most))
}

type codecFailure struct{ error }

// Run calls fn, which uses the Codec, and returns the failure that ended it, if any.
func (c *Codec) Run(fn func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case codecFailure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	fn()
	return nil
}

// Check ends the Run if there is an error.
func (c *Codec) Check(err error) {
	if err != nil {
		panic(codecFailure{err})
	}
}

// Require ends the Run unless the named part of the snapshot is sound.
func (c *Codec) Require(sound bool, part string) {
	if !sound {
		c.refuse(part)
	}
}

func (c *Codec) refuse(part string) {
	if c.restoring {
		c.Check(fmt.Errorf("it is damaged: %s is not valid", part))
	}
	c.Check(fmt.Errorf("%s cannot be saved", part))
}

// Uint codes a number, in fewer bytes if it is small.
func (c *Codec) Uint(n uint64) uint64 {
	if !c.restoring {
		if cap(c.data)-len(c.data) < binary.MaxVarintLen64 {
			c.newBlock()
		}
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	c.Require(size > 0, "a number")
	c.data = c.data[size:]
	return n
}

// Int codes a number that may be negative.
func (c *Codec) Int(n int64) int64 {
	zigzag := c.Uint(uint64(n<<1 ^ n>>63))
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// Float codes a float exactly. Round ones take few bytes.
func (c *Codec) Float(f float64) float64 {
	return math.Float64frombits(bits.ReverseBytes64(c.Uint(bits.ReverseBytes64(math.Float64bits(f)))))
}

// Bool codes a boolean.
func (c *Codec) Bool(b bool) bool { return c.Index(int(Bool(b).N), 2) == 1 }

// Index codes a number from 0 up to, but not including, limit.
func (c *Codec) Index(i, limit int) int {
	n := c.Uint(uint64(i))
	c.Require(n < uint64(limit), "a position")
	return int(n)
}

// Len codes the number of things that follow, each of which takes at least a byte.
func (c *Codec) Len(n int) int {
	count := c.Uint(uint64(n))
	c.Require(!c.restoring || count <= uint64(len(c.data)), "a length")
	return int(count)
}

// Text codes a string.
func (c *Codec) Text(s string) string {
	n := c.Len(len(s))
	if c.restoring {
		s, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, s...)
	}
	return s
}

// CodeList codes a slice, with each for its elements.
func CodeList[T any](c *Codec, list []T, each func(T) T) []T {
	n := c.Len(len(list))
	if !c.restoring {
		for _, item := range list {
			each(item)
		}
		return list
	}
	var restored []T
	for range n {
		var none T
		restored = append(restored, each(none))
	}
	return restored
}

// CodeMap codes a map in no fixed order, with key and each for its keys and values. A restored one is not nil.
func CodeMap[K comparable, V any](c *Codec, m map[K]V, key func(K) K, each func(V) V) map[K]V {
	n := c.Len(len(m))
	if !c.restoring {
		for k, v := range m {
			key(k)
			each(v)
		}
		return m
	}
	m = map[K]V{}
	for range n {
		var k K
		var v V
		k = key(k)
		m[k] = each(v)
	}
	return m
}

// maxDefinitions is how deep the definitions of shared things can nest. It keeps damage from exhausting the stack.
const maxDefinitions = 20_000

// CodeShared codes a thing that has an identity. The first mention calls define, which codes its content, and
// later ones refer to that. A definition cannot mention the thing itself.
func CodeShared[T comparable](c *Codec, thing T, define func() T) T {
	number := 0
	if !c.restoring {
		number = c.numbers[thing]
	}
	if number = c.Index(number, len(c.shared)+1); number > 0 {
		known, ok := c.shared[number-1].(T)
		c.Require(ok, "a reference")
		return known
	}
	c.nesting++
	c.Require(c.nesting <= maxDefinitions, "a very long chain of definitions")
	defined := define()
	c.nesting--
	if c.restoring {
		thing = defined
	} else {
		c.numbers[thing] = len(c.shared) + 1
	}
	c.shared = append(c.shared, thing)
	return thing
}
