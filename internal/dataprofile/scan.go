package dataprofile

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// scan is the short way through a run. It takes values from the start for as long as each is present and sets no
// record, and returns how many that was. The loops make no calls, so that their state stays in registers.
func (f *field) scan(holders []*value.Record) (n int) {
	if f.present == 0 {
		return 0
	}
	switch f.declared.Kind {
	case types.KindBoolean, types.KindInteger:
		n = f.scanNumbers(holders, 0)
	case types.KindFloat:
		n = f.scanNumbers(holders, ^uint64(0))
	case types.KindString:
		n = f.scanStrings(holders)
	default:
	}
	f.present += int64(n)
	return n
}

// numberKey puts integers in order, or with all bits of floats set, floats. NaN is then outside any range.
func numberKey(v value.Value, floats uint64) uint64 {
	return uint64(v.Int()) ^ (uint64(v.Int()>>63)&floats | 1<<63)
}

func (f *field) scanNumbers(holders []*value.Record, floats uint64) int {
	index, low, span, distinct := f.index, f.low.key, f.high.key-f.low.key, f.distinct
	for i, h := range holders {
		key := numberKey(*h.Field(index), floats)
		if key-low > span {
			return i
		}
		if distinct != nil {
			distinct.add(key)
		}
	}
	return len(holders)
}

// maxPacked is the length of the longest string that fits in a key beside its length.
const maxPacked = 7

// stringKey returns the first bytes of a string that is not empty, and then its length, or 8 if that is more.
func stringKey(s string) uint64 {
	if len(s) < 4 {
		return tinyKey(s)
	}
	if len(s) > maxPacked {
		return shortKey(s[:maxPacked]) + 1
	}
	return shortKey(s)
}

// tinyKey takes 1 to 3 bytes.
func tinyKey(s string) uint64 {
	n := uint64(len(s))
	return uint64(s[0])<<56 | uint64(s[n/2])<<((56-n/2*8)&63) | uint64(s[n-1])<<((64-n*8)&63) | n
}

// shortKey takes 4 to 7 bytes, in two loads that overlap.
func shortKey(s string) uint64 {
	n := uint64(len(s))
	return fourBytes(s)<<32 | fourBytes(s[n-4:])<<((64-n*8)&63) | n
}

func fourBytes(s string) uint64 {
	return uint64(uint32(s[3]) | uint32(s[2])<<8 | uint32(s[1])<<16 | uint32(s[0])<<24)
}

func (f *field) scanStrings(holders []*value.Record) int {
	index, low, span, distinct := f.index, f.low.key, f.high.key-f.low.key, f.distinct
	shortest, longest, sum := f.shortest, min(f.longest, maxPacked), 0
	for i, h := range holders {
		s, key := h.Field(index).Str(), uint64(0)
		switch n := uint64(len(s)); {
		case len(s) < shortest || len(s) > longest:
			f.lengthSum += int64(sum)
			return i
		case n < 4:
			key = tinyKey(s)
		default: // as in shortKey, which is too large to be inlined
			key = fourBytes(s)<<32 | fourBytes(s[n-4:])<<((64-n*8)&63) | n
		}
		if key-low > span {
			f.lengthSum += int64(sum)
			return i
		}
		if sum += len(s); distinct != nil {
			distinct.add(key)
		}
	}
	f.lengthSum += int64(sum)
	return len(holders)
}
