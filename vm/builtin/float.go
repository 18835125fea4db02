package builtin

import (
	"math"
	"strconv"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

var floatMethods = methods{
	"abs":            floatUnary(math.Abs),
	"sqrt":           floatUnary(math.Sqrt),
	"cbrt":           floatUnary(math.Cbrt),
	"exp":            floatUnary(math.Exp),
	"ln":             floatUnary(math.Log),
	"log10":          floatUnary(log10),
	"sin":            floatUnary(math.Sin),
	"cos":            floatUnary(math.Cos),
	"tan":            floatUnary(math.Tan),
	"asin":           floatUnary(math.Asin),
	"acos":           floatUnary(math.Acos),
	"atan":           floatUnary(math.Atan),
	"sinh":           floatUnary(math.Sinh),
	"cosh":           floatUnary(math.Cosh),
	"tanh":           floatUnary(math.Tanh),
	"asinh":          floatUnary(math.Asinh),
	"acosh":          floatUnary(math.Acosh),
	"atanh":          floatUnary(math.Atanh),
	"erf":            floatUnary(math.Erf),
	"gammal":         floatUnary(logGamma),
	"fractionalPart": floatUnary(fractionalPart),
	"mantissa":       floatUnary(mantissa),

	"pow":       floatBinary(0, math.Pow),
	"fmod":      floatBinary(0, math.Mod),
	"atan2":     floatBinary(0, math.Atan2),
	"nextAfter": floatBinary(0, math.Nextafter),
	"nextafter": floatBinary(0, math.Nextafter),
	"max":       floatBinary(1, func(a, b float64) float64 { return max(a, b) }),
	"min":       floatBinary(1, func(a, b float64) float64 { return min(a, b) }),

	"ceil":         floatToInteger(math.Ceil),
	"floor":        floatToInteger(math.Floor),
	"round":        floatToInteger(math.RoundToEven),
	"integralPart": floatToInteger(math.Trunc),
	"exponent":     floatExponent(func(f float64) int { _, e := math.Frexp(f); return e }),
	"ilogb":        floatExponent(math.Ilogb),

	"isNaN":      query(func(f value.Value) value.Value { return value.Bool(math.IsNaN(f.Float())) }),
	"isInfinite": query(func(f value.Value) value.Value { return value.Bool(math.IsInf(f.Float(), 0)) }),
	"isFinite":   query(func(f value.Value) value.Value { return value.Bool(isFinite(f.Float())) }),
	"toDecimal":  query(func(f value.Value) value.Value { return value.Decimal(decimal.FromFloat(f.Float())) }),
	"toFloat":    receiver,

	"bitEquals":        pure(floatBitEquals),
	"scalbn":           pure(floatScale),
	"rand":             floatRand,
	"formatFixed":      formatter(floatFixed),
	"formatScientific": formatter(floatScientific),
}

func floatUnary(f func(float64) float64) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Float(f(args[0].Float())), nil
	}
}

// floatBinary applies f to args[first] and the next: the receiver and its argument, or a static method's two.
func floatBinary(first int, f func(a, b float64) float64) Func {
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Float(f(args[first].Float(), args[first+1].Float())), nil
	}
}

func floatToInteger(round func(float64) float64) Func {
	return func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		switch f := round(args[0].Float()); {
		case math.IsNaN(f):
			return noIntegerResult(def, "NaN")
		case f >= 1<<63:
			return value.Int(math.MaxInt64), nil
		default:
			return value.Int(int64(max(f, math.MinInt64))), nil
		}
	}
}

func floatExponent(exponent func(float64) int) Func {
	return func(_ Env, def *types.Action, args []value.Value) (value.Value, error) {
		f := args[0].Float()
		if !isFinite(f) {
			return noIntegerResult(def, floatText(f))
		}
		return intValue(exponent(f)), nil
	}
}

func noIntegerResult(def *types.Action, number string) (value.Value, error) {
	return throw(value.ArithmeticException, "%s of %s is not an integer", def.Name, number)
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func floatText(f float64) string { return string(value.AppendFloat(nil, f)) }

// log10 is exact for powers of ten, which math.Log10 is not.
func log10(f float64) float64 {
	log := math.Log(f) * math.Log10E
	if whole := math.Round(log); isFinite(log) && math.Pow10(int(whole)) == f {
		return whole
	}
	return log
}

func logGamma(f float64) float64 {
	log, _ := math.Lgamma(f)
	return log
}

func fractionalPart(f float64) float64 {
	if math.IsInf(f, 0) {
		return math.Copysign(0, f)
	}
	_, fraction := math.Modf(f)
	return fraction
}

func mantissa(f float64) float64 {
	m, _ := math.Frexp(f)
	return m
}

// floatBitEquals counts all NaNs as one, since the sign of a computed NaN depends on the processor.
func floatBitEquals(args []value.Value) value.Value {
	a, b := args[0].Float(), args[1].Float()
	return value.Bool(math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b))
}

func floatScale(args []value.Value) value.Value {
	const beyondAnyFloat = 1 << 12
	return value.Float(math.Ldexp(args[0].Float(), int(min(max(args[1].Int(), -beyondAnyFloat), beyondAnyFloat))))
}

func floatRand(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	limit := args[0].Float()
	if !isFinite(limit) {
		return badRandLimit(floatText(limit))
	}
	if limit == 0 {
		return args[0], nil
	}
	for {
		if f := env.Random().Float64() * limit; f != limit { // rounding can reach the limit
			return value.Float(f), nil
		}
	}
}

// formatter makes a method that writes a number with as many digits as its argument says.
func formatter(format func(number value.Value, digits int) string) Func {
	const longestWholePart = 400
	return func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		digits := max(args[1].Int(), 0)
		if digits > value.MaxBytes-longestWholePart {
			return value.Value{}, value.TooLarge("string")
		}
		return value.String(format(args[0], int(digits))), nil
	}
}

func floatFixed(f value.Value, places int) string { return formatFloat(f.Float(), 'f', places) }

func floatScientific(f value.Value, digits int) string {
	return formatFloat(f.Float(), 'e', max(digits-1, 0))
}

func formatFloat(f float64, format byte, places int) string {
	if !isFinite(f) {
		return floatText(f)
	}
	return strconv.FormatFloat(f, format, places, 64)
}
