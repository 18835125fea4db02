package profiler

import (
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func recursion(depth int) []Frame { return slices.Repeat([]Frame{totalAt(6)}, depth) }

func TestDeepStacksKeepEveryCumulativeTime(t *testing.T) {
	r := NewRecorder(100)
	between := []Frame{{Owner: "shop.Order", Action: "tax", File: "order.mon", StartLine: 20, Line: 21}}
	for depth := 1000; depth < 1010; depth++ {
		r.Add(inMain(Running, slices.Concat(recursion(depth), between, recursion(depth), []Frame{listenerAt(11)})...), 1)
	}
	p := r.Snapshot(nil)

	cumulative := map[string]string{}
	for _, record := range readCSV(t, p)[1:] {
		cumulative[record[2]] = record[4]
	}
	for _, action := range []string{"shop.Order.total", "shop.Order.tax", "shop.Till.::listenerAction::3"} {
		assert.Equal(t, "10", cumulative["shop.Till:"+action], action)
	}
	samples := readPprof(t, p).Sample
	require.Len(t, samples, 1)
	assert.Len(t, samples[0].Location, 2*keptAtEachEnd+2)
}

func TestKnownStacksDoNotAllocate(t *testing.T) {
	r := NewRecorder(100)
	for _, depth := range []int{0, 5, 1000} {
		sample := inMain(Running, recursion(depth)...)
		assert.Zero(t, testing.AllocsPerRun(10, func() { r.Add(sample, 1) }), depth)
	}
}

func TestSnapshotOutlivesTheStackAndReset(t *testing.T) {
	r := NewRecorder(100)
	sample := inMain(Running, totalAt(5))
	r.Elapse(4)
	r.Add(sample, 3)
	p := r.Snapshot(nil)
	before := readCSV(t, p)

	r.Add(sample, 1)
	sample.Stack[0] = listenerAt(11)
	r.Reset()
	assert.Equal(t, readCSV(t, NewRecorder(100).Snapshot(nil)), readCSV(t, r.Snapshot(nil)))
	r.Add(sample, 1)
	assert.Equal(t, before, readCSV(t, p))
}

func TestIdleTimeIsNeverNegative(t *testing.T) {
	r := NewRecorder(100)
	r.Elapse(2)
	r.Add(Sample{ContextID: 1, Activity: "Timers"}, 5)
	records := readCSV(t, r.Snapshot([]ContextInfo{{ID: 1}}))
	assert.Equal(t, "Total ticks:5", records[0][12])
	assert.Equal(t, []string{"Idle", "0"}, []string{records[2][2], records[2][8]})
}

func TestConcurrentUse(t *testing.T) {
	r := NewRecorder(100)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for line := range 50 {
				r.Elapse(1)
				r.Add(inMain(Running, totalAt(line)), 1)
				written(t, r.Snapshot(nil).WriteCSV)
			}
		})
	}
	group.Wait()
	assert.Equal(t, "200", readCSV(t, r.Snapshot(nil))[1][5])
}

func BenchmarkAdd(b *testing.B) {
	for _, depth := range []int{1, 8, 5000} {
		b.Run("depth="+strconv.Itoa(depth), func(b *testing.B) {
			r, sample := NewRecorder(1000), inMain(Running, recursion(depth)...)
			for b.Loop() {
				r.Add(sample, 1)
			}
		})
	}
}
