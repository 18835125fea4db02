package builtin

import (
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

var decimalMethods = methods{
	"abs":            decimalUnary(decimal.Decimal.Abs),
	"sqrt":           decimalUnary(decimal.Decimal.Sqrt),
	"cbrt":           decimalUnary(decimal.Decimal.Cbrt),
	"exp":            decimalUnary(decimal.Decimal.Exp),
	"ln":             decimalUnary(decimal.Decimal.Ln),
	"log10":          decimalUnary(decimal.Decimal.Log10),
	"sin":            decimalUnary(decimal.Decimal.Sin),
	"cos":            decimalUnary(decimal.Decimal.Cos),
	"tan":            decimalUnary(decimal.Decimal.Tan),
	"asin":           decimalUnary(decimal.Decimal.Asin),
	"acos":           decimalUnary(decimal.Decimal.Acos),
	"atan":           decimalUnary(decimal.Decimal.Atan),
	"sinh":           decimalUnary(decimal.Decimal.Sinh),
	"cosh":           decimalUnary(decimal.Decimal.Cosh),
	"tanh":           decimalUnary(decimal.Decimal.Tanh),
	"asinh":          decimalUnary(decimal.Decimal.Asinh),
	"acosh":          decimalUnary(decimal.Decimal.Acosh),
	"atanh":          decimalUnary(decimal.Decimal.Atanh),
	"erf":            decimalUnary(decimal.Decimal.Erf),
	"gammal":         decimalUnary(decimal.Decimal.LogGamma),
	"fractionalPart": decimalUnary(decimal.Decimal.FractionalPart),
	"mantissa":       decimalUnary(decimal.Decimal.Mantissa),

	"pow":       decimalBinary(0, decimal.Decimal.Pow),
	"fmod":      decimalBinary(0, decimal.Decimal.Fmod),
	"atan2":     decimalBinary(0, decimal.Decimal.Atan2),
	"nextAfter": decimalBinary(0, decimal.Decimal.NextAfter),
	"nextafter": decimalBinary(0, decimal.Decimal.NextAfter),
	"max":       decimalBinary(1, decimalMax),
	"min":       decimalBinary(1, decimalMin),

	"ceil":         decimalToInteger(decimal.Decimal.Ceil),
	"floor":        decimalToInteger(decimal.Decimal.Floor),
	"round":        decimalToInteger(decimal.Decimal.Round),
	"integralPart": decimalToInteger(decimal.Decimal.Trunc),
	"exponent":     decimalExponent(decimal.Decimal.Exponent),
	"ilogb":        decimalExponent(decimal.Decimal.Ilogb),

	"isNaN":      query(func(d value.Value) value.Value { return value.Bool(d.Decimal().IsNaN()) }),
	"isInfinite": query(func(d value.Value) value.Value { return value.Bool(d.Decimal().IsInf()) }),
	"isFinite":   query(func(d value.Value) value.Value { return value.Bool(d.Decimal().IsFinite()) }),
	"toFloat":    query(func(d value.Value) value.Value { return value.Float(d.Decimal().Float()) }),
	"toDecimal":  receiver,

	"bitEquals": pure(func(args []value.Value) value.Value {
		return value.Bool(args[0].Decimal().BitEquals(args[1].Decimal()))
	}),
	"scalbn": pure(func(args []value.Value) value.Value {
		return value.Decimal(args[0].Decimal().Scalbn(args[1].Int()))
	}),
	"rand":             decimalRand,
	"formatFixed":      formatter(func(d value.Value, places int) string { return d.Decimal().FormatFixed(places) }),
	"formatScientific": formatter(func(d value.Value, digits int) string { return d.Decimal().FormatScientific(digits) }),
}

func decimalUnary(f func(decimal.Decimal) decimal.Decimal) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Decimal(f(args[0].Decimal())), nil
	}
}

// decimalBinary applies f to args[first] and the next: the receiver and its argument, or a static method's two.
func decimalBinary(first int, f func(a, b decimal.Decimal) decimal.Decimal) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Decimal(f(args[first].Decimal(), args[first+1].Decimal())), nil
	}
}

func decimalToInteger(round func(decimal.Decimal) int64) Func {
	return func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		d := args[0].Decimal()
		if d.IsNaN() {
			return noIntegerResult(def, d.String())
		}
		return value.Int(round(d)), nil
	}
}

func decimalExponent(exponent func(decimal.Decimal) int64) Func {
	return func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		d := args[0].Decimal()
		if !d.IsFinite() {
			return noIntegerResult(def, d.String())
		}
		return value.Int(exponent(d)), nil
	}
}

// decimalMax treats NaN and the two zeros as Go's max does for floats.
func decimalMax(a, b decimal.Decimal) decimal.Decimal {
	if b.IsNaN() || a.Less(b) || a.Equal(b) && a.Signbit() {
		return b
	}
	return a
}

func decimalMin(a, b decimal.Decimal) decimal.Decimal { return decimalMax(a.Neg(), b.Neg()).Neg() }

func decimalRand(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	const digits, scale = 16, 1e16
	limit := args[0].Decimal()
	if !limit.IsFinite() {
		return badRandLimit(limit.String())
	}
	if limit.IsZero() {
		return args[0], nil
	}
	for {
		fraction := decimal.FromInt(env.Random().Int64N(scale)).Scalbn(-digits)
		if d := fraction.Mul(limit); !d.Equal(limit) { // rounding can reach the limit
			return value.Decimal(d), nil
		}
	}
}
