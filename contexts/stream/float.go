package stream

import (
	"math"

	"github.com/weir-epl/weir/vm/value"
)

// The accumulators in this file skip NaN.

// floatSum is sum and mean.
type floatSum struct {
	total floatTotal
	n     int
	mean  bool
}

func (s *floatSum) change(x float64, sign int) error {
	if !math.IsNaN(x) {
		s.total.change(x, sign)
		s.n += sign
	}
	return nil
}

func (s *floatSum) add(args []value.Value) error {
	x := args[0].Float()
	if !ordinary(x) {
		return s.change(x, 1)
	}
	s.n++
	s.total.add(x)
	return nil
}

func (s *floatSum) remove(args []value.Value) error {
	x := args[0].Float()
	if !ordinary(x) {
		return s.change(x, -1)
	}
	s.n--
	s.total.add(-x)
	return nil
}

func (s *floatSum) result() (value.Value, error) {
	if s.mean {
		return value.Float(s.total.over(float64(s.n))), nil
	}
	return value.Float(s.total.over(1)), nil
}

// floatWeightedMean is wavg.
type floatWeightedMean struct{ products, weights floatTotal }

func (m *floatWeightedMean) change(args []value.Value, sign int) error {
	if x, weight := args[0].Float(), args[1].Float(); !math.IsNaN(x) && !math.IsNaN(weight) {
		m.products.changeByProduct(x, weight, sign)
		m.weights.change(weight, sign)
	}
	return nil
}

func (m *floatWeightedMean) add(args []value.Value) error    { return m.change(args, 1) }
func (m *floatWeightedMean) remove(args []value.Value) error { return m.change(args, -1) }

func (m *floatWeightedMean) result() (value.Value, error) {
	return value.Float(m.products.over(m.weights.over(1))), nil
}

// floatDeviation is stddev and stddev2. It works out n·Σx² − (Σx)² exactly, so nothing cancels when the values
// are close together.
type floatDeviation struct {
	values, squares floatTotal
	n               int
	lost            int // degrees of freedom
	spread          exactSum
}

func (d *floatDeviation) change(x float64, sign int) error {
	if !math.IsNaN(x) {
		d.values.change(x, sign)
		d.squares.changeByProduct(x, x, sign)
		d.n += sign
	}
	return nil
}

func (d *floatDeviation) add(args []value.Value) error    { return d.change(args[0].Float(), 1) }
func (d *floatDeviation) remove(args []value.Value) error { return d.change(args[0].Float(), -1) }

func (d *floatDeviation) result() (value.Value, error) {
	if d.n <= d.lost || d.squares.outliers != nil {
		return value.Float(math.NaN()), nil
	}
	d.values.tidy()
	d.squares.tidy()
	d.spread = exactSum{rest: d.spread.rest[:0]}
	for part := range d.squares.parts {
		d.spread.addProduct(part, float64(d.n))
	}
	for a := range d.values.parts {
		for b := range d.values.parts {
			d.spread.addProduct(-a, b)
		}
	}
	return value.Float(math.Sqrt(max(d.spread.rounded(), 0) / (float64(d.n) * float64(d.n-d.lost)))), nil
}
