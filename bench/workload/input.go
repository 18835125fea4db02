package workload

import (
	"math/rand/v2"
	"strconv"
)

// Period is the number of steps after which the input's values repeat. Order ids and time do not.
const Period = 1 << 20

// Input holds the values that events are filled in from.
type Input struct {
	Symbols []string
	Rows    *[Period]Row

	// fillDelay is how many milliseconds each step's order waits for its fill, or 0 if none comes.
	fillDelay []int32
	// The fills of step i are for the orders that came FillAges[FillStart[i]:FillStart[i+1]] steps earlier.
	FillStart, FillAges []int32
}

// Row holds the values of one step. Symbol is an index into Input.Symbols.
type Row struct {
	Price          float64
	Symbol, Volume int32
}

// Input generates the workload's input, which is the same every time.
func (w Workload) Input() *Input {
	random := rand.New(rand.NewPCG(1, 2))
	in := &Input{Symbols: make([]string, w.Symbols), Rows: new([Period]Row)}
	for i := range in.Symbols {
		in.Symbols[i] = "SYM" + strconv.Itoa(i)
	}
	for i := range in.Rows {
		in.Rows[i] = Row{
			Price:  float64(random.IntN(bands*bandWidth*100)) / 100,
			Symbol: random.Int32N(int32(w.Symbols)),
			Volume: 1 + random.Int32N(1000),
		}
	}
	in.scheduleFills(random)
	return in
}

// scheduleFills has nine orders in ten filled, after 4 to 12 seconds.
func (in *Input) scheduleFills(random *rand.Rand) {
	in.fillDelay = make([]int32, Period)
	in.FillStart = make([]int32, Period+1)
	for i := range in.fillDelay {
		if random.IntN(10) > 0 {
			in.fillDelay[i] = 4000 + random.Int32N(8001)
			in.FillStart[(i+int(in.fillDelay[i]))%Period]++
		}
	}
	// Each entry becomes the end of its step's fills, and moves back to their start as they are placed.
	for i := range Period {
		in.FillStart[i+1] += in.FillStart[i]
	}
	in.FillAges = make([]int32, in.FillStart[Period])
	for i, delay := range in.fillDelay {
		if delay > 0 {
			start := &in.FillStart[(i+int(delay))%Period]
			*start--
			in.FillAges[*start] = delay
		}
	}
}

// Row returns the values of a step.
func (in *Input) Row(step int) *Row { return &in.Rows[step&(Period-1)] }

// fillAges returns the ages of the orders that are filled in a step. Early steps name orders that never came.
func (in *Input) fillAges(step int) []int32 {
	i := step & (Period - 1)
	return in.FillAges[in.FillStart[i]:in.FillStart[i+1]]
}
