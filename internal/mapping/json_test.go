package mapping_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/mapping"
)

var jsonCases = []struct{ text, want string }{
	{`{"symbol":"A","unitPrice":1.5,"volume":2}`, `t.Tick("A",1.5,optional(2))`},
	{` { "VOLUME" : null, "Unit Price": "1.5", "symbol": 7, "x": [{}] } `, `t.Tick("7",1.5,optional())`},
	{`{"symbol":"é\n\u00e9","unit_price":-1e3}`, `t.Tick("é\né",-1000,optional())`},
	{`{"v":1,"_type":"I"}`, `t.I(1)`},
	{`{"_type":"t.I","v":9223372036854775807}`, `t.I(9223372036854775807)`},
	{`{"_type":"t.I","v":12.50e1}`, `t.I(125)`},
	{`{"_type":"t.D","v":9007199254740993}`, `t.D(9007199254740993)`},
	{`{"_type":"t.F","v":"2026-04-03T10:00:00.5+02:00"}`, `t.F(1775203200.5)`},
	{`{"_type":"t.L","v":[3,4,1,2]}`, `t.L((1,2,3,4))`},
	{`{"_type":"t.Dict","v":{"2":"b","1":"a"}}`, `t.Dict({1:"a",2:"b"})`},
	{`{"_type":"t.Keyed","v":[[{"v":1},2]]}`, `t.Keyed({t.I(1):2})`},
	{`{"_type":"t.A"}`, `t.A(any())`},
	{`{"_type":"t.A","v":[1,1.0,null]}`, `t.A(any(sequence<any>,[any(integer,1),any(float,1),any()]))`},
	{`{"_type":"t.A","v":{"k":true}}`, `t.A(any(dictionary<any,any>,{any(string,"k"):any(boolean,true)}))`},
	{`{"_type":"t.A","v":{"_type":"t.I","v":1}}`, `t.A(any(t.I,t.I(1)))`},
	{`{"_type":"t.Twins","ID":2,"id":1}`, `t.Twins(1,2)`},

	{`{"symbol":"A"}`, `error: field unitPrice of t.Tick: the value is missing`},
	{`{"symbol":null,"unitPrice":1}`, `error: field symbol of t.Tick: the value is missing`},
	{`{"symbol":"A","unitPrice":""}`, `error: field unitPrice of t.Tick: the value is missing`},
	{`{"symbol":"A","unitPrice":true}`, `error: field unitPrice of t.Tick: expected a number, found true`},
	{`{"symbol":"A","unitPrice":1e999}`, `error: field unitPrice of t.Tick: 1e999 is too large for a float`},
	{`{"symbol":"A","unitPrice":"1,234"}`, `error: field unitPrice of t.Tick: "1,234" is ambiguous`},
	{`{"symbol":"A","unitPrice":01}`, `error: bad JSON at byte`},
	{`{"symbol":"A","Symbol":"B","unitPrice":1}`, `error: key "Symbol" means the same as an earlier one`},
	{"{\"symbol\":\"\xe9\",\"unitPrice\":1}", `error: the text is not valid UTF-8`},
	{`{"symbol":"\u0000","unitPrice":1}`, `error: field symbol of t.Tick: a string cannot contain NUL`},
	{`{"symbol":"A","unitPrice":1} x`, `error: bad JSON: "x" follows the value`},
	{`{"symbol":"A",`, `error: bad JSON: the text ends before`},
	{``, `error: bad JSON: the text ends before`},
	{`[1]`, `error: expected an object, found [1]`},
	{`{"_type":"t.Tock"}`, `error: unknown event type "t.Tock"; did you mean "t.Tick"?`},
	{`{"_type":"t.Opaque"}`, `error: events of type t.Opaque cannot come from outside`},
	{`{"_type":"t.I","v":1.5}`, `error: field v of t.I: expected a whole number, found 1.5`},
	{`{"_type":"t.I","v":9223372036854775808}`, `error: field v of t.I: 9223372036854775808 is too large for an integer`},
	{`{"_type":"t.I","v":1e99999999999}`, `error: field v of t.I: 1e99999999999 is too large for an integer`},
	{`{"_type":"t.Nested","v":{}}`, `error: field v of t.I: the value is missing`},
	{`{"_type":"t.Seq","v":[null]}`, `error: field v of t.Seq: the value is missing`},
	{`{"_type":"t.Dict","v":{"1":"a","01":"b"}}`, `error: field v of t.Dict: the key 1 is there twice`},
	{`{"_type":"t.Twins","Id":2}`, `error: "Id" could be field id or ID of t.Twins`},
	{`{"_type":"t.A","v":{"_type":"decimal"}}`, `error: field v of t.A: expected {"_type":"decimal","_value":...}`},
}

