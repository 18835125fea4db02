package parser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/lang/ast"
)

func TestExpressions(t *testing.T) {
	for source, want := range map[string]string{
		"a or b xor c and d":  "(a or (b xor (c and d)))",
		"a and b xor c or d":  "(((a and b) xor c) or d)",
		"not a = b and not c": "((not (a = b)) and (not c))",
		"not not a":           "(not (not a))",
		"a = not b":           "(a = (not b))",
		"a = b != c < d":      "(((a = b) != c) < d)",
		"a <= b >= c > d":     "(((a <= b) >= c) > d)",
		"a < b << c + d":      "(a < (b << (c + d)))",
		"a >> b << c > d":     "(((a >> b) << c) > d)",
		"a - b + c * d":       "((a - b) + (c * d))",
		"a / b % c * d":       "(((a / b) % c) * d)",
		"(a + b) * c":         "((a + b) * c)",
		"-a * +b":             "((- a) * (+ b))",
		"a-1":                 "(a - 1)",
		"a--b++c":             "((a - (- b)) + (+ c))",
		"-2.0.abs()":          "(- Call{Fn:Select{X:2f Name:abs}})",

		"<integer> v * 2":        "(Cast{Type:<integer> X:v} * 2)",
		"<string> d.get(k)":      "Cast{Type:<string> X:Call{Fn:Select{X:d Name:get} Args:[k]}}",
		"<A>a-<b.B>-b":           "(Cast{Type:<A> X:a} - Cast{Type:<b.B> X:(- b)})",
		"<sequence<string>> v":   "Cast{Type:Type{Name:sequence Args:[<string>]} X:v}",
		"<action<string> > v":    "Cast{Type:Type{Name:action Args:[<string>]} X:v}",
		"a < <integer> b":        "(a < Cast{Type:<integer> X:b})",
		"f()(x)[i]":              "Index{X:Call{Fn:Call{Fn:f} Args:[x]} Index:i}",
		".a.B(1, 2)":             "Call{Fn:Select{X:Select{Name:a} Name:B} Args:[1 2]}",
		"#event.#to + $a + _":    "((Select{X:event Name:to} + $a) + _)",
		"currentTime + self.n":   "(currentTime + Select{X:self Name:n})",
		"monitor.DIE_CALLED":     "Select{X:monitor Name:DIE_CALLED}",
		"context.current()":      "Call{Fn:Select{X:context Name:current}}",
		"any()":                  "Call{Fn:<any>}",
		"any(string, s)":         "Call{Fn:<any> Args:[<string> s]}",
		"float.PI":               "Select{X:<float> Name:PI}",
		"location(a, b, c, d)":   "Call{Fn:<location> Args:[a b c d]}",
		"optional<float>(x)":     "Call{Fn:Type{Name:optional Args:[<float>]} Args:[x]}",
		"sequence<A>.parse(s)":   "Call{Fn:Select{X:Type{Name:sequence Args:[<A>]} Name:parse} Args:[s]}",
		"new a /* b */ . #all":   "New{Type:<a.all>}",
		"(new listener).quit":    "Select{X:New{Type:<listener>} Name:quit}",
		"new action<> returns A": "New{Type:Type{Name:action Result:<A>}}",
		"[[], [1, true]]":        "SeqLit{Elems:[SeqLit{} SeqLit{Elems:[1 true]}]}",
		"{1: {}, k: false}":      "DictLit{Keys:[1 k] Values:[DictLit{} false]}",
		"by.join(call, where)":   "Call{Fn:Select{X:by Name:join} Args:[call where]}",

		"010 + 0x1f + 0xC0Dd":    "((10 + 31) + 49373)",
		"9223372036854775807":    "9223372036854775807",
		"0x7fffffffffffffff":     "9223372036854775807",
		"-9223372036854775808":   "-9223372036854775808",
		"[7., .25, 3e2, 4.e2]":   "SeqLit{Elems:[7f 0.25f 300f 400f]}",
		"[.5e+03, 3E-1, 0e999]":  "SeqLit{Elems:[500f 0.3f 0f]}",
		"[5e-324, 1.7e308]":      "SeqLit{Elems:[5e-324f 1.7e+308f]}",
		"[2.5d, 1e3d, 7.d, .5d]": "SeqLit{Elems:[2.5d 1e3d 7.d .5d]}",
		"1e-398d":                "1e-398d",
		"9.999999999999999e384d": "9.999999999999999e384d",
		"3.*x":                   "(3f * x)",
		"6.rand":                 "Select{X:6 Name:rand}",
		"2.exp + 2.div":          "(Select{X:2 Name:exp} + Select{X:2 Name:div})",
		"1.5d.abs":               "Select{X:1.5d Name:abs}",
		`"\"\\\n\t\r é // /*"`:   `"\"\\\n\t\r é // /*"`,
	} {
		t.Run(source, func(t *testing.T) {
			value := statementsOf(mustParse(t, inAction("x := "+source+";")))[0].(*ast.Assign).Value
			assert.Equal(t, want, dump(value))
			assert.Len(t, source, int(value.Where().End-value.Where().Start), "the span covers the expression")
		})
	}
}

func TestPatternPrecedence(t *testing.T) {
	for source, want := range map[string]string{
		"all P() -> Q()":              "((all P) -> Q)",
		"P() -> Q() -> R()":           "((P -> Q) -> R)",
		"all P() and not Q()":         "((all P) and (not Q))",
		"P() -> Q() or R()":           "(P -> (Q or R))",
		"P() or Q() xor R() and S()":  "(P or (Q xor (R and S)))",
		"P() and Q() xor R() or S()":  "(((P and Q) xor R) or S)",
		"P() -> Q() within(t)":        "(P -> Within{X:Q Seconds:t})",
		"all not P() within(t)":       "(all (not Within{X:P Seconds:t}))",
		"(P() -> Q()) within(t)":      "Within{X:(P -> Q) Seconds:t}",
		"P() -> all (Q() or R())":     "(P -> (all (Q or R)))",
		"not P() and all wait(t + u)": "((not P) and (all Wait{Seconds:(t + u)}))",
	} {
		on := statementsOf(mustParse(t, inAction("on "+source+" {}")))[0].(*ast.ExprStmt).X.(*ast.On)
		brief := strings.NewReplacer("Template{Type:P}", "P", "Template{Type:Q}", "Q", "Template{Type:R}", "R", "Template{Type:S}", "S")
		assert.Equal(t, want, brief.Replace(dump(on.Pattern)), source)
	}
}
