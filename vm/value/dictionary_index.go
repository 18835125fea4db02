package value

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/weir-epl/weir/lang/types"
)

// The seeds keep outside data from choosing keys that collide. No program can observe them.
var (
	stringSeed = maphash.MakeSeed()
	wordSeed   = maphash.String(stringSeed, "word")
)

// slot is one place in a dictionary's index, which is probed linearly. Keeping the hash lets slots move
// without a look at their keys.
type slot struct {
	hash     uint32 // has usedBit, unless the slot is empty
	position uint32 // in entries
}

const usedBit = 1 << 31

func (s slot) empty() bool { return s.hash == 0 }

func wordHash(n uint64) uint32 { return uint32(scramble(n^wordSeed)) | usedBit }

func stringHash(s string) uint32 { return uint32(maphash.String(stringSeed, s)) | usedBit }

// slotAt wraps around, so that a probe can start at the hash and count up.
func (d *Dictionary) slotAt(at uint32) *slot { return &d.index[int(at)&(len(d.index)-1)] }

func (d *Dictionary) entryIn(s slot) *entry { return &d.entries[s.position] }

// hashOf also refuses what cannot be a key. After it, comparing the key cannot fail.
func (d *Dictionary) hashOf(key Value) (uint32, error) {
	switch d.typ.Key.Kind {
	case types.KindBoolean, types.KindInteger:
		return wordHash(key.N), nil
	case types.KindString:
		if d.index == nil {
			return 0, nil
		}
		return stringHash(key.Str()), nil
	}
	hash, err := hasher{forKey: true}.hash(d.typ.Key, key)
	return uint32(hash) | usedBit, err
}

// locate returns the key's position in entries, or -1, and the slot where the probe ended.
func (d *Dictionary) locate(key Value, hash uint32) (position int, at uint32) {
	t := d.typ.Key
	if d.index == nil {
		for i := range d.entries {
			if sameKey(t, d.entries[i].key, key) {
				return i, 0
			}
		}
		return -1, 0
	}
	for at = hash; ; at++ {
		s := *d.slotAt(at)
		if s.empty() {
			return -1, at
		}
		if s.hash == hash && sameKey(t, d.entryIn(s).key, key) {
			return int(s.position), at
		}
	}
}

func sameKey(t *types.Type, a, b Value) bool {
	switch t.Kind {
	case types.KindBoolean, types.KindInteger:
		return a.N == b.N
	case types.KindString:
		return sameString(a.Str(), b.Str())
	}
	return compareKeys(t, a, b) == 0
}

func compareKeys(t *types.Type, a, b Value) int {
	order, _ := Compare(t, a, b) // see hashOf
	return int(order)
}

func (d *Dictionary) vacancy(hash uint32) uint32 {
	at := hash
	for !d.slotAt(at).empty() {
		at++
	}
	return at
}

// vacate empties a slot, and moves back those after it that could no longer be reached.
func (d *Dictionary) vacate(gap uint32) {
	mask := uint32(len(d.index) - 1)
	for at := gap + 1; !d.slotAt(at).empty(); at++ {
		if s := *d.slotAt(at); (at-s.hash)&mask >= (at-gap)&mask {
			*d.slotAt(gap) = s
			gap = at
		}
	}
	*d.slotAt(gap) = slot{}
}

// buildIndex makes a small dictionary large.
func (d *Dictionary) buildIndex() {
	d.index, d.ledger = make([]slot, 4*maxSmall), &ledger{}
	for i := range d.entries {
		hash, _ := d.hashOf(d.entries[i].key) // stored keys are valid
		*d.slotAt(d.vacancy(hash)) = slot{hash, uint32(i)}
	}
}

func (d *Dictionary) resizeIndex(size int) {
	old := d.index
	d.index = make([]slot, size)
	for _, s := range old {
		if !s.empty() {
			*d.slotAt(d.vacancy(s.hash)) = s
		}
	}
}

// store puts an entry in a large dictionary, and returns its position.
func (d *Dictionary) store(e entry) uint32 {
	if l := d.ledger; l.reusable != 0 {
		position := l.reusable - 1
		l.reusable = uint32(d.entries[position].value.N)
		l.holes--
		d.entries[position] = e
		return position
	}
	if n := len(d.entries); n == cap(d.entries) {
		d.entries = append(make([]entry, 0, 2*n), d.entries...)
	}
	d.entries = append(d.entries, e)
	return uint32(len(d.entries) - 1)
}

// discard leaves a hole in place of an entry, and gives memory back once most entries are holes.
func (d *Dictionary) discard(position int) {
	l := d.ledger
	d.entries[position] = hole(l.reusable)
	l.holes++
	if position >= l.merged {
		l.reusable = uint32(position) + 1
	}
	if l.holes > 2*d.Len()+2*maxSmall {
		d.compact()
	}
}

// compact closes the holes. The entries whose order is known come first, in that order.
func (d *Dictionary) compact() {
	l := d.ledger
	if d.Len() <= maxSmall {
		entries := make([]entry, 0, maxSmall)
		for key, v := range d.All() {
			entries = append(entries, entry{key, v})
		}
		*d = Dictionary{typ: d.typ, entries: entries}
		return
	}
	d.dropHolesFromOrder()
	entries := make([]entry, 0, 2*d.Len())
	moved := make([]uint32, len(d.entries))
	for _, position := range slices.Concat(l.order, d.unmerged()) {
		moved[position] = uint32(len(entries))
		entries = append(entries, d.entries[position])
	}
	for i, s := range d.index {
		d.index[i].position = moved[s.position]
	}
	order := make([]uint32, len(l.order))
	for i := range order {
		order[i] = uint32(i)
	}
	d.entries, *l = entries, ledger{order: order, merged: len(order)}
	d.resizeIndex(2 << bits.Len(uint(len(entries))))
}
