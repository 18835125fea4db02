package value

import (
	"hash/fnv"
	"math"
	"math/bits"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
)

// Hash returns a number that is the same for equal values, in every process. It fails for an any that
// holds something incomparable, and for a value that contains itself.
func Hash(t *types.Type, v Value) (uint64, error) { return hasher{}.hash(t, v) }

// hasher hashes each object apart from its surroundings, so that the result for a shared one can be reused.
type hasher struct {
	forKey bool // seeded for this process, and refusing NaN
}

func scramble(n uint64) uint64 {
	hi, lo := bits.Mul64(n, 0x9e3779b97f4a7c15)
	hi, lo = bits.Mul64(hi^lo, 0xd1b54a32d192ed03)
	return hi ^ lo
}

func combine(hash, part uint64) uint64 { return scramble(hash*0xaef17502108ef2d9 + part + 1) }

func (h hasher) start() uint64 {
	if h.forKey {
		return wordSeed
	}
	return 0x6a09e667f3bcc909
}

func (h hasher) text(s string) uint64 {
	if h.forKey {
		return seededHash(s)
	}
	sum := fnv.New64a()
	_, _ = sum.Write(unsafe.Slice(unsafe.StringData(s), len(s))) // it never fails
	return sum.Sum64()
}

func (h hasher) hash(t *types.Type, v Value) (uint64, error) {
	hash, t, v, err := h.addOutside(h.start(), t, v)
	if t == nil {
		return hash, err
	}
	object := hasher.object
	if t.Flat() {
		object = hasher.flat
	}
	inside, err := object(h, t, v)
	return combine(hash, inside), err
}

// addOutside adds to hash all of v that is not inside an object, and returns that object if there is one.
func (h hasher) addOutside(hash uint64, t *types.Type, v Value) (uint64, *types.Type, Value, error) {
	for isWrapper(t) {
		held := v.HeldType()
		switch {
		case held == nil:
			return combine(hash, 0), nil, v, nil
		case !mayCompare(held):
			return 0, nil, v, incomparable(held)
		case h.forKey:
			hash = combine(hash, held.Serial)
		default:
			hash = combine(hash, h.text(held.Name))
		}
		t, v = held, v.Unwrap(held)
	}
	word, isNaN := v.N, false
	switch t.Kind {
	case types.KindBoolean, types.KindInteger:
	case types.KindString:
		word = h.text(v.Str())
	case types.KindFloat:
		if isNaN = math.IsNaN(v.Float()); v.Float() == 0 {
			word = 0
		}
	case types.KindDecimal:
		if isNaN = v.Decimal().IsNaN(); !isNaN {
			word = v.Decimal().OrderKey()
		}
	case types.KindContext:
		word = uint64(contextID(v))
	default:
		if isObject(t) {
			return hash, t, v, nil
		}
		return 0, nil, v, incomparable(t)
	}
	if isNaN {
		if h.forKey {
			return 0, nil, v, Throw(ArithmeticException, "NaN cannot be a dictionary key, or part of one")
		}
		word = math.MaxUint64
	}
	return combine(hash, word), nil, v, nil
}

// flat is object for a record that holds no others.
func (h hasher) flat(t *types.Type, v Value) (hash uint64, err error) {
	hash = h.start()
	for i := 0; i < len(t.Fields) && err == nil; i++ {
		hash, _, _, err = h.addOutside(hash, t.Fields[i].Type, *v.Record().Field(i))
	}
	return hash, err
}

func (h hasher) object(t *types.Type, v Value) (uint64, error) {
	type frame struct {
		cursor
		hash      uint64
		firstStep int
	}
	var (
		path  stack[frame]
		known aliases[uint64]
		steps int
		err   error
	)
	f := path.push()
	f.cursor, f.hash = enter(t, v), h.start()
	for {
		if f.done() {
			if path.pop(); path.depth == 0 {
				return f.hash, nil
			}
			if steps-f.firstStep > worthRemembering {
				known.add(f.object, f.hash)
				steps = f.firstStep
			}
			inside := f.hash
			f = path.top()
			f.hash = combine(f.hash, inside)
			continue
		}
		steps++
		t, v = f.step()
		if f.hash, t, v, err = h.addOutside(f.hash, t, v); err != nil {
			return 0, err
		}
		if t == nil {
			continue
		}
		if inside, found := known.find(v.P); found {
			f.hash = combine(f.hash, inside)
			continue
		}
		if path.landmark().object == v.P {
			return 0, containsItself(t)
		}
		f = path.push()
		f.cursor, f.hash, f.firstStep = enter(t, v), h.start(), steps
	}
}
