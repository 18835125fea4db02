package parser_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// A golden file is a list of cases, each a source text and then the output expected for it.
const (
	caseMark   = "====\n"
	outputMark = "----\n"
)

type goldenCase struct{ source, want string }

func readGolden(t testing.TB, name string) []goldenCase {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	var cases []goldenCase
	for text := range strings.SplitSeq(string(data), caseMark) {
		source, want, _ := strings.Cut(text, outputMark)
		cases = append(cases, goldenCase{strings.TrimSuffix(source, "\n"), want})
	}
	return cases
}

func runGolden(t *testing.T, name string, output func(t *testing.T, source string) string) {
	t.Helper()
	var updated []string
	for i, c := range readGolden(t, name) {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			got := output(t, c.source) + "\n"
			updated = append(updated, c.source+"\n"+outputMark+got)
			if !*update {
				assert.Equal(t, c.want, got, c.source)
			}
		})
	}
	if *update && !t.Failed() {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", name), []byte(strings.Join(updated, caseMark)), 0o600))
	}
}

func TestDeclarations(t *testing.T) {
	runGolden(t, "declarations.txt", func(t *testing.T, source string) string {
		file := mustParse(t, source)
		requireSound(t, file, nil)
		return dump(file)
	})
}

func TestStatements(t *testing.T) {
	runGolden(t, "statements.txt", func(t *testing.T, source string) string {
		file := mustParse(t, inAction(source))
		requireSound(t, file, nil)
		var lines []string
		for _, s := range statementsOf(file) {
			lines = append(lines, dump(s))
		}
		return strings.Join(lines, "\n")
	})
}

func TestDeclarationErrors(t *testing.T) {
	runGolden(t, "declaration-errors.txt", errorText)
}

func TestStatementErrors(t *testing.T) {
	runGolden(t, "statement-errors.txt", func(t *testing.T, source string) string { return errorText(t, inAction(source)) })
}

func errorText(t *testing.T, source string) string {
	file, errs := parse(source)
	requireSound(t, file, errs)
	require.NotEmpty(t, errs, source)
	if file.Incomplete {
		return errs.Error() + "\n(incomplete)"
	}
	return errs.Error()
}

func TestSlipsAreReadAsMeant(t *testing.T) {
	for slip, meant := range map[string]string{
		"x := a == b && !c || d <> e;":    "x := a = b and not c or d != e;",
		"x = a or b;":                     "x := a or b;",
		"integer n = 1;":                  "integer n := 1;",
		"a.n *= b + 1;":                   "a.n := a.n * (b + 1);",
		"n++; --m;":                       "n := n + 1; m := m - 1;",
		"x := ['a', “b”,];":               `x := ["a", "b"];`,
		"x := new a.T();":                 "x := new a.T;",
		"x := new a.T(1);":                "x := a.T(1);",
		"if a {} elif b {} else {}":       "if a {} else if b {} else {}",
		"if a return; else f();":          "if a { return; } else { f(); }",
		"f()\ng()":                        "f(); g();",
		"T event := 1; event := to.size;": "T #event := 1; #event := #to.size;",
		"string[] names;":                 "sequence<string> names;",
		"on all T as t {};":               "on all T() as t {}",
	} {
		file, errs := parse(inAction(slip))
		assert.NotEmpty(t, errs, slip)
		assert.False(t, file.Incomplete, slip)
		want := mustParse(t, inAction(meant))
		assert.Equal(t, dump(want), dump(file), slip)
	}
}

func TestRecoveryKeepsWhatIsAroundAnError(t *testing.T) {
	file, _ := parse("event A { integer ; float f; } monitor M { action a() { f(); g(; h(); } } event B {}")
	want := mustParse(t, "event A { float f; } monitor M { action a() { f(); h(); } } event B {}")
	assert.Equal(t, dump(want.Decls), dump(file.Decls))
}
