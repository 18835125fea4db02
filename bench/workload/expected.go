package workload

// These work from the input's rows, with no listeners, timers or windows, so that they share no mistake with an engine.

func expectPrices(in *Input, steps int) (want Tally) {
	for i := range steps {
		want.add(in.Row(i).Price)
	}
	return want
}

func expectStages(in *Input, steps int) Tally {
	want := expectPrices(in, steps)
	want.Sum += float64(stages * steps)
	return want
}

func expectOrders(in *Input, steps int) (want Tally) {
	for i := range steps {
		if delay := int(in.fillDelay[i%Period]); delay > 0 && i+delay < steps {
			want.add(in.Row(i).Price)
		} else {
			want.Timeouts++
		}
	}
	return want
}

// expectMeans takes each mean as the difference of two running totals.
func expectMeans(in *Input, steps int) (want Tally) {
	seen := make([]int, len(in.Symbols))
	totals := make([][meanWindow + 1]float64, len(in.Symbols))
	for i := range steps {
		row := in.Row(i)
		seen[row.Symbol]++
		n, after := seen[row.Symbol], &totals[row.Symbol]
		size := min(n, meanWindow)
		after[n%len(after)] = after[(n-1)%len(after)] + row.Price
		want.add((after[n%len(after)] - after[(n-size)%len(after)]) / float64(size))
	}
	return want
}

// expectVolumes has the ticks of one millisecond leave together, before that moment's arrivals, with one output for
// each symbol among them.
func expectVolumes(in *Input, steps int) (want Tally) {
	const span = volumeWindow * ticksPerMilli
	volumes := make([]int64, len(in.Symbols))
	reported := make([]int, len(in.Symbols))
	for first := 0; first < steps+span; first += ticksPerMilli {
		end := min(first-span+ticksPerMilli, steps)
		for i := max(first-span, 0); i < end; i++ {
			volumes[in.Row(i).Symbol] -= int64(in.Row(i).Volume)
		}
		for i := max(first-span, 0); i < end; i++ {
			if symbol := in.Row(i).Symbol; reported[symbol] != first {
				reported[symbol] = first
				want.add(float64(volumes[symbol]))
			}
		}
		for i := first; i < min(first+ticksPerMilli, steps); i++ {
			row := in.Row(i)
			volumes[row.Symbol] += int64(row.Volume)
			want.add(float64(volumes[row.Symbol]))
		}
	}
	return want
}
