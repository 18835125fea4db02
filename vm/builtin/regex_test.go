package builtin

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/vm/value"
)

func TestICUSyntax(t *testing.T) {
	env := &testEnv{}
	for _, c := range []struct{ pattern, yes, no string }{
		{`[[:alpha:]_]+`, "é_", "1"},
		{`[:digit:]`, "7", "d"},
		{`[[:^space:]]`, "x", " "},
		{`[:a]`, ":", "b"},
		{`\p{Alpha}\P{Digit}\p{Lu}`, "a-É", "a1É"},
		{`[a-z&&[^aeiou]]+`, "xyz", "xa"},
		{`[\w--\d]`, "a", "1"},
		{`[^a[0-9]]`, "b", "5"},
		{`[^a-z&&[^e]]`, "e", "f"},
		{`[]a^]+`, "]^a", "b"},
		{`[^]]`, "a", "]"},
		{`[+-]\[`, "-[", ",["},
		{`[\]\\]+`, `]\`, "["},
		{`\h\H[\v]`, "\tx\n", "\nx\n"},
		{`\Qa.é[\E+`, "a.é[[", "axé["},
		{`\Qa)`, "a)", "a"},
		{`\x{1F600}\u00e9\_`, "😀é_", "😀e_"},
		{`a*+a|b`, "b", "aa"},
		{`(?x) a b # comment`, "ab", "a b"},
		{`(?<x>a)(b)\2\k<x>`, "abba", "abaa"},
		{`(!g)a`, "a", "(!g)a"},
	} {
		for text, want := range map[string]bool{c.yes: true, c.no: false} {
			got, err := env.callOnStrings("matches", text, c.pattern)
			require.NoError(t, err, c.pattern)
			assert.Equal(t, want, got.Bool(), "%q against %s", text, c.pattern)
		}
	}
}

func TestBadPatternsAreQuotedAsWritten(t *testing.T) {
	for _, pattern := range []string{`\h(`, `[a`, `[a&&`, `[[a]`, `*`, `\`, `[\`, `\p{Nonsense}`} {
		_, err := new(testEnv).callOnStrings("search", "a", pattern)
		requireFault(t, err, value.IllegalArgumentException, "`"+pattern+"`")
	}
	_, err := new(testEnv).callOnStrings("search", "a", strings.Repeat("[", 1<<16))
	requireFault(t, err, value.IllegalArgumentException, "[[[...")
}

func TestARunawayMatchIsStopped(t *testing.T) {
	_, err := new(testEnv).callOnStrings("matches", strings.Repeat("a", 80)+"!", `(a|aa)+\1b?`)
	requireFault(t, err, value.IllegalStateException, "took more than 1s")
}

func TestOrdinaryPatternsCopeWithLongText(t *testing.T) {
	got, err := new(testEnv).callOnStrings("matches", strings.Repeat("ab.", 30_000), `(\w|\.)*`)
	require.NoError(t, err)
	assert.True(t, got.Bool())
}

func TestTheRegexCacheIsBounded(t *testing.T) {
	env := &testEnv{}
	for i := range 2 * maxCachedRegexes {
		got, err := env.callOnStrings("matches", "7", strconv.Itoa(i))
		require.NoError(t, err)
		require.Equal(t, i == 7, got.Bool())
	}
	assert.LessOrEqual(t, len(env.scratch.regexes), maxCachedRegexes)
}
