package decimal

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func number(t testing.TB, text string) Decimal {
	t.Helper()
	d, ok := Parse(text)
	require.True(t, ok, text)
	return d
}

func TestNamedValues(t *testing.T) {
	for d, want := range map[Decimal]string{
		0: "0", One: "1", E: "2.718281828459045", Pi: "3.141592653589793", Epsilon: "1e-15",
		Min: "1e-398", Max: "9.999999999999999e384", Inf: "Infinity", NaN: "NaN", NaN.Neg(): "NaN",
	} {
		assert.Equal(t, want, d.String())
	}
}

func TestTextForm(t *testing.T) {
	zeros := strings.Repeat("0", 100_000)
	for text, want := range map[string]string{
		"1.0": "1", "12.50": "12.5", ".5": "0.5", "5.": "5", "+2.5d": "2.5", "-0.002": "-0.002", "-0.0": "0", "-inFINity": "-Infinity",
		"0.0002": "0.0002", "0.00001": "1e-5", "0.00000625": "6.25e-6", "1E3": "1000", "1e+5": "100000",
		"1000000": "1e6", "3200000": "3200000", "1700000000": "1.7e9", "1700000000.25": "1700000000.25",
		"-Infinity": "-Infinity", "1e385": "Infinity", "9.9999999999999995e384": "Infinity",
		"5e-399": "0", "5.1e-399": "1e-398", "0e999": "0",
		"1e99999999999999999999": "Infinity", "-1e-99999999999999999999": "0",
		"1.0000000000000005" + zeros:       "1",
		"1.0000000000000005" + zeros + "1": "1.000000000000001",
		"0." + zeros + "7e100001":          "7",
		"7" + zeros + "e-100000":           "7",
	} {
		assert.Equal(t, want, number(t, text).String())
	}
}

func TestParseRefusesOtherText(t *testing.T) {
	for _, text := range []string{"", "-", ".", "d", "e5", "1e", "1e+", "1.2.3", "1e2.5", "--1", "-+1", " 1", "1 ", "1dd", "0x10", "1_0", "Inf"} {
		_, ok := Parse(text)
		assert.False(t, ok, text)
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		text              string
		count             int
		fixed, scientific string
	}{
		{"314.159", 3, "314.159", "3.14e+02"},
		{"0.125", 2, "0.12", "1.2e-01"},
		{"9.996", 2, "10.00", "1.0e+01"},
		{"-0.0001", 2, "-0.00", "-1.0e-04"},
		{"0", 2, "0.00", "0.0e+00"},
		{"25e2", 0, "2500", "2e+03"},
		{"1.5", -1, "2", "2e+00"},
		{"1e-300", 4, "0.0000", "1.000e-300"},
		{"-Infinity", 2, "-Infinity", "-Infinity"},
	} {
		assert.Equal(t, c.fixed, number(t, c.text).FormatFixed(c.count))
		assert.Equal(t, c.scientific, number(t, c.text).FormatScientific(c.count))
	}
}

func TestFromIntAndFloat(t *testing.T) {
	for want, d := range map[string]Decimal{
		"-7": FromInt(-7), "-9223372036854776000": FromInt(math.MinInt64), "12345678901234560": FromInt(12345678901234565),
		"0.1": FromFloat(0.1), "0.3": FromFloat(0.30000000000000004), "4.940656458412465e-324": FromFloat(5e-324),
		"0": FromFloat(math.Copysign(0, -1)), "-Infinity": FromFloat(math.Inf(-1)), "NaN": FromFloat(math.NaN()),
	} {
		assert.Equal(t, want, d.String())
	}
}

func TestScale(t *testing.T) {
	d := number(t, "-123.5")
	assert.Equal(t, int64(3), d.Exponent())
	assert.Equal(t, int64(2), d.Ilogb())
	assert.Equal(t, "-0.1235", d.Mantissa().String())
	assert.Equal(t, "-0.5", d.FractionalPart().String())
	assert.Equal(t, "-1.235", d.Scalbn(-2).String())
	assert.Equal(t, "-Infinity", d.Scalbn(math.MaxInt64).String())
	assert.Equal(t, "-0.0", d.Scalbn(math.MinInt64).FormatFixed(1))
	assert.Equal(t, "0.9999999999999999", One.NextAfter(0).String())
	assert.Equal(t, "1.000000000000001", One.NextAfter(Inf).String())
}

func TestSpecialValuesInComparisons(t *testing.T) {
	assert.True(t, NaN.BitEquals(NaN.Neg()))
	assert.False(t, Decimal(0).BitEquals(Decimal(0).Neg()))
	assert.True(t, One.BitEquals(number(t, "1.00")))
	assert.False(t, NaN.Equal(NaN) || NaN.Less(One) || One.Less(NaN))
	assert.True(t, Inf.Neg().Less(Max.Neg()) && Max.Less(Inf))
	assert.Equal(t, []int64{math.MaxInt64, math.MinInt64, 0}, []int64{Inf.Floor(), Inf.Neg().Round(), NaN.Ceil()})
}

func TestCommonOperationsDoNotAllocate(t *testing.T) {
	buf := make([]byte, 0, maxTextLen)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		d, _ := Parse("1.234567890123456789e-30")
		d = d.Add(Pi).Mul(E).Div(Pi).Sub(One).Sqrt().Fmod(E).Mul(Epsilon)
		buf = FromFloat(d.Float()).Append(buf[:0])
	}))
}

func BenchmarkOperations(b *testing.B) {
	for _, operands := range [][3]string{{"prices", "101.25", "99.75"}, {"mixed", "101.25", "8"}, {"full", "31.41592653589793", "2.718281828459045"}} {
		x, y := number(b, operands[1]), number(b, operands[2])
		for _, op := range []struct {
			name string
			run  func(Decimal, Decimal) Decimal
		}{{"Add", Decimal.Add}, {"Sub", Decimal.Sub}, {"Mul", Decimal.Mul}, {"Div", Decimal.Div}, {"Pow", Decimal.Pow}} {
			b.Run(op.name+"/"+operands[0], func(b *testing.B) {
				for b.Loop() {
					op.run(x, y)
				}
			})
		}
	}
}

func BenchmarkText(b *testing.B) {
	buf := make([]byte, 0, maxTextLen)
	for b.Loop() {
		d, _ := Parse("1234.56")
		buf = d.Append(buf[:0])
	}
}

func BenchmarkFunctions(b *testing.B) {
	x := number(b, "0.7182818284590452")
	for _, f := range unaryFunctions() {
		b.Run(f.name, func(b *testing.B) {
			for b.Loop() {
				f.decimal(x)
			}
		})
	}
}
