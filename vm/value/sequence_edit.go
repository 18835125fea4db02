package value

import (
	"slices"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// The interpreter appends in place while Len < Cap. So every edit keeps the slots past Len zero, and Cap
// within MaxBytes.

const (
	leastCapacity = 4
	// keptCapacity is the most that an emptied sequence keeps for reuse.
	keptCapacity = 1024
	// shortQueue is the length up to which shifting is cheaper than giving up the first slot for good.
	shortQueue = 16
)

// storage is the edits that depend on how elements are stored.
type storage interface {
	limit() int
	reallocate(s *Sequence, capacity int)
	move(to *Sequence, at int, from *Sequence, start, end int)
	truncate(s *Sequence, n int)
	dropFirst(s *Sequence)
	reverse(s *Sequence)
}

type storageOf[E any] struct{}

var storages = [...]storage{
	Byte: storageOf[uint8]{}, Word: storageOf[uint64]{}, Ref: storageOf[unsafe.Pointer]{}, Pair: storageOf[Value]{},
}

func (s *Sequence) storage() storage { return storages[ClassOf(s.typ.Elem)] }

func (storageOf[E]) limit() int {
	var e E
	return MaxBytes / int(unsafe.Sizeof(e))
}

func (storageOf[E]) reallocate(s *Sequence, capacity int) {
	fresh := make([]E, s.Len, capacity)
	copy(fresh, *items[E](s))
	*items[E](s) = fresh
}

func (storageOf[E]) move(to *Sequence, at int, from *Sequence, start, end int) {
	copy((*items[E](to))[at:], (*items[E](from))[start:end])
}

func (storageOf[E]) truncate(s *Sequence, n int) {
	clear((*items[E](s))[n:])
	s.Len = n
}

func (storageOf[E]) dropFirst(s *Sequence) {
	all := items[E](s)
	var zero E
	(*all)[0] = zero
	*all = (*all)[1:]
}

func (storageOf[E]) reverse(s *Sequence) { slices.Reverse(*items[E](s)) }

// sequenceOfLength makes n zero elements. The caller knows that they fit.
func sequenceOfLength(t *types.Type, n int) *Sequence {
	s := NewSequence(t)
	if n > 0 {
		s.storage().reallocate(s, n)
		s.Len = n
	}
	return s
}

func (s *Sequence) shallowCopy() *Sequence {
	c := sequenceOfLength(s.typ, s.Len)
	s.storage().move(c, 0, s, 0, s.Len)
	return c
}

// SequenceOfStrings makes a sequence<string> with storage of its own.
func SequenceOfStrings(texts []string) Value {
	s := sequenceOfLength(types.String.InSequence(), len(texts))
	copy(s.Strings(), texts)
	return s.Value()
}

// Strings returns the elements of a sequence<string>, in place.
func (s *Sequence) Strings() []string { return slices.Clip(*items[string](s)) }

// Reserve makes room for n elements in all.
func (s *Sequence) Reserve(n int) error {
	if n <= s.Cap {
		return nil
	}
	store := s.storage()
	if n > store.limit() {
		return TooLarge("sequence")
	}
	// Growth is geometric even here, or reserving one more each time would be quadratic.
	store.reallocate(s, min(max(n, 2*s.Len, leastCapacity), store.limit()))
	return nil
}

// Append adds v at the end.
func (s *Sequence) Append(v Value) error {
	if s.Len == s.Cap {
		if err := s.Reserve(s.Len + 1); err != nil {
			return err
		}
	}
	s.Len++
	s.Set(s.Len-1, v)
	return nil
}

// AppendAll adds the elements of a sequence of the same type, which may be s itself, and shares them.
func (s *Sequence) AppendAll(other *Sequence) error {
	at, n := s.Len, other.Len
	if err := s.Reserve(at + n); err != nil {
		return err
	}
	s.Len += n
	s.storage().move(s, at, other, 0, n)
	return nil
}

// Insert puts v before element i, where 0 <= i <= Len.
func (s *Sequence) Insert(i int, v Value) error {
	if err := s.Reserve(s.Len + 1); err != nil {
		return err
	}
	s.Len++
	s.storage().move(s, i+1, s, i, s.Len-1)
	s.Set(i, v)
	return nil
}

// Remove deletes element i, which must exist. The shorter side moves, so both ends take constant time.
func (s *Sequence) Remove(i int) {
	store := s.storage()
	if i >= s.Len/2 || s.Len <= shortQueue {
		store.move(s, i, s, i+1, s.Len)
		store.truncate(s, s.Len-1)
		return
	}
	if i > 0 {
		store.move(s, 1, s, 0, i)
	}
	store.dropFirst(s)
}

// SetSize truncates the sequence, or pads it with distinct default values.
func (s *Sequence) SetSize(n int, now float64) error {
	if n < 0 {
		return Throw(IllegalArgumentException, "a sequence cannot have the negative size %d", n)
	}
	if n <= s.Len {
		s.storage().truncate(s, n)
		return nil
	}
	if fields := s.typ.Elem.NestedFields(); fields > 0 && n-s.Len > MaxBytes/int(unsafe.Sizeof(Value{}))/fields {
		return TooLarge("sequence")
	}
	if err := s.Reserve(n); err != nil {
		return err
	}
	first := s.Len
	s.Len = n
	if elem := s.typ.Elem; elem.Kind >= types.KindSequence {
		for i := first; i < n; i++ {
			s.Set(i, Default(elem, now))
		}
	}
	return nil
}

// Clear removes every element.
func (s *Sequence) Clear() {
	if s.Cap > keptCapacity {
		*s = Sequence{typ: s.typ}
		return
	}
	s.storage().truncate(s, 0)
}

// Reverse reverses the elements in place.
func (s *Sequence) Reverse() { s.storage().reverse(s) }
