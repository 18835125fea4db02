package match

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/vm/value"
)

const samples = 1 << 16 // too many for a branch predictor to learn

// matchOneEach times events that set two fields and have one hit each.
func matchOneEach(b *testing.B, f fixture, first, second int, draw func(*rand.Rand) [2]value.Value) {
	random := rand.New(rand.NewPCG(1, 1))
	inputs := make([][2]value.Value, samples)
	for i := range inputs {
		inputs[i] = draw(random)
	}
	hits, total := make([]*testEntry, 0, 8), 0
	b.ResetTimer()
	for i := range b.N {
		input := &inputs[i%samples]
		*f.event.Field(first), *f.event.Field(second) = input[0], input[1]
		total += len(f.Match(f.event, hits))
	}
	require.Equal(b, b.N, total)
}

func names(count int) []value.Value {
	all := make([]value.Value, count)
	for i := range all {
		all[i] = name(i)
	}
	return all
}

func BenchmarkStringKeys(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			f := populate(b, count, []Test{equal(symbol)}, func(i int) []value.Value { return []value.Value{name(i)} })
			symbols := names(count)
			matchOneEach(b, f, symbol, price, func(r *rand.Rand) [2]value.Value {
				return [2]value.Value{symbols[r.IntN(count)]}
			})
		})
	}
}

func BenchmarkPriceBands(b *testing.B) {
	for _, bands := range []int{10, 10_000} {
		b.Run(fmt.Sprint(bands), func(b *testing.B) {
			f := populate(b, 100*bands, []Test{equal(symbol), band(price)}, func(i int) []value.Value {
				return []value.Value{name(i / bands), value.Float(float64(i % bands)), value.Float(float64(i%bands + 1))}
			})
			symbols := names(100)
			matchOneEach(b, f, symbol, price, func(r *rand.Rand) [2]value.Value {
				return [2]value.Value{symbols[r.IntN(100)], value.Float(r.Float64() * float64(bands))}
			})
		})
	}
}

func BenchmarkTwoKeys(b *testing.B) {
	f := populate(b, 1000, []Test{equal(symbol), equal(volume)}, func(i int) []value.Value {
		return []value.Value{name(i / 10), value.Int(int64(i % 10))}
	})
	symbols := names(100)
	matchOneEach(b, f, symbol, volume, func(r *rand.Rand) [2]value.Value {
		return [2]value.Value{symbols[r.IntN(100)], value.Int(r.Int64N(10))}
	})
}

func BenchmarkLocationGrid(b *testing.B) {
	for _, side := range []int{10, 300} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			f := populate(b, side*side, []Test{equal(area)}, func(i int) []value.Value {
				x, y := float64(i/side), float64(i%side)
				return []value.Value{location(x, y, x+1, y+1)}
			})
			matchOneEach(b, f, area, price, func(r *rand.Rand) [2]value.Value {
				x, y := r.Float64()*float64(side), r.Float64()*float64(side)
				return [2]value.Value{location(x, y, x, y)}
			})
		})
	}
}

// BenchmarkAddMatchRemove opens orders with rising numbers, and fills them in a random order.
func BenchmarkAddMatchRemove(b *testing.B) {
	const open = 20_000
	f, random := byVolume(b, open), rand.New(rand.NewPCG(1, 1))
	numbers, turns := make([]int32, open), make([]uint16, samples)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	for i := range turns {
		turns[i] = uint16(random.IntN(open))
	}
	hits, operands := make([]*testEntry, 0, 8), integers(0)
	b.ResetTimer()
	for i := range b.N {
		number := &numbers[turns[i%samples]]
		*f.event.Field(volume) = value.Int(int64(*number))
		e := f.Match(f.event, hits)[0]
		f.group.Remove(e)
		*number = int32(open + i)
		operands[0] = value.Int(int64(*number))
		if err := f.group.Add(e, operands); err != nil {
			b.Fatal(err)
		}
	}
}
