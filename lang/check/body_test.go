package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
)

func inAction(statements string) string {
	return `package shop;
using com.apama.Channel;
using com.apama.exceptions.Exception;
event Tick {
	constant float LIMIT := -2.5;
	string symbol;
	float price;
	static action zero() returns Tick { return new Tick; }
}
event Odd { action toString(integer width) {} }
monitor M {
	import "Clock" as clock;
	Tick last;
	action onload() {}
	action pair(integer n, optional<string> s) {}
	action test(integer n, float f, string s, any a, optional<integer> o, Tick t, sequence<Tick> ticks) {
` + statements + `
	}
}`
}

func statements(t *testing.T, source string) []ir.Stmt {
	t.Helper()
	funcs := scope{}.load(t, "app.mon", inAction(source)).Funcs
	return funcs[len(funcs)-1].Body.Stmts
}

func TestExpressions(t *testing.T) {
	for _, tc := range [][2]string{
		{`any x := n`, `any(n)`},
		{`any x := a`, `a`},
		{`any x := o`, `any(o)`},
		{`optional<integer> x := n`, `optional<integer>(n)`},
		{`optional<integer> x := optional<integer>(n)`, `optional<integer>(n)`},
		{`optional<integer> x := <optional<integer> > a`, `<optional<integer>>a`},
		{`integer x := <integer> n`, `n`},
		{`pair(n, s)`, `_.pair(n, optional<string>(s))`},

		{`integer x := -3`, `integer:-3`},
		{`integer x := -9223372036854775808`, `integer:-9223372036854775808`},
		{`float x := -0.0`, `float:-0`},
		{`decimal x := -1.5d`, `decimal:-1.5`},
		{`decimal x := - -1.5d`, `(- decimal:-1.5)`},
		{`decimal x := -decimal.NAN`, `(- decimal:NaN)`},
		{`float x := +f`, `f`},
		{`float x := Tick.LIMIT + t.LIMIT`, `(float:-2.5 + float:-2.5)`},

		{`string x := s + n`, `(s + n.toString())`},
		{`string x := a + s`, `(a.valueToString() + s)`},
		{`string x := s + new Odd`, `(s + any(new shop.Odd).valueToString())`},
		{`boolean x := a = n`, `(a = any(n))`},
		{`boolean x := n < o`, `(optional<integer>(n) < o)`},
		{`boolean x := [] = ticks`, `(sequence<shop.Tick>[] = ticks)`},

		{`float x := float.abs(f)`, `f.abs()`},
		{`float x := float.atan2(f, 1.0)`, `f.atan2(float:1)`},
		{`integer x := n.max(1, 2)`, `n.max(integer:1, integer:2)`},
		{`Tick x := t.zero()`, `t.zero()`},
		{`Tick x := .shop.Tick.zero()`, `_.zero()`},
		{`sequence<float> x := sequence<float>.parse(s)`, `_.parse(s)`},
		{`float x := clock.getTime()`, `_.getTime()`},
		{`monitor.subscribe(monitor.DIE_CALLED)`, `_.subscribe(string:DIE_CALLED)`},
		{`action<Tick> x := ticks.append`, `bind ticks.append`},
		{`action<> x := onload`, `bind _.onload`},
		{`(<action<any> > a)(n)`, `call <action<any>>a(any(n))`},
		{`float x := last.price + ticks[n].price`, `(global0.1 + ticks[n].1)`},

		{`Channel x := Channel(s)`, `_.Channel(s)`},
		{`context context := context(s, true)`, `_.context(s, boolean:true)`},
		{`string context := s; any x := context(context)`, `any(_.context(context))`},
		{`Tick Tick := t; Tick x := Tick(s, f)`, `shop.Tick(s, f)`},
		{`Tick shop := t; float x := shop.price`, `shop.1`},

		{`sequence<any> x := [n, s]`, `sequence<any>[any(n), any(s)]`},
		{`any x := [n, n]`, `any(sequence<integer>[n, n])`},
		{`any x := [n, s]`, `any(sequence<any>[any(n), any(s)])`},
		{`any x := [[n], []]`, `any(sequence<sequence<integer>>[sequence<integer>[n], sequence<integer>[]])`},
		{`integer x := {<any> s: <any> n, n: f}.size()`, `dictionary<any,any>{any(s), any(n); any(n), any(f)}.size()`},
		{`optional<sequence<any> > x := [n]`, `optional<sequence<any>>(sequence<any>[any(n)])`},
		{`any x := <sequence<any> > []`, `any(sequence<any>[])`},
		{`dictionary<any, float> d := {}; float x := d[n]`, `d[any(n)]`},
	} {
		t.Run(tc[0], func(t *testing.T) {
			all := statements(t, tc[0]+";")
			if d, ok := all[len(all)-1].(*ir.Declare); ok {
				assert.Equal(t, tc[1], show(d.Init))
			} else {
				assert.Equal(t, tc[1], show(all[0].(*ir.Eval).X))
			}
		})
	}
}

