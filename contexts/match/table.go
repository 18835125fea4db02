package match

import "math/bits"

const (
	bucketSlots = 7
	maxLoad     = 4  // items a bucket, on average
	keptBuckets = 16 // a table this small never shrinks

	lowBits  = 0x0001010101010101 // of each slot's byte
	highBits = lowBits << 7

	onePassed  = 1 << 56
	manyPassed = 0xff << 56 // the count sticks here until the next resize
)

// bucket is one cache line. Each of the low seven bytes of tags is zero for an empty slot, or else its top
// bit and seven bits of the item's hash. The eighth counts the items that found the bucket full and went on
// elsewhere, which lets a search stop without the need for tombstones.
type bucket[E any] struct {
	tags  uint64
	slots [bucketSlots]*E
}

// table is an open-addressed set of items that know their own hashes and keys.
type table[E any] struct {
	buckets []bucket[E] // a power of two of them
	count   int
	hashOf  func(*E) uint32
}

func newTable[E any](hashOf func(*E) uint32) table[E] {
	return table[E]{buckets: make([]bucket[E], 1), hashOf: hashOf}
}

func tagOf(hash uint32) uint64 { return uint64(hash>>25 | 0x80) }

// bucketAt returns the bucket that a search for a hash visits at a step. The stride is odd, so it reaches all.
func (t *table[E]) bucketAt(hash uint32, step int) *bucket[E] {
	return &t.buckets[(int(hash)+step*int(hash>>24|1))&(len(t.buckets)-1)]
}

// endsAt reports whether a search that has not found its item in b can give up.
func (t *table[E]) endsAt(b *bucket[E], step int) bool {
	return b.tags < onePassed || step == len(t.buckets)
}

// slotSet has the top bit of a byte set for each of its slots.
type slotSet uint64

func (s slotSet) first() int { return bits.TrailingZeros64(uint64(s)) >> 3 }

func (s slotSet) rest() slotSet { return s & (s - 1) }

// candidates returns the slots that may hold an item with this hash. None of them is empty.
func (b *bucket[E]) candidates(hash uint32) slotSet {
	difference := b.tags ^ tagOf(hash)*lowBits
	return slotSet((difference - lowBits) &^ difference & highBits)
}

func (t *table[E]) home(hash uint32) *bucket[E] { return &t.buckets[int(hash)&(len(t.buckets)-1)] }

// likely returns the first item that a search for a hash would try, or nil. It is nearly always the one
// sought, and checking it is quicker than starting a search.
func (t *table[E]) likely(hash uint32) *E {
	b := t.home(hash)
	if i := b.candidates(hash).first(); i < bucketSlots {
		return b.slots[i]
	}
	return nil
}

// lacks reports whether it is plain, without a search, that no item has this hash.
func (t *table[E]) lacks(hash uint32) bool {
	b := t.home(hash)
	return b.candidates(hash) == 0 && b.tags < onePassed
}

// insert adds an item whose key is not in the table.
func (t *table[E]) insert(hash uint32, item *E) {
	if t.count == maxLoad*len(t.buckets) {
		t.resize(2 * len(t.buckets))
	}
	t.count++
	for step := 0; ; step++ {
		b := t.bucketAt(hash, step)
		if empty := slotSet(^b.tags & highBits); empty != 0 {
			i := empty.first()
			b.slots[i] = item
			b.tags |= tagOf(hash) << (8 * uint(i))
			return
		}
		if b.tags < manyPassed {
			b.tags += onePassed
		}
	}
}

// remove takes out an item that is in the table.
func (t *table[E]) remove(hash uint32, item *E) {
search:
	for step := 0; ; step++ {
		b := t.bucketAt(hash, step)
		for set := b.candidates(hash); set != 0; set = set.rest() {
			if i := set.first(); b.slots[i] == item {
				b.slots[i] = nil
				b.tags &^= 0xff << (8 * uint(i))
				break search
			}
		}
		if b.tags < manyPassed {
			b.tags -= onePassed
		}
	}
	t.count--
	if n := len(t.buckets); t.count < n*3/4 && n > keptBuckets {
		t.resize(n / 2)
	}
}

func (t *table[E]) resize(buckets int) {
	old := t.buckets
	t.buckets, t.count = make([]bucket[E], buckets), 0
	for i := range old {
		for used := slotSet(old[i].tags & highBits); used != 0; used = used.rest() {
			item := old[i].slots[used.first()]
			t.insert(t.hashOf(item), item)
		}
	}
}
