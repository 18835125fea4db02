package types_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestParseName(t *testing.T) {
	sale := types.Declare(types.KindEvent, "shop.Sale", nil)
	declared := map[string]*types.Type{"shop.Sale": sale, "shop.Till": types.Declare(types.KindMonitor, "shop.Till", nil)}
	lookup := func(name string) *types.Type { return declared[name] }

	for name, want := range map[string]*types.Type{
		"float":                              types.Float,
		"com.apama.Channel":                  types.Channel,
		"dictionary<string,any>":             types.DictionaryOf(types.String, types.Any),
		" sequence < optional<shop.Sale> > ": types.OptionalOf(sale).InSequence(),
		"stream<shop.Sale>":                  types.StreamOf(sale),
		"action<>":                           types.ActionOf(nil, nil),
		"action<shop.Sale> returns float":    types.ActionOf([]*types.Type{sale}, types.Float),
		"action<action<> returns any,float>": types.ActionOf([]*types.Type{types.ActionOf(nil, types.Any), types.Float}, nil),
	} {
		got, err := types.ParseName(name, lookup)
		require.NoError(t, err, name)
		assert.Same(t, want, got, name)
	}

	for name, want := range map[string]string{
		"":                           "expected a type in the type name, found its end",
		"shop.Sail":                  `unknown type "shop.Sail"`,
		"shop.Till":                  `unknown type "shop.Till"`,
		"sequence":                   `expected "<" in the type name, found its end`,
		"sequence<float":             `expected "," or ">" in the type name, found its end`,
		"sequence<float,>":           `expected a type in the type name, found ">"`,
		"sequence<>":                 "sequence takes one type, found 0",
		"float>":                     `expected nothing more in the type name, found ">"`,
		"action<> returns":           "expected a type in the type name, found its end",
		"optional<any>":              "any cannot be optional, because it can already be empty",
		"dictionary<float>":          "dictionary takes a key type and a value type, found 1 types",
		"dictionary<listener,float>": "listener cannot be a dictionary key, because it is not comparable",
		strings.Repeat("x", 1<<17):   "a type name is limited to 65536 bytes",
	} {
		_, err := types.ParseName(name, lookup)
		assert.EqualError(t, err, want)
	}
}

func TestParseNameLimitsNesting(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("sequence<", n) + "float" + strings.Repeat(">", n) }
	got, err := types.ParseName(nested(types.MaxNesting), nil)
	require.NoError(t, err)
	assert.Equal(t, nested(types.MaxNesting), got.Name)

	for _, name := range []string{nested(types.MaxNesting + 1), strings.Repeat("action<> returns ", 1001) + "float"} {
		_, err = types.ParseName(name, nil)
		assert.EqualError(t, err, "a type name is limited to 1000 levels of nesting")
	}
}