func TestDoubtfulCasesAreAccepted(t *testing.T) {
	for _, source := range []string{
		`integer i; if n > 0 { i := 1; } print i.toString();`,
		`integer i; while n > 0 { if n = 1 { print i.toString(); } i := n; }`,
		`integer i; while n > 0 { while n > 1 { print i.toString(); } i := n; }`,
		`integer i; for i in [1] { } print i.toString();`,
		`sequence<integer> list; list.append(1);`,
		`on Tick() as u or wait(1.0) { u := t; print u.symbol; }`,
		`integer n := 2; { string n := "x"; }`,
		`on all Tick() { while true { break; } return; }`,
		`ticks.size(); emit s; enqueue t; route a;`,
		`send t to [context.current()]; send t to Channel(s); enqueue t to context.current();`,
		`ifpresent ticks[0].zero, a, <optional<Tick> > a as tick { print tick.symbol; }`,
	} {
		_, errs := scope{}.compile("app.mon", inAction(source))
		assert.Empty(t, errs.Error())
	}
}

func TestEveryPathReturns(t *testing.T) {
	for body, returns := range map[string]bool{
		`if b { return 1; } else if not b { die; } else { return 2; }`:                  true,
		`if b { return 1; } else if not b { return 2; }`:                                false,
		`ifpresent a { return 1; } else { throw new com.apama.exceptions.Exception; }`:  true,
		`switch (a) { case integer: { return a; } }`:                                    true,
		`switch (a) { case integer: { return a; } default: { } }`:                       false,
		`try { return 1; } catch (com.apama.exceptions.Exception e) { return 2; }`:      true,
		`try { return 1; } catch (com.apama.exceptions.Exception e) { }`:                false,
		`while true { while b { break; } }`:                                             true,
		`while true { switch (a) { case string: { break; } default: { return 1; } } } `: false,
		`while b { return 1; }`:  false,
		`{ return 1; } if b { }`: true,
		`on wait(1.0) { die; }`:  false,
	} {
		_, errs := scope{}.compile("app.mon", "event E { action f(boolean b, any a) returns integer { "+body+" } }")
		if returns {
			assert.Empty(t, errs.Error())
		} else {
			assert.Contains(t, errs.Error(), "f can end without returning a value", body)
		}
	}
}

func TestInitialiserSeesTheOuterName(t *testing.T) {
	all := statements(t, `integer i := 1; { integer i := i; } listener l := on all Tick() { l.quit(); }`)
	inner := all[1].(*ir.Block).Stmts[0].(*ir.Declare)
	assert.Same(t, all[0].(*ir.Declare).Local, inner.Init.(*ir.LocalRef).Local)

	kept := all[2].(*ir.Declare)
	quit := kept.Init.(*ir.Listen).Body.Stmts[0].(*ir.Eval).X.(*ir.Call)
	assert.Same(t, kept.Local, quit.Receiver.(*ir.LocalRef).Local)
}

func TestNarrowing(t *testing.T) {
	all := statements(t, `ifpresent o { n := o; } else { o := 1; } switch (a) { case float: { f := a; } default: { } }`)
	present := all[0].(*ir.IfPresent)
	binding := present.Bindings[0]
	assert.Same(t, types.Integer, binding.Local.Type)
	assert.Same(t, binding.Local, present.Then.Stmts[0].(*ir.Assign).Value.(*ir.LocalRef).Local)
	assert.Same(t, binding.Value.(*ir.LocalRef).Local, present.Else.Stmts[0].(*ir.Assign).Target.(*ir.LocalRef).Local)

	choice := all[1].(*ir.Switch)
	assert.Same(t, types.Float, choice.Cases[0].Local.Type)
	assert.Same(t, types.Any, choice.Default.Local.Type)
}

