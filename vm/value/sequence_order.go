package value

import (
	"math"
	"slices"
	"unsafe"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
)

// Sort puts the elements in ascending order. After an error they are all still there, in some order.
func (s *Sequence) Sort() error {
	switch elem := s.typ.Elem; elem.Kind {
	case types.KindBoolean:
		slices.Sort(*items[uint8](s))
	case types.KindInteger:
		slices.Sort(*items[int64](s))
	case types.KindString:
		slices.Sort(s.Strings())
	case types.KindFloat:
		if slices.ContainsFunc(*items[float64](s), math.IsNaN) {
			return cannotSortNaN()
		}
		slices.Sort(*items[float64](s))
	case types.KindDecimal:
		if slices.ContainsFunc(*items[decimal.Decimal](s), decimal.Decimal.IsNaN) {
			return cannotSortNaN()
		}
		slices.SortFunc(*items[decimal.Decimal](s), decimal.Decimal.Compare)
	default:
		if ClassOf(elem) == Ref {
			return sortByContent(elem, *items[unsafe.Pointer](s), func(p unsafe.Pointer) Value { return Value{P: p} })
		}
		return sortByContent(elem, *items[Value](s), func(v Value) Value { return v })
	}
	return nil
}

func sortByContent[E any](t *types.Type, all []E, read func(E) Value) (err error) {
	slices.SortFunc(all, func(a, b E) int {
		if err != nil {
			return 0
		}
		var order Ordering
		if order, err = Compare(t, read(a), read(b)); err == nil && order == Unordered {
			err = cannotSortNaN()
		}
		return int(order)
	})
	return err
}

func cannotSortNaN() error {
	return Throw(ArithmeticException, "cannot sort a sequence that holds NaN")
}

// IndexOf returns the position of the first element equal to v, or -1.
func (s *Sequence) IndexOf(v Value) (int, error) {
	switch s.typ.Elem.Kind {
	case types.KindInteger:
		return slices.Index(*items[uint64](s), v.N), nil
	case types.KindFloat:
		return slices.Index(*items[float64](s), v.Float()), nil
	case types.KindString:
		return slices.Index(s.Strings(), v.Str()), nil
	}
	for i := range s.Len {
		same, err := Equal(s.typ.Elem, s.Get(i), v)
		if err != nil {
			return -1, err
		}
		if same {
			return i, nil
		}
	}
	return -1, nil
}
