package match

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// hasher hashes keys under a random seed, so that input cannot be chosen to collide. No result depends on
// the seed.
type hasher struct {
	left, right uint64
	long        maphash.Seed
}

func newHasher() hasher { return hasher{rand.Uint64(), rand.Uint64(), maphash.MakeSeed()} }

// add extends a hash by one key.
func (h *hasher) add(hash uint64, key value.Value, kind types.Kind) uint64 {
	if kind == types.KindString {
		return h.addString(hash, key.Str())
	}
	return h.addWords(hash, uint64(key.Int()), 0)
}

func (h *hasher) addWords(hash, a, b uint64) uint64 { return fold(a^h.left, b^h.right^hash) }

// addString reads up to 16 bytes as two words, which overlap in a shorter string.
func (h *hasher) addString(hash uint64, s string) uint64 {
	var a, b uint64
	switch n := len(s); {
	case n > 16:
		a = maphash.String(h.long, s)
	case n >= 8:
		a, b = binary.LittleEndian.Uint64([]byte(s)), binary.LittleEndian.Uint64([]byte(s[n-8:]))
	case n >= 4:
		a, b = uint64(binary.LittleEndian.Uint32([]byte(s))), uint64(binary.LittleEndian.Uint32([]byte(s[n-4:])))
	case n > 0:
		a, b = uint64(s[0])<<8|uint64(s[n/2]), uint64(s[n-1])
	}
	return h.addWords(hash, a, b) + uint64(len(s))
}

// finish spreads a hash over the bits that a table uses. Without it, some seeds crowd consecutive integers.
func finish(hash uint64) uint32 { return uint32(fold(hash, 0x9e3779b97f4a7c15)) }

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
