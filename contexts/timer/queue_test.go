package timer

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type (
	testTimer = Timer[*testLane]
	testQueue = Queue[*testLane]
	testLane  struct{ Lane[*testLane] }
)

func add(q *testQueue, t *testTimer, time float64, lane *testLane) {
	t.Owner = lane
	q.Add(t, time, &lane.Lane)
}

func remove(q *testQueue, t *testTimer) { q.Remove(t, &t.Owner.Lane) }

func TestQueueAgreesWithSortedList(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		// The serial numbers carry into the mark's high part, or wrap around, on the way.
		q := testQueue{serial: []uint64{0, 1 << 48, 1 << 63}[seed%3] - 300*serialStep}
		lanes, timers := make([]testLane, 1+seed%7), make([]testTimer, 5+seed*8)
		var model []*testTimer
		for step := range 3000 {
			timer := &timers[random.IntN(len(timers))]
			if first := q.First(); first != nil && random.IntN(6) == 0 {
				timer = first
			}
			at := slices.Index(model, timer)
			require.Equal(t, at >= 0, timer.Active())
			if at >= 0 {
				remove(&q, timer)
				model = slices.Delete(model, at, at+1)
			} else {
				lane := random.IntN(len(lanes))
				time := float64(step/40 + random.IntN(1+lane*int(seed%4)))
				add(&q, timer, time, &lanes[lane])
				require.Equal(t, time, timer.Time())
				at = len(model)
				for at > 0 && model[at-1].Time() > time {
					at--
				}
				model = slices.Insert(model, at, timer)
			}
			require.Equal(t, len(model), q.Len())
			if len(model) > 0 {
				require.Same(t, model[0], q.First(), "seed %d, step %d", seed, step)
			}
		}
		for _, timer := range model {
			require.Same(t, timer, q.First(), "seed %d", seed)
			remove(&q, timer)
		}
		require.Nil(t, q.First())
		require.Equal(t, make([]testLane, len(lanes)), lanes)
	}
}

func TestTimerSize(t *testing.T) {
	assert.LessOrEqual(t, reflect.TypeFor[testTimer]().Size(), uintptr(40))
}

func TestTimersInOrderShareOneRun(t *testing.T) {
	q, lane, timers := &testQueue{}, &testLane{}, make([]testTimer, 1000)
	for i := range timers {
		add(q, &timers[i], float64(i/3), lane)
	}
	assert.Len(t, q.runs, 1)
	assert.Zero(t, testing.AllocsPerRun(5000, func() {
		first := q.First()
		remove(q, first)
		add(q, first, first.Time()+1000, lane)
	}))
}

func TestHeapShrinks(t *testing.T) {
	q, lane, timers := &testQueue{}, &testLane{}, make([]testTimer, 10_000)
	for i := range timers {
		add(q, &timers[i], float64(-i), lane)
	}
	require.Len(t, q.runs, len(timers))
	for q.Len() > 0 {
		remove(q, q.First())
	}
	assert.LessOrEqual(t, cap(q.runs), keptCapacity)
}

func TestNaNIsNeverDue(t *testing.T) {
	q, lane := &testQueue{}, &testLane{}
	var never, soon testTimer
	add(q, &never, math.NaN(), lane)
	add(q, &soon, 1, lane)
	assert.Same(t, &soon, q.First())
	assert.Equal(t, math.Inf(1), never.Time())
}

func TestRemovingTwiceIsHarmless(t *testing.T) {
	q, lane := &testQueue{}, &testLane{}
	var first, second testTimer
	add(q, &first, 1, lane)
	add(q, &second, 2, lane)
	remove(q, &first)
	remove(q, &first)
	assert.Equal(t, 1, q.Len())
	assert.Same(t, &second, q.First())
}

func BenchmarkQueue(b *testing.B) {
	for _, c := range []struct {
		name   string
		spread float64
	}{{"OneDuration", 0}, {"RandomDurations", 10_000}} {
		b.Run(c.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			q, lane, timers := &testQueue{}, &testLane{}, make([]testTimer, 10_000)
			var durations [1024]float64
			for i := range durations {
				durations[i] = 10_000 + c.spread*random.Float64()
			}
			for i := range timers {
				add(q, &timers[i], float64(i), lane)
			}
			for i := 0; b.Loop(); i++ {
				first := q.First()
				remove(q, first)
				add(q, first, first.Time()+durations[i%len(durations)], lane)
			}
		})
	}
}
