package connect

import (
	"net/url"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		filter, topic string
		loose, strict bool
	}{
		{"a/b", "a/b", true, true}, {"a/b", "a", false, false}, {"a", "a/b", false, false},
		{"a/+", "a/b", true, true}, {"a/+", "a/b/c", false, false}, {"+/c", "a/b", false, false},
		{"a/#", "a/b/c", true, true}, {"a/#", "a", true, false}, {"a/#", "b/a", false, false},
	} {
		assert.Equal(t, c.loose, Syntax{"/", "+", "#", false}.matches(c.filter, c.topic), c)
		assert.Equal(t, c.strict, Syntax{"/", "+", "#", true}.matches(c.filter, c.topic), c)
	}
}

func TestAnyTextIsOneLevelAndCanBeHadBack(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.StringMatching(`[.*>%$ a0-9]{0,8}`), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	for seed := range 500 {
		text := texts.Example(seed)
		level := string(Syntax{".", "*", ">", true}.appendEscaped(nil, text))
		require.False(t, strings.ContainsAny(level, ".*>$ ") || strings.ContainsFunc(level, unicode.IsControl), level)
		back, err := url.PathUnescape(level)
		require.NoError(t, err)
		require.Equal(t, text, back)
	}
}
