package value

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

func TestTextForms(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct{ typ, in, out string }{
		{"integer", "-9223372036854775808", ""},
		{"integer", " +007 ", "7"},
		{"sequence<float>", "[0.5, 1e3 ,2., -.25,1e999,-Infinity,NaN]", "[.5,1000,2,-.25,Infinity,-Infinity,NaN]"},
		{"sequence<decimal>", "[.5,2.50d,1e3]", "[0.5,2.5,1000]"},
		{"string", `"a \"b\" \\ \n\t\r é"`, ""},
		{"string", `"\d"`, `"\\d"`},
		{"location", "(1,2,3.5,4)", ""},
		{"location", "location(3,4,1,2)", "(1,2,3,4)"},
		{"dictionary<string,integer>", `{ "b" : 2, "a":1 }`, `{"a":1,"b":2}`},
		{"shop.Ping", "shop.Ping ( )", "shop.Ping()"},
		{"sequence<optional<string>>", `[optional(),optional("")]`, ""},
		{"any", "any(float, 10)", "any(float,10)"},
		{"any", "any(optional<float>,optional())", ""},
		{"any", "any( dictionary<string, any> ,{})", "any(dictionary<string,any>,{})"},
		{"dictionary<sequence<integer>,any>", "{[1]:any(sequence<integer>,[1]),[2]:any(sequence<integer>,@1)}", ""},
		{"com.apama.Channel", `com.apama.Channel("name")`, ""},
		{"com.apama.exceptions.Exception", `com.apama.exceptions.Exception("message","Type")`, ""},
		{"sequence<com.apama.exceptions.StackTraceElement>", `[a.M.f() C:\m.mon:12,.() :0]`, ""},
	} {
		if c.out == "" {
			c.out = c.in
		}
		assert.Equal(t, c.out, text(w.value(c.typ, c.in)))
	}
}

func TestPrintedValuesParseBack(t *testing.T) {
	g := newGenerator(t)
	for range 1500 {
		typ := g.someType(g.IntN(4))
		v := g.someValue(typ)
		_, back := g.value(typ.Name, text(typ, v))
		require.Equal(t, text(typ, v), text(typ, back))
		require.Equal(t, Same, mustCompare(t, typ, v, back))
	}
}

func badEvents() map[string]string {
	return map[string]string{
		``:                    "expected the name of an event type, found the end of the text",
		`Tack("a",1,2)`:       `unknown type "Tack"; did you mean "Tick"?`,
		`location(1,2,3,4)`:   "location is not an event type",
		`Reply(context(1))`:   "a value of type Reply cannot be read from text",
		`Tick`:                `expected "(", found the end of the text`,
		`Tick("a",1)`:         `expected "," and field size of Tick, found ")" at column 11`,
		`Tick("a",1,2,3)`:     `expected ")" after the last field of Tick, found "," at column 13`,
		`Tick("a",1,2) X()`:   `expected one event on a line, found "X" at column 15`,
		`Tick(a,1,2)`:         `field symbol of Tick: expected a string in double quotes, found "a" at column 6`,
		`Tick("a\",1,2)`:      "field symbol of Tick: the string at column 6 has no closing quote",
		"Tick(\"\xff\",1,2)":  "field symbol of Tick: a string must be valid UTF-8",
		"Tick(\"\x00\",1,2)":  "field symbol of Tick: a string cannot contain NUL",
		`Tick("é","1",2)`:     "field price of Tick: expected a float, found a string at column 10",
		`Tick("a",0x1p2,2)`:   `field price of Tick: expected a float, found "0x1p2" at column 10`,
		`Tick("a",-.,2)`:      `field price of Tick: expected a float, found "-." at column 10`,
		`Tick("a",1,1.0)`:     `field size of Tick: expected an integer, found "1.0" at column 12`,
		`Order(Tick("",x,1))`: `field price of Tick: expected a float, found "x" at column 15`,
		`Order(@0,[],{})`: "field tick of Order: " +
			"a back-reference is only allowed in a potentially cyclic type, outside dictionary keys",
		`Tick("",1,9223372036854775808)`: "field size of Tick: " +
			`expected an integer that fits in 64 bits, found "9223372036854775808" at column 11`,
		`Node("a",@0)`:                 "field next of Node: expected sequence<Node>, found @0, which is Node",
		`Node("a",[@2])`:               `field next of Node: expected a reference to an earlier object, found "@2" at column 11`,
		`Node("a",[@0,])`:              `field next of Node: expected Node(...), found "]" at column 14`,
		`Box(any(Tick,@0))`:            "field held of Box: expected Tick, found @0, which is Box",
		`Box(any(any,any()))`:          "field held of Box: an any cannot hold another any",
		`Box(any(sequence<chunk>,[]))`: "field held of Box: a value of type sequence<chunk> cannot be read from text",
		`Box(any(dictionary<Box,float>,{@0:1}))`: "field held of Box: " +
			"a back-reference is only allowed in a potentially cyclic type, outside dictionary keys",
		`Box(any(dictionary<float,float>,{1:1,1.0:2}))`: "field held of Box: entry 2 of the dictionary repeats an earlier key",
		`Box(any(dictionary<float,float>,{NaN:1}))`:     "field held of Box: NaN cannot be a dictionary key, or part of one",
	}
}

