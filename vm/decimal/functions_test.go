package decimal

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each value was worked out to 70 digits and then rounded.
func TestFunctionsAreRightToTheLastDigit(t *testing.T) {
	cases := map[string]map[string]string{
		"Sqrt":     {"2": "1.414213562373095"},
		"Cbrt":     {"-2": "-1.259921049894873", "1e-398": "2.154434690031884e-133"},
		"Exp":      {"5e-16": "1.000000000000001", "886": "6.094119502823301e384", "-916": "2e-398"},
		"Ln":       {"1.000000000000001": "9.999999999999995e-16", "1e-398": "-916.4288670116302"},
		"Log10":    {"2": "0.3010299956639812", "0.9999999999999999": "-4.342944819032518e-17"},
		"Sin":      {"1": "0.8414709848078965", "9.999999999999999e384": "0.1094503281143336"},
		"Cos":      {"-100": "0.8623188722876839", "1e22": "0.5232147853951389"},
		"Tan":      {"1.570796326794897": "-2626266436731868", "2e-8": "2.000000000000000e-8"},
		"Asin":     {"0.9999999999999999": "1.570796312652761", "-0.3": "-0.3046926540153975"},
		"Acos":     {"0.9999999999999999": "1.414213562373095e-8", "-0.3": "1.875488980810294"},
		"Atan":     {"0.5": "0.4636476090008061", "-1e300": "-1.570796326794897"},
		"Sinh":     {"3e-7": "3.000000000000045e-7", "-887": "-8.282767152491226e384"},
		"Cosh":     {"2": "3.762195691083631"},
		"Tanh":     {"3e-7": "2.999999999999910e-7", "-5": "-0.9999092042625951"},
		"Asinh":    {"3e-7": "2.999999999999955e-7", "-1e384": "-884.8858228902735"},
		"Acosh":    {"1.000000000000001": "4.472135954999579e-8", "1e384": "884.8858228902735"},
		"Atanh":    {"3e-7": "3.000000000000090e-7", "-0.9999999999999999": "-18.76725433423234"},
		"Erf":      {"1e-390": "1.12837917e-390", "0.5": "0.5204998778130465", "-5.5": "-0.9999999999999926"},
		"LogGamma": {"0.5": "0.5723649429247001", "1.000000000000001": "-5.772156649015320e-16", "-2.5": "-0.05624371649767405", "1e300": "6.897755278982137e302"},
	}
	for _, f := range unaryFunctions() {
		assert.NotEmpty(t, cases[f.name], f.name)
		for argument, want := range cases[f.name] {
			assert.Equal(t, number(t, want).String(), f.decimal(number(t, argument)).String(), "%s(%s)", f.name, argument)
		}
	}
}

type unaryFunction struct {
	name    string
	decimal func(Decimal) Decimal
	float   func(float64) float64
}

func unaryFunctions() []unaryFunction {
	logGamma := func(x float64) float64 {
		if math.IsInf(x, 0) {
			return math.Inf(1) // as in C; Go keeps the sign
		}
		y, _ := math.Lgamma(x)
		return y
	}
	return []unaryFunction{
		{"Sqrt", Decimal.Sqrt, math.Sqrt}, {"Cbrt", Decimal.Cbrt, math.Cbrt},
		{"Exp", Decimal.Exp, math.Exp}, {"Ln", Decimal.Ln, math.Log}, {"Log10", Decimal.Log10, math.Log10},
		{"Sin", Decimal.Sin, math.Sin}, {"Cos", Decimal.Cos, math.Cos}, {"Tan", Decimal.Tan, math.Tan},
		{"Asin", Decimal.Asin, math.Asin}, {"Acos", Decimal.Acos, math.Acos}, {"Atan", Decimal.Atan, math.Atan},
		{"Sinh", Decimal.Sinh, math.Sinh}, {"Cosh", Decimal.Cosh, math.Cosh}, {"Tanh", Decimal.Tanh, math.Tanh},
		{"Asinh", Decimal.Asinh, math.Asinh}, {"Acosh", Decimal.Acosh, math.Acosh}, {"Atanh", Decimal.Atanh, math.Atanh},
		{"Erf", Decimal.Erf, math.Erf}, {"LogGamma", Decimal.LogGamma, logGamma},
	}
}

func assertLikeFloat(t *testing.T, want float64, got Decimal, operands ...any) {
	t.Helper()
	if want == 0 || math.IsNaN(want) || math.IsInf(want, 0) {
		assert.Equal(t, FromFloat(want).String(), got.String(), "%v", operands)
	} else {
		assert.InEpsilon(t, want, got.Float(), 1e-13, "%v", operands)
	}
}

func TestSpecialCasesFollowFloats(t *testing.T) {
	values := []float64{math.NaN()}
	for _, v := range []float64{0, 0.5, 1, 2, 3, 7.5, math.Inf(1)} {
		values = append(values, v, -v)
	}
	operators := []struct {
		name    string
		decimal func(a, b Decimal) Decimal
		float   func(a, b float64) float64
	}{
		{"Add", Decimal.Add, func(a, b float64) float64 { return a + b }},
		{"Sub", Decimal.Sub, func(a, b float64) float64 { return a - b }},
		{"Mul", Decimal.Mul, func(a, b float64) float64 { return a * b }},
		{"Div", Decimal.Div, func(a, b float64) float64 { return a / b }},
		{"Fmod", Decimal.Fmod, math.Mod}, {"Pow", Decimal.Pow, math.Pow}, {"Atan2", Decimal.Atan2, math.Atan2},
	}
	for _, a := range values {
		for _, f := range unaryFunctions() {
			assertLikeFloat(t, f.float(a), f.decimal(FromFloat(a)), f.name, a)
		}
		for _, b := range values {
			for _, op := range operators {
				assertLikeFloat(t, op.float(a, b), op.decimal(FromFloat(a), FromFloat(b)), op.name, a, b)
			}
		}
	}
}

func TestPow(t *testing.T) {
	for _, c := range [][3]string{
		{"1.5", "5", "7.59375"},
		{"-15", "-5", "-1.316872427983539e-6"},
		{"10", "1.5", "31.62277660168379"},
		{"10", "384", "1e384"},
		{"0.5", "23", "1.192092895507812e-7"}, // a tie
		{"0.25", "11.5", "1.192092895507812e-7"},
		{"1.000000000000001", "1e15", "2.718281828459044"},
		{"9e384", "199", "Infinity"},
		{"1e-398", "-199", "Infinity"},
		{"2", "-1e300", "0"},
	} {
		assert.Equal(t, c[2], number(t, c[0]).Pow(number(t, c[1])).String(), c)
	}
}

// These identities miss by just the digits that Apama's results miss by.
func TestRoundsAsApamaDoes(t *testing.T) {
	two := FromInt(2)
	rightAngle := Pi.Div(two)
	for want, got := range map[string]Decimal{
		"0.9999999999999999":     One.Exp().Ln(),
		"6.192313216916398e-16":  rightAngle.Cos(),
		"2.384626433832795e-16":  Pi.Sin(),
		"-2.384626433832795e-16": Pi.Tan(),
		"1.423060349250807e-16":  Pi.Mul(FromInt(3)).Div(two).Cos(),
		"1":                      One.Atan().Tan(),
		"2.000000000000002":      two.Atan().Tan(),
		"1.570796326794897":      rightAngle.Sin().Asin(),
		"1.570796326794896":      rightAngle.Cos().Acos(),
		"89.99999999999996":      rightAngle.Div(Pi).Mul(FromInt(180)),
	} {
		assert.Equal(t, want, got.String())
	}
}
