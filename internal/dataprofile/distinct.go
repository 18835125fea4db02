package dataprofile

import (
	"math/bits"

	"github.com/axiomhq/hyperloglog"
)

// The sketch has 2^precision registers, and distinctError is three of its standard errors.
const precision, distinctError = 13, 0.035

// sketch is the registers of a HyperLogLog, each as the set of the ranks that it has seen. Adding to that takes no
// branch and no bit scan, while the library's InsertHash took 40% of a profile's time.
type sketch [1 << precision]uint32

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// add takes a key that is the same for equal values.
func (s *sketch) add(key uint64) {
	hash := fold(fold(key^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15), 0xbf58476d1ce4e5b9)
	s[hash>>(64-precision)] |= uint32(hash & -hash)
}

// estimate gives the library, for each register, a hash with that register's highest rank.
func (s *sketch) estimate() uint64 {
	whole, _ := hyperloglog.NewSketch(precision, false) // it refuses only a precision outside 4 to 18
	for i, ranks := range s {
		if ranks != 0 {
			whole.InsertHash(uint64(i)<<(64-precision) | 1<<(64-precision-bits.Len32(ranks)))
		}
	}
	return whole.Estimate()
}