func TestOutputAndSpawn(t *testing.T) {
	all := statements(t, `print n; log a; log s at WARN; spawn onload; enqueue t to context(s); enqueue t;`)
	assert.Equal(t, "n.toString()", show(all[0].(*ir.Print).Value))
	assert.Equal(t, "a.valueToString()", show(all[1].(*ir.Log).Value))
	assert.Equal(t, ir.Info, all[1].(*ir.Log).Level)
	assert.Equal(t, ir.Warn, all[2].(*ir.Log).Level)
	assert.Equal(t, "bind _.onload", show(all[3].(*ir.Spawn).Fn))
	assert.Equal(t, ir.SendTo, all[4].(*ir.Send).Verb)
	assert.Equal(t, ir.Enqueue, all[5].(*ir.Send).Verb)
}

func listen(t *testing.T, source string) *ir.Listen {
	t.Helper()
	return statements(t, source)[0].(*ir.Eval).X.(*ir.Listen)
}

func TestQualifiers(t *testing.T) {
	for qualifiers, want := range map[string][]any{
		`*, f`:                          {1, "f", "_", "_", false, false},
		`*, < f`:                        {1, "_", "_", "f", false, true},
		`price >= f`:                    {1, "_", "f", "_", false, false},
		`> s, price = *`:                {0, "_", "s", "_", true, false},
		`symbol = *, price in (f : 9.]`: {1, "_", "f", "float:9", true, false},
	} {
		tests := listen(t, "on Tick("+qualifiers+") { }").Pattern.Template.Tests
		require.Len(t, tests, 1, qualifiers)
		q := tests[0]
		assert.Equal(t, want, []any{q.Field, show(q.Equal), show(q.Low), show(q.High), q.LowOpen, q.HighOpen}, qualifiers)
	}
}

func TestAnyTemplate(t *testing.T) {
	template := listen(t, `on unmatched any(typeName = s, values = {s: n}):a { }`).Pattern.Template
	assert.Nil(t, template.Event)
	assert.Equal(t, ast.Unmatched, template.Phase)
	assert.Equal(t, "s, dictionary<string,any>{s; any(n)}, a", showAll([]ir.Expr{template.TypeName, template.Values, template.Target}))
}

func TestCalendar(t *testing.T) {
	var got []string
	for _, list := range listen(t, `on at(*/5, [1, 8:n], s, *, *) { }`).Pattern.Schedule {
		for _, item := range list {
			got = append(got, showAll([]ir.Expr{item.From, item.To, item.Step}))
		}
	}
	assert.Equal(t, []string{"_, _, integer:5", "integer:1, _, _", "integer:8, n, _", "s, _, _", "_, _, _", "_, _, _"}, got)
}

func TestCoassignmentScope(t *testing.T) {
	l := listen(t, `on (Tick(symbol = t.symbol) as t or Tick(price = t.price) as t) -> Tick(symbol = t.symbol):last { }`)
	require.Len(t, l.Declared, 1)
	operand := func(p *ir.Pattern) *ir.Local { return p.Template.Tests[0].Equal.(*ir.Field).X.(*ir.LocalRef).Local }
	either, after := l.Pattern.X, l.Pattern.Y
	for _, side := range []*ir.Pattern{either.X, either.Y} {
		assert.Same(t, l.Declared[0], side.Template.Target.(*ir.LocalRef).Local)
		assert.NotSame(t, l.Declared[0], operand(side))
	}
	assert.Same(t, l.Declared[0], operand(after))
	assert.Equal(t, "global0", show(after.Template.Target))
}

func TestPluginErrors(t *testing.T) {
	_, errs := scope{}.compile("app.mon", inAction(`f := clock.getTme(); a := clock;`))
	require.Len(t, errs, 2)
	assert.Equal(t, "plug-in Clock has no method getTme", errs[0].Message)
	assert.Equal(t, "did you mean 'getTime'?", errs[0].Hint)
	assert.Equal(t, "clock is a plug-in, not a value", errs[1].Message)
}
