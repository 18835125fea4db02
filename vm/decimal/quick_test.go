package decimal

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestQuickSinAgreesWithWideArithmetic(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	const count = 1500
	decided := 0
	for i := range count {
		d := pack(Decimal(g.Uint64()).sign(), max(g.coefficient(), 1), -8-g.IntN(15))
		if i%3 == 0 { // nearly all of it cancels
			d = Pi.Mul(FromInt(g.Int64N(4000) + 1)).Div(FromInt(2))
		}
		for quarters := range uint(2) {
			if got, ok := d.quickSin(quarters); ok {
				decided++
				want := d.wide().sin(quarters).narrow()
				require.True(t, want.Equal(got), "%v plus %d quarters gives %v, not %v", d, quarters, got, want)
			}
		}
	}
	assert.Greater(t, decided, 2*count*99/100)
}

func TestQuickExponentialsAgreeWithWideArithmetic(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	const count = 500
	decided := 0
	agree := func(want wide, x, y, got Decimal) {
		decided++
		require.True(t, want.narrow().Equal(got), "%v and %v give %v, not %v", x, y, got, want)
	}
	for range count {
		x := pack(0, max(g.coefficient(), 1), -10-g.IntN(8))
		y := pack(Decimal(g.Uint64()).sign(), g.coefficient(), -15-g.IntN(3))
		logarithm := x.wide().ln()
		if got, ok := y.quickExp(); ok {
			agree(y.wide().exp(), E, y, got)
		}
		if got, ok := x.quickLn(); ok {
			agree(logarithm, x, 0, got)
		}
		if got, ok := x.quickPow(y); ok {
			agree(logarithm.mul(y.wide()).exp(), x, y, got)
		}
	}
	assert.Greater(t, decided, 3*count*9/10)
}

func TestAnEstimateNearATieDecidesNothing(t *testing.T) {
	tie := pair{hi: 1234567890123456}.add(pair{hi: 0.5}).div(1e16)
	_, ok := tie.nearest(pairError)
	assert.False(t, ok)
}
