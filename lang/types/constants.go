package types

import "math"

// Constant returns the named constant of t, written or built in, or nil.
func (t *Type) Constant(name string) *Constant {
	for _, c := range t.AllConstants() {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// AllConstants returns t's constants, written or built in. The caller must not change the result.
func (t *Type) AllConstants() []*Constant {
	switch t {
	case Integer:
		return integerConstants
	case Float:
		return floatConstants
	case Decimal:
		return decimalConstants
	case MonitorStatics:
		return monitorConstants
	}
	return t.Constants
}

var (
	integerConstants = []*Constant{
		{"MAX", Integer, int64(math.MaxInt64)},
		{"MIN", Integer, int64(math.MinInt64)},
	}
	floatConstants = []*Constant{
		{"E", Float, math.E},
		{"EPSILON", Float, 0x1p-52},
		{"INFINITY", Float, math.Inf(1)},
		{"MAX", Float, math.MaxFloat64},
		{"MIN", Float, 0x1p-1022},
		{"NAN", Float, math.NaN()},
		{"PI", Float, math.Pi},
	}
	decimalConstants = []*Constant{
		{"E", Decimal, "2.718281828459045"},
		{"EPSILON", Decimal, "1e-15"},
		{"INFINITY", Decimal, "Infinity"},
		{"MAX", Decimal, "9.999999999999999e384"},
		{"MIN", Decimal, "1e-398"},
		{"NAN", Decimal, "NaN"},
		{"PI", Decimal, "3.141592653589793"},
	}
	monitorConstants = []*Constant{
		{DieCalled, String, DieCalled},
		{EPLDeleted, String, EPLDeleted},
		{NoListeners, String, NoListeners},
	}
)
