package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

func TestTypeLookupOrder(t *testing.T) {
	s := scope{}
	s.load(t, "root.mon", `event A {} event B {} event C {} event D {}`)
	s.load(t, "lib.mon", `package lib; event A {} event B {}`)
	unit := s.load(t, "app.mon", `package app; using lib.A; using lib.B;
		monitor M { A a; B b; C c; D d; .C rooted; M.A relative; event A {} action onload() {} }
		event B {} event C {}
		monitor D { action onload() {} }`)

	var got []string
	for _, f := range unit.Monitors[0].Type.Fields {
		got = append(got, f.Type.Name)
	}
	assert.Equal(t, []string{"app.M.A", "lib.B", "app.C", "D", "C", "app.M.A"}, got)
	assert.Equal(t, "[app.M.A app.B app.C]", fmt.Sprint(unit.Types))
}

func TestUses(t *testing.T) {
	s := scope{}
	s.load(t, "lib.mon", `event A {} event B {} event C { constant integer N := 1; } event D {} event Unused {}
		monitor Other { constant integer N := 2; action onload() {} }`)
	s.load(t, "app.mon", `using Unused;
		event E { sequence<A> list; optional<E> next; com.apama.Channel via; }
		monitor M { action onload() { route B(); route B(); print C.N + Other.N; on D() {} } }`)
	assert.Equal(t, "[A]", fmt.Sprint(s["E"].Declaration.Uses))
	assert.Equal(t, "[B C D]", fmt.Sprint(s["M"].Declaration.Uses))
}

func TestRepeatedEventIsReused(t *testing.T) {
	const first = `event E { sequence<sequence<E> > all1; string #to; action f() { print "a  b // \"c"; } }`
	s := scope{}
	loaded := s.load(t, "first.mon", first).Types[0]

	unit := s.load(t, "again.mon", "event E/**/{ // note\r\n\tsequence<sequence<E>>all1 ;\n string /* x */ #to;"+
		`action f(){print "a  b // \"c";}} event F { E e; }`)
	require.Len(t, unit.Types, 1)
	assert.Same(t, loaded, unit.Types[0].Fields[0].Type)
	assert.Empty(t, unit.Funcs)

	for _, changed := range []string{
		strings.Replace(first, "a  b", "a b", 1),
		strings.Replace(first, `\"c`, `\"d`, 1),
		strings.Replace(first, "print", "log", 1),
		`@OutOfOrder() ` + first,
	} {
		_, errs := s.compile("other.mon", changed)
		require.Len(t, errs, 1, changed)
		assert.Equal(t, "E differs from the definition loaded from first.mon:1", errs[0].Message)
	}
}

func TestDeclarations(t *testing.T) {
	unit := scope{}.load(t, "app.mon", `using com.softwareag.connectivity.ExtraFieldsDict;
		using com.apama.epl.SideEffectFree;
		@ExtraFieldsDict("rest")
		event E {
			@SideEffectFree() action label() returns string { return getName() + toString() + rest.toString(); }
			wildcard dictionary<string, string> rest;
		}
		persistent monitor M {
			integer plain;
			any first := second();
			action second() returns integer { return plain; }
			action onload() {}
			action ondie(optional<com.apama.exceptions.Exception> e, optional<string> reason) {}
		}`)

	event, label := unit.Types[0], unit.Funcs[0]
	assert.Equal(t, []types.Annotation{{Name: "com.softwareag.connectivity.ExtraFieldsDict", Args: []any{"rest"}}},
		event.Declaration.Annotations)
	assert.True(t, event.Fields[0].Wildcard)
	assert.True(t, label.Action.SideEffectFree)
	assert.Same(t, event, label.Self.Type)
	assert.Equal(t, "((_.getName() + self.toString()) + self.0.toString())", show(label.Body.Stmts[0].(*ir.Return).Value))

	m := unit.Monitors[0]
	assert.True(t, m.Type.Declaration.Persistent)
	require.Len(t, m.Inits, 1)
	assert.Equal(t, "global1, any(_.second())", showAll([]ir.Expr{m.Inits[0].Target, m.Inits[0].Value}))
	assert.Nil(t, unit.Funcs[1].Self)
}

func TestFieldLimit(t *testing.T) {
	event := func(fields int) string { return "event E {" + repeated(fields, "integer f%[1]d;\n") + "}" }
	scope{}.load(t, "app.mon", event(types.MaxFields))

	_, errs := scope{}.compile("app.mon", event(types.MaxFields+2))
	require.Len(t, errs, 1)
	assert.Equal(t, "E has more than the limit of 4000 fields", errs[0].Message)
}

func TestLongDottedName(t *testing.T) {
	_, errs := scope{}.compile("app.mon", "event E { action f() { print nowhere"+strings.Repeat(".x", 9000)+"; } }")
	require.Len(t, errs, 1)
	assert.Equal(t, "unknown name nowhere", errs[0].Message)
}

func TestTypeNamedLikeItsPackage(t *testing.T) {
	s := scope{}
	s.load(t, "lib.mon", `package shop.till; event Sale {}`)
	s.load(t, "app.mon", `event shop {} event E { action f() { route shop.till.Sale(); } }`)
	assert.Contains(t, s["E"].Declaration.Uses, s["shop.till.Sale"])
}

func TestEveryErrorIsReported(t *testing.T) {
	const faults = 500
	_, errs := scope{}.compile("app.mon", "event E { action f() {"+repeated(faults, "print a.b.C%[1]d.x;\n")+"} }")
	assert.Len(t, errs, faults)
}