func TestDecodeJSON(t *testing.T) {
	d := mapping.NewDecoder(loadTypes(t), mapping.Options{Type: "Tick"})
	for _, c := range jsonCases {
		for range 2 { // the second time, its shape is known
			got := outcome(d.DecodeJSON([]byte(c.text)))
			assert.True(t, strings.HasPrefix(got, c.want), "%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
	assert.Equal(t, []string{"x"}, d.Ignored())
}

func TestJSONLimits(t *testing.T) {
	loaded := loadTypes(t)
	d := mapping.NewDecoder(loaded, mapping.Options{Type: "Link"})
	chain := func(n int) []byte { return []byte(strings.Repeat(`{"next":`, n) + "null" + strings.Repeat("}", n)) }
	_, err := d.DecodeJSON(chain(1001))
	require.ErrorContains(t, err, "limit of 1000 levels")
	deepest, err := d.DecodeJSON(chain(1000))
	require.NoError(t, err)
	text, err := mapping.AppendJSON(nil, correlator.Output{Event: deepest.Event}, 0)
	require.NoError(t, err)
	assert.Equal(t, chain(1000), text)

	loop, err := loaded.NewDecoder().Decode([]byte(`t.Link(optional(@0))`))
	require.NoError(t, err)
	text, err = mapping.AppendJSON([]byte("kept"), correlator.Output{Event: loop}, 0)
	require.ErrorContains(t, err, "cannot write t.Link as JSON: the value contains itself")
	assert.Equal(t, "kept", string(text))

	_, err = d.DecodeJSON(make([]byte, mapping.MaxSize+1))
	require.ErrorIs(t, err, mapping.ErrTooLarge)
}

func TestDecoderFollowsReplacedTypes(t *testing.T) {
	c := correlator.New(correlator.Config{})
	defer c.Close()
	d := mapping.NewDecoder(c.Types(), mapping.Options{Type: "E"})
	decode := func() string { return outcome(d.DecodeJSON([]byte(`{"v":1}`))) }
	assert.Equal(t, `error: unknown event type "E"`, decode())
	require.NoError(t, c.Inject(correlator.Source{Name: "a.mon", Data: []byte(`package a; event E { integer v; }`)}))
	assert.Equal(t, `a.E(1)`, decode())
	require.NoError(t, c.Inject(correlator.Source{Name: "b.mon", Data: []byte(`package b; event E { string v; }`)}))
	assert.Equal(t, `error: event type E could be a.E or b.E; give its full name`, decode())
}

func TestCodecs(t *testing.T) {
	loaded := loadTypes(t)
	for format, message := range map[mapping.Format]string{mapping.Text: `t.F(1.5)`, mapping.JSON: `{"_type":"t.F","v":1.5}`} {
		codec, err := mapping.NewCodec(format, loaded, mapping.Options{})
		require.NoError(t, err)
		record, err := codec.Decode([]byte(message + "\n"))
		require.NoError(t, err)
		got, err := codec.Append(nil, correlator.Output{Channel: "c", Event: record.Event})
		require.NoError(t, err)
		assert.Equal(t, message, string(got))
	}

	codec, err := mapping.NewCodec(mapping.JSON, loaded, mapping.Options{Type: "F"})
	require.NoError(t, err)
	record, err := codec.Decode([]byte(`{"v":"1,5","_channel":"c"}`))
	require.NoError(t, err)
	assert.Equal(t, "c", record.Channel)
	_, err = codec.Decode([]byte(`{"v":"1,234"}`))
	assert.ErrorContains(t, err, "ambiguous", "one message must not settle another")
}

// FuzzJSON checks that a known shape changes no result, and that what is read can be written and read again.
func FuzzJSON(f *testing.F) {
	for _, c := range jsonCases {
		f.Add(c.text, strings.ReplaceAll(c.text, "1", "-0.2"))
	}
	f.Add(`{"_channel":"a","symbol":"A","unitPrice":1,"x":1}`, `{"_channel":null,"symbol":"A","unitPrice":1,"x":"y"}`)
	loaded, options := loadTypes(f), mapping.Options{Type: "Tick", DecimalMark: mapping.Point, DateOrder: mapping.DayFirst}
	f.Fuzz(func(t *testing.T, earlier, text string) {
		d := mapping.NewDecoder(loaded, options)
		_, _ = d.DecodeJSON([]byte(earlier))
		got, gotErr := d.DecodeJSON([]byte(text))
		want, err := mapping.NewDecoder(loaded, options).DecodeJSON([]byte(text))
		require.Equal(t, outcome(want, err), outcome(got, gotErr))
		if err != nil {
			return
		}
		require.Equal(t, []any{want.Channel, want.HasChannel}, []any{got.Channel, got.HasChannel})
		written, err := mapping.AppendJSON(nil, correlator.Output{Event: want.Event}, mapping.TypeLabel)
		require.NoError(t, err)
		require.Equal(t, want.Event.String(), outcome(d.DecodeJSON(written)))
	})
}
