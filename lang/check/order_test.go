package check_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
)

func TestOrder(t *testing.T) {
	uses := func(statement string) string { return "monitor M { action onload() { " + statement + " } }" }
	for name, tc := range map[string]struct {
		files []string // named a, b, c...
		want  string
	}{
		"independent":          {[]string{`event B {}`, `event A {}`}, "ab"},
		"just before":          {[]string{`event W {}`, `event X { Z z; }`, `event Y {}`, `event Z {}`}, "adbc"},
		"transitive":           {[]string{`event X { Y y; }`, `event Y { Z z; }`, `event Z {}`}, "cba"},
		"several keep order":   {[]string{`event X { Z z; Y y; }`, `event Y {}`, `event Z {}`}, "bca"},
		"cycle":                {[]string{`event X { Z z; }`, `event Y { Z z; }`, `event Z { Y y; W w; }`, `event W {}`}, "dbca"},
		"unused using":         {[]string{`using p.E;`, `package p; event E {}`}, "ba"},
		"constructor":          {[]string{uses(`route p.E();`), `package p; event E {}`}, "ba"},
		"constant":             {[]string{uses(`print E.N;`), `event E { constant string N := ""; }`}, "ba"},
		"template":             {[]string{uses(`on E(n = F.f()) {}`), `event F {}`, `event E { integer n; }`}, "bca"},
		"argument of a call":   {[]string{uses(`E.f().g([F()]);`), `event F {}`, `event E {}`}, "bca"},
		"inside a monitor":     {[]string{uses(`route N.E();`), `monitor N { event E {} action onload() {} }`}, "ba"},
		"variable hides":       {[]string{uses(`string E := ""; print E.toUpper();`), `event E {}`}, "ab"},
		"package before root":  {[]string{`package p; event X { E e; }`, `event E {}`, `package p; event E {}`}, "cab"},
		"own definition":       {[]string{`event X { E e; } event E {}`, `event E {}`}, "ab"},
		"first definition":     {[]string{`event X { E e; }`, `event E {}`, `event E {}`}, "bac"},
		"loaded":               {[]string{`event X { Loaded l; }`, `event Loaded {}`}, "ab"},
		"after a missing name": {[]string{uses(`nowhere(Missing(E()));`), `event E {}`}, "ba"},
	} {
		t.Run(name, func(t *testing.T) {
			s := scope{}
			s.load(t, "lib.mon", `event Loaded {}`)
			files := make([]*ast.File, len(tc.files))
			for i, source := range tc.files {
				files[i] = parse(t, string(rune('a'+i)), source)
			}
			var got strings.Builder
			for _, f := range check.Order(files, s) {
				got.WriteString(f.Source.Name)
			}
			assert.Equal(t, tc.want, got.String())
		})
	}
}

func TestAFaultyFileStillDeclaresItsTypes(t *testing.T) {
	s := scope{}
	unit, errs := s.compile("a.mon", `event A { Missing m; integer n; action f(Missing m) returns Missing { return m; } }
		monitor Limits { constant integer MAX := 3; action onload() { print nothing; } }`)
	require.Len(t, errs, 4)
	s["A"], s["Limits"] = unit.Types[0], unit.Monitors[0].Type

	_, errs = s.compile("b.mon", `monitor B { action onload() {
		on A(m = 1, n = Limits.MAX) as a { integer x := a.m.size + a.f(2); string wrong := a.n; }
	} }`)
	require.Len(t, errs, 1)
	require.Equal(t, "the value for wrong must be string, not integer", errs[0].Message)
}
