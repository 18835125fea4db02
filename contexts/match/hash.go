package match

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// hasher makes keys and hashes them under a random seed, so that input cannot be chosen to collide. No
// result depends on the seed.
type hasher struct {
	left, right uint64
	long        maphash.Seed
}

func newHasher() hasher { return hasher{rand.Uint64(), rand.Uint64(), maphash.MakeSeed()} }

// digest returns the form in which a value is stored and compared for equality, and its hash. A key is one
// word, except for a string of eight bytes or more, which is its own key. A shorter one is packed with its
// length into a negative word, so that comparing it reads no other memory.
func (h *hasher) digest(v value.Value, kind types.Kind) (key value.Value, hash uint32) {
	word := uint64(v.Int())
	switch kind {
	case types.KindString:
		s := v.Str()
		switch n := len(s); {
		case n > 16:
			return v, h.mix(maphash.String(h.long, s), 0, 0)
		case n >= 8:
			return v, h.mix(binary.LittleEndian.Uint64([]byte(s)), binary.LittleEndian.Uint64([]byte(s[n-8:])), n)
		case n >= 4:
			first, last := binary.LittleEndian.Uint32([]byte(s)), binary.LittleEndian.Uint32([]byte(s[n-4:]))
			word = uint64(first) | uint64(last)<<(8*uint(n-4)&63)
		case n > 0:
			word = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
		}
		word |= uint64(len(s))<<56 | signBit
	case types.KindFloat:
		word = floatOrdinal(v)
	case types.KindDecimal:
		word = v.Decimal().OrderKey()
	}
	// Each run of 64 words goes to consecutive buckets, so the processor prefetches for serial numbers.
	return value.Int(int64(word)), h.mix(word>>6, 0, 0) + uint32(word&63)*(0x9e<<24+1)
}

// A lone equality on a string of these lengths has the first seven bytes in its key, and the last four in its
// hash, by a mixing that can be undone. Key and hash together then stand for the string, and comparing them spares
// a cache miss.
const shortestSplit, longestSplit = 8, 11

const restFactor, restInverse = 0x9e3779b1, 0x0e8b2f51 // their product is 1

func splits(v value.Value, kind types.Kind) bool {
	return kind == types.KindString && uint(len(v.Str())-shortestSplit) <= longestSplit-shortestSplit
}

// split is digest for a string that splits.
func (h *hasher) split(s string) (key value.Value, hash uint32) {
	word := binary.LittleEndian.Uint64([]byte(s))&(1<<56-1) | uint64(len(s))<<56 | signBit
	rest := binary.LittleEndian.Uint32([]byte(s[len(s)-4:])) * restFactor
	return value.Int(int64(word)), rest ^ rest>>16 ^ h.mix(word, 0, 0)
}

// join undoes split. It is false for a key that did not come from there.
func (h *hasher) join(key value.Value, hash uint32, kind types.Kind) (string, bool) {
	word := uint64(key.Int())
	n := int(word &^ signBit >> 56)
	if kind != types.KindString || word&signBit == 0 || n < shortestSplit {
		return "", false
	}
	rest := hash ^ h.mix(word, 0, 0)
	text := binary.LittleEndian.AppendUint64(nil, word)[:n-4]
	return string(binary.LittleEndian.AppendUint32(text, (rest^rest>>16)*restInverse)), true
}

// mix multiplies twice: after only the first, some seeds crowd consecutive integers together.
func (h *hasher) mix(a, b uint64, length int) uint32 {
	high, low := bits.Mul64(a^h.left, b^h.right)
	high, low = bits.Mul64(high^low+uint64(length), 0x9e3779b97f4a7c15)
	return uint32(high ^ low)
}

// chain extends the hash of some keys by that of the next.
func chain(hash, next uint32) uint32 { return hash*0x9e3779b1 + next }

// sameKey compares two keys of one kind.
func sameKey(a, b value.Value, kind types.Kind) bool {
	return a == b || kind == types.KindString && a.Int()|b.Int() > 0 && a.Str() == b.Str()
}
