package builtin

import (
	"strconv"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/decimal"
	"github.com/weir-epl/weir/vm/value"
)

var booleanMethods = methods{
	"toString": query(func(b value.Value) value.Value { return value.String(strconv.FormatBool(b.Bool())) }),
}

var integerMethods = methods{
	"abs":       query(func(i value.Value) value.Value { return value.Int(max(i.Int(), -i.Int())) }),
	"max":       pure(func(args []value.Value) value.Value { return value.Int(max(args[1].Int(), args[2].Int())) }),
	"min":       pure(func(args []value.Value) value.Value { return value.Int(min(args[1].Int(), args[2].Int())) }),
	"toFloat":   query(func(i value.Value) value.Value { return value.Float(float64(i.Int())) }),
	"toDecimal": query(func(i value.Value) value.Value { return value.Decimal(decimal.FromInt(i.Int())) }),
	"pow":       integerPow,
	"rand":      integerRand,
	"toString": func(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.String(strconv.FormatInt(args[0].Int(), 10)), nil
	},
	"getUnique": func(env Env, _ *types.Action, _ []value.Value) (value.Value, error) {
		return value.Int(env.UniqueID()), nil
	},
	"incrementCounter": func(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
		return value.Int(env.IncrementCounter(args[1].Str())), nil
	},
}

func integerPow(_ Env, _ *types.Action, args []value.Value) (value.Value, error) {
	base, exponent := args[0].Int(), args[1].Int()
	if exponent < 0 {
		return throw(value.ArithmeticException, "an integer cannot be raised to the negative power %d; use a float", exponent)
	}
	result := int64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result *= base
		}
		base *= base
	}
	return value.Int(result), nil
}

func integerRand(env Env, _ *types.Action, args []value.Value) (value.Value, error) {
	switch limit := args[0].Int(); {
	case limit > 0:
		return value.Int(env.Random().Int64N(limit)), nil
	case limit < 0:
		return value.Int(-int64(env.Random().Uint64N(-uint64(limit)))), nil
	}
	return badRandLimit("0")
}

func badRandLimit(limit string) (value.Value, error) {
	return throw(value.ArithmeticException, "rand cannot pick a number between 0 and %s", limit)
}
