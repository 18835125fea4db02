package dataprofile

import (
	"math"
	"math/rand/v2"
	"slices"
)

// quantileSample is how many values of a field its quantiles come from.
const quantileSample = 4096

// picker chooses a uniform sample of a stream, by Li's algorithm L. It draws the gap to the next item that it wants,
// and so does nothing for the others.
type picker struct {
	next   int64 // the position of that item
	size   int
	weight float64
	random *rand.Rand
}

func newPicker(size int) *picker {
	if size == 0 {
		return &picker{next: math.MaxInt64}
	}
	// A fixed seed gives the same run the same profile.
	return &picker{size: size, weight: 1, random: rand.New(rand.NewPCG(uint64(size), 1))}
}

// take returns the place in the sample for the item at next, and moves on.
func (p *picker) take() (place int) {
	if place = int(p.next); p.next >= int64(p.size) {
		place = p.random.IntN(p.size)
	}
	if p.next++; p.next >= int64(p.size) {
		p.weight *= math.Exp(-p.random.ExpFloat64() / float64(p.size))
		p.next += int64(min(-p.random.ExpFloat64()/math.Log1p(-p.weight), 1<<60))
	}
	return place
}

// sample is some of a field's values.
type sample struct {
	values []float64
	of     int64
}

func (s sample) quantiles() *Quantiles {
	whole := int64(len(s.values)) == s.of
	values := slices.DeleteFunc(s.values, func(x float64) bool { return math.IsInf(x, 0) || math.IsNaN(x) })
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	at := func(percent int) float64 { return values[(percent*len(values)+99)/100-1] }
	q := &Quantiles{P01: at(1), P25: at(25), P50: at(50), P75: at(75), P99: at(99), Sample: len(values)}
	if !whole { // by the Dvoretzky-Kiefer-Wolfowitz inequality
		q.RankError = math.Ceil(1000*math.Sqrt(math.Log(2/0.01)/float64(2*len(values)))) / 1000
	}
	return q
}
