package compile_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// grammar makes well-typed programs. «x» stands for a random choice among the rule x. The choices that end the
// recursion come before the "|".
var grammar = map[string][]string{
	"int": {"i", "j", "g", "e.n", "e.inner.n", "0", "1", "-1", "2", "7", "32767", "-32768", "70000", "4294967296", "integer.MIN", "|",
		"(«int» + «int»)", "(«int» - «int»)", "(«int» * «int»)", "(«int» / «int»)", "(«int» % «int»)", "(- «int»)", "(not «int»)",
		"(«int» and «int»)", "(«int» or «int»)", "(«int» xor «int»)", "(«int» << 3)", "(«int» >> 1)", "«seq».size()", "«seq»[«int» % 3]",
		"bump(«int», «event»)", "peek(«event»)", "f(«event»)", "«event».n", "«event».twice()", "«string».length()", "d.getOr(«string», «int»)", "d[«string»]",
		"(<integer> «any»)", "(<optional<integer> > «any»).getOr(«int»)"},
	"float": {"x", "e.x", "0.0", "-0.0", "0.1", "1.5", "float.NAN", "|", "(«float» + «float»)", "(«float» - «float»)", "(«float» * «float»)",
		"(«float» / «float»)", "(- «float»)", "(«int»).toFloat()", "(«float»).abs()", "(«float»).sqrt()", "((«float»).toDecimal() * 1.5d).toFloat()"},
	"bool": {"b", "true", "false", "|", "(«int» «cmp» «int»)", "(«int» «cmp» «int»)", "(«float» «cmp» «float»)", "(«string» «cmp» «string»)",
		"(«seq» «cmp» «seq»)", "(«bool» «cmp» «bool»)", "(«event» «cmp» «event»)", "((«float»).toDecimal() «cmp» 1.5d)", "(not «bool»)",
		"(«bool» and «bool»)", "(«bool» or «bool»)", "(«bool» xor «bool»)", "d.hasKey(«string»)"},
	"cmp":    {"=", "!=", "<", "<=", ">", ">=", "|"},
	"string": {"s", "e.s", `""`, `"a"`, `"b"`, "|", "(«string» + «string»)", "(«string» + (««prim»»).toString() + «string»)", "«seq».toString()"},
	"prim":   {"int", "float", "bool", "string", "|"},
	"seq":    {"q", "e.q", "kept.q", "|", "[«int», «int», «int»]", "«seq».clone()", "«event».q"},
	"event":  {"e", "e", "kept", "|", "E(«int», «float», «string», «seq», Inner(«int»))", "«event».clone()", "same(«event»)"},
	"any":    {"a", "|", "(<any> «int»)", "(<any> «string»)", "(<any> «event»)"},
	"block":  {"{ «stmt» }", "|", "{ «stmt» «stmt» «stmt» }", "{ integer j := «int»; «stmt» «stmt» }"},
	"stmt": {"print (««prim»»).toString();", "i := «int»;", "g := «int»;", "x := «float»;", "b := «bool»;", "s := «string»;", "|",
		"print (««prim»»).toString();", "j := j + «int»;", "g := g + «int»;", "a := «any»;", "q := «seq»;", "«seq».append(«int»);", "q[«int» % 3] := «int»;",
		"d[«string»] := «int»;", "d.add(«string», «int»);", "d.remove(«string»);", "for s in d.keys() { i := i + d[s]; «stmt» }", "«event».n := «int»;", "«event».inner.n := «int»;", "e := «event»;", "kept := «event»;",
		"if «bool» «block»", "if «bool» «block» else «block»", "for i in «seq».clone() «loop»", "for g in [1, 2] «loop»",
		"{ integer k := 0; while k < 3 { k := k + 1; «loop» } }", "try «block» catch (Exception error) { print error.getType(); }",
		"switch («any» as held) { case integer: { i := held; } case E: { e := held; } default: «block» }",
		"ifpresent <optional<string> > «any» as held { s := held; } else «block»",
		"route Copy(«event», «string»);", "send Flat(«int», «string») to context.current();", "on Flat() { print e.toString() + i.toString(); }",
		"on Flat() { print e.s + (e.n + j).toString(); }"},
	"loop": {"«block»", "|", "{ if «bool» { break; } «stmt» }", "{ if «bool» { continue; } «stmt» }"},
}

var placeholder = regexp.MustCompile(`«(«\w+»|\w+)»`)

func expand(r *rand.Rand, text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		var choices []string
		for _, choice := range grammar[expand(r, strings.TrimSuffix(strings.TrimPrefix(match, "«"), "»"), depth)] {
			if choice != "|" {
				choices = append(choices, choice)
			} else if depth <= 0 {
				break
			}
		}
		return expand(r, choices[r.IntN(len(choices))], depth-1)
	})
}

const randomListener = `
		on all E() as e {
			integer i := 3; integer j := 5; float x := 2.5; boolean b := true; string s := "a"; any a := 4;
			sequence<integer> q := [1, 2, 3]; action<E> returns integer f := peek;
			try «block» catch (Exception error) { print error.getType(); }
			try «block» catch (Exception error) { print error.getType(); }
			print " ".join([i.toString(), j.toString(), x.toString(), b.toString(), s, q.toString(), g.toString(), d.toString()]);
		}`

const randomProgram = `
using com.apama.exceptions.Exception;
event Inner { integer n; }
event E { integer n; float x; string s; sequence<integer> q; Inner inner; action twice() returns integer { return 2 * n; } }
event Copy { E e; string s; }
event Flat { integer n; string s; }
monitor M {
	integer g := 1; E kept; dictionary<string, integer> d := {"a": 1, "c": 2, "d": 3, "e": 4, "f": 5, "g": 6, "h": 7, "i": 8};
	action bump(integer by, E e) returns integer { g := g + by; e.n := e.n + 1; return g; }
	action peek(E e) returns integer { return e.n + e.q.size(); }
	action same(E e) returns E { return e; }
	action onload() {` + randomListener + randomListener + `
		on all completed E() as e { print e.toString() + kept.toString(); }
		on all Copy() as c { print c.toString(); }
		on all Flat() as f { print f.toString(); }
		route E(1, 0.5, "b", [4, 5, 6], Inner(2));
		route E(-3, 8.0, "", [7], Inner(9));
	}
}`

func TestOptimisationsChangeNoRandomProgram(t *testing.T) {
	for seed := range uint64(300) {
		source := expand(rand.New(rand.NewPCG(seed, 2)), randomProgram, 5)
		require.Equal(t, run(t, source, true), run(t, source, false), fmt.Sprint("seed ", seed, source))
	}
}