func TestParseErrors(t *testing.T) {
	w := newWorld(t)
	for in, want := range badEvents() {
		_, err := w.ParseEvent([]byte(in))
		requireFault(t, ParseException, err)
		assert.EqualError(t, err, want, in)
	}
}

func TestNestingLimit(t *testing.T) {
	w := newWorld(t)
	nested := func(pairs int) string { return strings.Repeat(`Node("",[`, pairs) + strings.Repeat("])", pairs) }
	_, err := w.ParseEvent([]byte(nested(types.MaxNesting / 2)))
	require.NoError(t, err)
	_, err = w.ParseEvent([]byte(nested(types.MaxNesting/2 + 1)))
	assert.EqualError(t, err, "field next of Node: text is limited to 1000 levels of nesting")
}

func TestParsedEventsDoNotDependOnTheBuffer(t *testing.T) {
	w := newWorld(t)
	w.Now = 4
	for _, want := range []string{
		`Tick("short",1,2)`, `Tick("` + strings.Repeat("long", 20) + `",1,2)`, `Tick("é",1,2)`, `Tick("\n",1,2)`,
		`Box(any(dictionary<string,string>,{"k":"v"}))`, `Box(any(com.apama.exceptions.StackTraceElement,a.f() m:1))`,
	} {
		for range 2 {
			line := []byte(" " + want + " ;\r")
			r, err := w.ParseEvent(line)
			require.NoError(t, err)
			clear(line)
			assert.Equal(t, want, text(r.typ, r.Value()))
			assert.True(t, r.External())
			assert.InDelta(t, 4, r.Time(), 0)
		}
	}
}

func TestForget(t *testing.T) {
	w := newWorld(t)
	for _, line := range []string{`shop.Ping()`, `Box(any(shop.Ping,shop.Ping()))`} {
		w.declare("shop.Ping")
		w.Forget()
		_, err := w.ParseEvent([]byte(line))
		require.NoError(t, err)
		delete(w.events, "shop.Ping")
		w.Forget()
		_, err = w.ParseEvent([]byte(line))
		assert.ErrorContains(t, err, `unknown type "shop.Ping"`)
	}
}

func TestFlatEventsNeedNoAllocation(t *testing.T) {
	w := newWorld(t)
	line, out := []byte(`Tick("SYM123",101.25,300)`), make([]byte, 0, 64)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		r, _ := w.ParseEvent(line)
		out = AppendText(out[:0], r.typ, r.Value())
	}))
	assert.Equal(t, line, out)
}

func FuzzParseEvent(f *testing.F) {
	for line := range badEvents() {
		f.Add([]byte(line))
	}
	for _, line := range []string{
		`Order(Tick("a\n",1e3,-2),[Tick("é",.5,0)],{"x":1,"y":NaN});`, `Node("a",[Node("b",[@0]),@2])`,
		`Link(1,optional(@0))`, `Box(any(dictionary<any,location>,{any(decimal,1.5):(1,2,3,4),any():@2}))`,
		`Box(any(com.apama.exceptions.StackTraceElement,a.f() m:1))`,
	} {
		f.Add([]byte(line))
	}
	w := newWorld(f)
	f.Fuzz(func(t *testing.T, line []byte) {
		r, err := w.ParseEvent(line)
		if err != nil {
			requireFault(t, ParseException, err)
			return
		}
		copied, err := CloneEvent(r)
		require.NoError(t, err)
		printed := text(r.typ, r.Value())
		require.Equal(t, printed, text(r.typ, copied.Value()))
		again, err := w.ParseEvent([]byte(printed))
		require.NoError(t, err)
		require.Equal(t, printed, text(again.typ, again.Value()))
	})
}
