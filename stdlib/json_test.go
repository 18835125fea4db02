package stdlib

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestJSONIsRewrittenInOneForm(t *testing.T) {
	for text, want := range map[string]string{
		` { "b" : [ ], "a" : { } } `: `{"a":{},"b":[]}`,
		`{"a":1,"a":2}`:              `{"a":2}`,
		`[1e2,0.1,-0.0,1e300,1e-9]`:  `[100.0,0.1,-0.0,1e+300,1e-9]`,
		`9223372036854775807`:        `9223372036854775807`,
		`9223372036854775808`:        `9223372036854775808.0`,
		`"\u00e9\ud83d\ude00\n<\/"`:  `"é😀\n</"`,
		`[null,true,false]`:          `[null,true,false]`,
		nested(types.MaxNesting):     nested(types.MaxNesting),
	} {
		v, err := fromJSON(text)
		require.NoError(t, err, text)
		got, err := toJSON(v)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
}

func TestBadJSONIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		" ":                          "the text is empty",
		`[1,`:                        "unexpected EOF",
		`[1`:                         "unexpected EOF",
		`{"a" 1}`:                    "bad JSON at byte 5",
		`{"a":}`:                     "bad JSON",
		`{1:2}`:                      "bad JSON at byte 1",
		`[1,]`:                       "bad JSON",
		`]`:                          "bad JSON at byte 0",
		`1e999`:                      "too large for a float",
		`1 1`:                        "more text follows",
		nested(types.MaxNesting + 1): "1000 levels",
	} {
		_, err := fromJSON(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestJSONOfAwkwardValues(t *testing.T) {
	text, err := toJSON(value.Wrap(types.Float, value.Float(math.Inf(-1))))
	require.NoError(t, err)
	assert.Equal(t, `"-Infinity"`, text)

	for source, want := range map[string]string{
		`{any(integer,1):any(),any(string,"1"):any()}`: "duplicate",
		`{any(sequence<integer>,[]):any()}`:            "a key in JSON must be",
	} {
		v, err := new(value.Parser).Parse(jsonObject, source)
		require.NoError(t, err)
		_, err = toJSON(value.Wrap(jsonObject, v))
		assert.ErrorContains(t, err, want)
	}
}
