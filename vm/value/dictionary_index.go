package value

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// The seeds keep outside data from choosing keys that collide. No program can observe them.
var (
	stringSeed = maphash.MakeSeed()
	textSeed   = maphash.String(stringSeed, "text")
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

func stringHash(s string) uint32 { return uint32(seededHash(s)) | usedBit }

// seededHash hashes a short string itself, which takes half the time of a call to maphash.
func seededHash(s string) uint64 {
	var first, last uint64
	switch b, n := unsafe.Slice(unsafe.StringData(s), len(s)), len(s); {
	case n > 16:
		return maphash.String(stringSeed, s)
	case n >= 8:
		first, last = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		first, last = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		first = uint64(b[0]) | uint64(b[n/2])<<8 | uint64(b[n-1])<<16
	}
	hi, lo := bits.Mul64(first^wordSeed, last^textSeed)
	hi, lo = bits.Mul64(hi^lo+uint64(len(s)), 0x9e3779b97f4a7c15)
	return hi ^ lo
}

func contentHash(t *types.Type, key Value) (uint32, error) {
	hash, err := hasher{forKey: true}.hash(t, key)
	return uint32(hash) | usedBit, err
}

// slotAt wraps around, so that a probe can start at the hash and count up.
func (d *Dictionary) slotAt(at uint32) *slot { return &d.index[int(at)&(len(d.index)-1)] }

func (d *Dictionary) entryIn(s slot) *entry { return &d.entries[s.position] }

// probe is where the search for a key ended.
type probe struct {
	hash uint32 // of the key; not set in a small dictionary
	at   uint32 // the slot; in a small dictionary, the position of the entry found
}

// locate returns the key's value, or nil. It refuses what cannot be a key, so comparing keys never fails.
func (d *Dictionary) locate(key Value) (found *Value, p probe, err error) {
	switch d.typ.Key.Kind {
	case types.KindBoolean, types.KindInteger:
		found, p = d.locateWord(key.N)
	case types.KindString:
		found, p = d.locateString(key.Str())
	default:
		return d.locateByContent(key)
	}
	return found, p, nil
}

func (d *Dictionary) locateWord(n uint64) (*Value, probe) {
	if d.index == nil {
		for i := range d.entries {
			if e := &d.entries[i]; e.key.N == n {
				return &e.value, probe{at: uint32(i)}
			}
		}
		return nil, probe{}
	}
	hash := wordHash(n)
	for at := hash; ; at++ {
		if s := *d.slotAt(at); s.hash == hash && d.entryIn(s).key.N == n {
			return &d.entryIn(s).value, probe{hash, at}
		} else if s.empty() {
			return nil, probe{hash, at}
		}
	}
}

func (d *Dictionary) locateString(key string) (*Value, probe) {
	if d.index == nil {
		for i := range d.entries {
			if e := &d.entries[i]; sameString(e.key.Str(), key) {
				return &e.value, probe{at: uint32(i)}
			}
		}
		return nil, probe{}
	}
	hash := stringHash(key)
	for at := hash; ; at++ {
		if s := *d.slotAt(at); s.hash == hash && (d.entryIn(s).key == String(key) || d.entryIn(s).key.Str() == key) {
			return &d.entryIn(s).value, probe{hash, at}
		} else if s.empty() {
			return nil, probe{hash, at}
		}
	}
}

// sameString tries the last byte first, where keys of one length tend to differ, to save a call.
func sameString(a, b string) bool {
	return len(a) == len(b) && (a == "" || a[len(a)-1] == b[len(a)-1] && a == b)
}

func (d *Dictionary) locateByContent(key Value) (*Value, probe, error) {
	t := d.typ.Key
	hash, err := contentHash(t, key)
	if err != nil {
		return nil, probe{}, err
	}
	if d.index == nil {
		for i := range d.entries {
			if e := &d.entries[i]; compareKeys(t, e.key, key) == 0 {
				return &e.value, probe{at: uint32(i)}, nil
			}
		}
		return nil, probe{}, nil
	}
	for at := hash; ; at++ {
		if s := *d.slotAt(at); s.hash == hash && compareKeys(t, d.entryIn(s).key, key) == 0 {
			return &d.entryIn(s).value, probe{hash, at}, nil
		} else if s.empty() {
			return nil, probe{hash, at}, nil
		}
	}
}

func compareKeys(t *types.Type, a, b Value) int {
	if t.IsPrimitive() {
		return int(comparePrimitives(t, a, b))
	}
	order, _ := Compare(t, a, b) // see locate
	return int(order)
}

func (d *Dictionary) vacancy(hash uint32) probe {
	at := hash
	for !d.slotAt(at).empty() {
		at++
	}
	return probe{hash, at}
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

// indexLength returns the power of two that n entries need. An index that fits in the processor's cache is
// at most a quarter full, since collisions are then its main cost. A larger one is at most half full.
func indexLength(n int) int {
	const cached = 1 << 15
	rounded := 1 << bits.Len(uint(n-1))
	return max(min(4*rounded, cached), 2*rounded)
}

// buildIndex makes a small dictionary large.
func (d *Dictionary) buildIndex() {
	d.index, d.ledger = make([]slot, indexLength(maxSmall+1)), &ledger{}
	for i := range d.entries {
		_, p, _ := d.locate(d.entries[i].key) // stored keys are valid
		*d.slotAt(p.at) = slot{p.hash, uint32(i)}
	}
}

func (d *Dictionary) resizeIndex(size int) {
	old := d.index
	d.index = make([]slot, size)
	for _, s := range old {
		if !s.empty() {
			*d.slotAt(d.vacancy(s.hash).at) = s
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
	d.resizeIndex(indexLength(len(entries)))
}
