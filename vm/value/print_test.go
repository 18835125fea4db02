package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestDocumentedFloats(t *testing.T) {
	for want, f := range map[string]float64{
		"0": 0, "-0": math.Copysign(0, -1), "1": 1, "12.5": 12.5, ".5": .5, "-.002": -.002, ".0002": .0002, "1e-05": 1e-5,
		"100000": 1e5, "1e+06": 1e6, "3200000": 3.2e6, "1700000000.25": 1700000000.25, "1.7e+09": 1.7e9,
		".3333333333333333": 1. / 3, ".30000000000000004": .30000000000000004, "8.845329284667969e-05": 8.845329284667969e-05,
		"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
	} {
		assert.Equal(t, "x"+want, string(AppendFloat([]byte("x"), f)))
	}
}

// layOut applies the rule for floats step by step.
func layOut(f float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	digits := strings.Replace(mantissa, ".", "", 1)
	point, _ := strconv.Atoi(exponent)
	switch point++; {
	case point <= -4 || point > len(digits)+5:
		return mantissa + "e" + exponent
	case point <= 0:
		return "." + strings.Repeat("0", -point) + digits
	case point >= len(digits):
		return digits + strings.Repeat("0", point-len(digits))
	}
	return digits[:point] + "." + digits[point:]
}

func TestFloatShortCutsAreExact(t *testing.T) {
	g := newGenerator(t)
	for range 100_000 {
		in := fmt.Sprintf("%de%d", 1+g.Int64N(int64(math.Pow10(1+g.IntN(18)))), g.IntN(36)-22)
		f, err := strconv.ParseFloat(in, 64)
		require.NoError(t, err)
		printed := string(AppendFloat(nil, f))
		back, err := g.Parse(types.Float, printed)
		if err != nil || printed != layOut(f) || back != Float(f) {
			t.Fatalf("%s prints as %s, want %s, and reads back as %v, %v", in, printed, layOut(f), back.Float(), err)
		}
	}
}

func TestBackReferences(t *testing.T) {
	w := newWorld(t)
	node := w.typ("Node")
	a, b := record(node, String("a")), record(node, String("b"))
	*a.Record().Field(1), *b.Record().Field(1) = sequence(node, b, b), sequence(node, a)
	assert.Equal(t, `Node("a",[Node("b",[@0]),@2])`, ToString(node, a))

	tick, v := w.value("Tick", `Tick("a",1,2)`)
	assert.Equal(t, `[Tick("a",1,2),Tick("a",1,2)]`, ToString(tick.InSequence(), sequence(tick, v, v)))
}

func TestToStringLeavesAStringBare(t *testing.T) {
	assert.Equal(t, `a"b`, ToString(types.String, String(`a"b`)))
	assert.Equal(t, `any(string,"a\"b")`, ToString(types.Any, Wrap(types.String, String(`a"b`))))
}

func TestActionText(t *testing.T) {
	tick, v := newWorld(t).value("Tick", `Tick("a",1,2)`)
	for want, def := range map[string]*types.Action{
		`Tick("a",1,2).f`: {Name: "f", Owner: tick}, "Tick.f": {Name: "f", Owner: tick, Static: true}, "f": {Name: "f"},
	} {
		assert.Equal(t, want, ToString(types.ActionOf(nil, nil), (&Action{def, v}).Value()))
	}
}
