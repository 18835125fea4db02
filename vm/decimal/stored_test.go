package decimal

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFromOrderKeyUndoesOrderKey(t *testing.T) {
	numbers, random := []Decimal{0, Min, Max, One, Inf, NaN}, rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		numbers = append(numbers, pack(0, random.Uint64N(pow10[1+random.IntN(precision)]), minExp+random.IntN(maxExp-minExp+1)))
	}
	for _, magnitude := range numbers {
		for _, d := range []Decimal{magnitude, magnitude.Neg()} {
			back := FromOrderKey(d.OrderKey())
			require.True(t, d.Valid() && back.Valid(), "%v", d)
			require.Equal(t, d.OrderKey(), back.OrderKey(), "%v", d)
		}
	}
	require.False(t, (Max + 1).Valid())
}
