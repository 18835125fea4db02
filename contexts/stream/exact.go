package stream

import "math"

// exactSum is a sum of floats with no rounding at all, so taking a term out leaves no trace of it. It is the sum
// of its parts: high takes each term, low takes what that addition lost, and the rest takes what low lost, which
// is nothing until the terms span more than a hundred bits. No sum may overflow.
type exactSum struct {
	high, low float64
	rest      []float64 // rising in size, with no bits in common (Shewchuk's expansion)
}

// twoSum returns a + b rounded, and what the rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

func (s *exactSum) add(x float64) {
	s.high, x = twoSum(s.high, x)
	if s.low, x = twoSum(s.low, x); x != 0 {
		s.spill(x)
	}
}

func (s *exactSum) spill(x float64) {
	kept := s.rest[:0]
	for _, part := range s.rest {
		if x, part = twoSum(x, part); part != 0 {
			kept = append(kept, part)
		}
	}
	if x != 0 {
		kept = append(kept, x)
	}
	s.rest = kept
}

// twoProduct returns a × b rounded, and what the rounding lost.
func twoProduct(a, b float64) (product, lost float64) {
	product = float64(a * b) // the conversion forbids fusing
	return product, math.FMA(a, b, -product)
}

// addProduct adds a × b.
func (s *exactSum) addProduct(a, b float64) {
	product, lost := twoProduct(a, b)
	s.add(product)
	s.add(lost)
}

// tidy rids the sum of parts that cancel each other, and whose products could overflow.
func (s *exactSum) tidy() {
	if s.high, s.low = twoSum(s.high, s.low); len(s.rest) > 0 {
		s.gather()
	}
}

// parts yields floats whose exact sum is s.
func (s *exactSum) parts(yield func(float64) bool) {
	for _, part := range s.rest {
		if !yield(part) {
			return
		}
	}
	_ = yield(s.low) && yield(s.high)
}

// rounded returns the sum to within a unit in the last place, and usually the nearest float.
func (s *exactSum) rounded() float64 {
	if len(s.rest) > 0 {
		s.gather()
	}
	return s.high + s.low
}

// gather moves the greatest bits into high and low.
func (s *exactSum) gather() {
	s.spill(s.low)
	s.spill(s.high)
	s.high, s.low = 0, 0
	for s.low == 0 && len(s.rest) > 0 {
		last := len(s.rest) - 1
		s.high, s.low = twoSum(s.high, s.rest[last])
		s.rest = s.rest[:last]
	}
}

// Terms from hugeTerm up are summed apart and scaled down, so that no number of them overflows.
const (
	hugeTerm  = 0x1p960
	hugeScale = 0x1p128
)

func ordinary(x float64) bool { return -hugeTerm < x && x < hugeTerm }

// floatTotal is an exactSum that takes any float.
type floatTotal struct {
	exactSum
	outliers *outliers // nil while there are none
}

type outliers struct {
	terms int
	huge  exactSum
	nonFinite
}

// nonFinite counts the terms that are not numbers, so that a total recovers when they have left.
type nonFinite struct{ above, below, undefined int }

// tally adds x, which is infinite or NaN, when sign is 1, and takes it out when sign is -1.
func (n *nonFinite) tally(x float64, sign int) {
	switch {
	case x > 0:
		n.above += sign
	case x < 0:
		n.below += sign
	default:
		n.undefined += sign
	}
}

// sum is 0 when there are no terms.
func (n *nonFinite) sum() float64 {
	switch {
	case n.undefined > 0 || n.above > 0 && n.below > 0:
		return math.NaN()
	case n.above > 0:
		return math.Inf(1)
	case n.below > 0:
		return math.Inf(-1)
	}
	return 0
}

// change adds x when sign is 1, and takes it out when sign is -1.
func (t *floatTotal) change(x float64, sign int) {
	if ordinary(x) {
		t.add(float64(x * float64(sign)))
		return
	}
	if t.outliers == nil {
		t.outliers = &outliers{}
	}
	o := t.outliers
	if math.Abs(x) <= math.MaxFloat64 {
		o.huge.add(float64(x / hugeScale * float64(sign)))
	} else {
		o.tally(x, sign)
	}
	if o.terms += sign; o.terms == 0 {
		t.outliers = nil
	}
}

func (t *floatTotal) changeByProduct(a, b float64, sign int) {
	product, lost := twoProduct(a, b)
	if t.change(product, sign); math.Abs(product) <= math.MaxFloat64 {
		t.change(lost, sign)
	}
}

// over returns the total divided by n.
func (t *floatTotal) over(n float64) float64 {
	quotient := t.rounded() / n
	if o := t.outliers; o != nil {
		quotient += float64((o.huge.rounded() + o.sum()) / n * hugeScale)
	}
	return quotient
}
