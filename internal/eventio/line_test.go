package eventio_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
)

func readOne(t *testing.T, text string) eventio.Line {
	lines := readAll(t, strings.NewReader(text+"\n"))
	require.Len(t, lines, 1)
	return lines[0]
}

func newDecoder(t testing.TB) *correlator.Decoder {
	c := correlator.New(correlator.Config{})
	t.Cleanup(c.Close)
	require.NoError(t, c.Inject(correlator.Source{Name: "s.mon", Data: []byte("event S { string s; }")}))
	return c.NewDecoder()
}

func TestKinds(t *testing.T) {
	event := func(text string) eventio.Line { return eventio.Line{Kind: eventio.Event, Text: []byte(text)} }
	onChannel := func(channel string) eventio.Line {
		return eventio.Line{Kind: eventio.Event, Text: []byte("A()"), Channel: channel, HasChannel: true}
	}
	for text, want := range map[string]eventio.Line{
		"":            {},
		" \t":         {},
		"# note":      {},
		"  // note":   {},
		"BATCH":       {},
		"BATCH # now": {},

		" p.A (1);":  event("p.A (1);"),
		"BATCH(1)":   event("BATCH(1)"),
		"BATCH (1)":  event("BATCH (1)"),
		"BATCHES(1)": event("BATCHES(1)"),
		"Control(1)": event("Control(1)"),

		`"in",A()`:       onChannel("in"),
		`"in" , A()`:     onChannel("in"),
		`"",A()`:         onChannel(""),
		`"a\",\\#b",A()`: onChannel(`a",\#b`),

		"BATCH 000":            {Kind: eventio.Batch},
		"BATCH\t250; // later": {Kind: eventio.Batch, Value: 250},
		"&TIME(12)":            {Kind: eventio.Time, Value: 12},
		"&TIME ( 1e3 ); # on":  {Kind: eventio.Time, Value: 1000},
		"&SETTIME(1e12)":       {Kind: eventio.SetTime, Value: 1e12},
		"&FLUSHING(5)":         {Kind: eventio.Flushing, Value: 5},

		`&TIME("1970-01-02T00:00:00")`:           {Kind: eventio.Time, Value: 86400},
		`&TIME("1970-01-02T00:00:00Z")`:          {Kind: eventio.Time, Value: 86400},
		`&TIME("1970-01-02T00:00:00-01")`:        {Kind: eventio.Time, Value: 90000},
		`&TIME("2031-02-03T04:05:06.700+02:00")`: {Kind: eventio.Time, Value: 1927850706.7},

		"Control-C to exit...": {Kind: eventio.Prompt},
		"^C":                   {Kind: eventio.Prompt},
	} {
		want.Number = 1
		assert.Equal(t, want, readOne(t, text), text)
	}
}

func TestBadLines(t *testing.T) {
	for text, want := range map[string]string{
		`"in" A()`:                      "expected a comma and an event",
		`"in",`:                         "expected a comma and an event",
		`"in,A()`:                       "no closing quote",
		"BATCH -1":                      `not "-1"`,
		"BATCH soon":                    `not "soon"`,
		"&TIME(NaN)":                    `not "NaN"`,
		"&TIME(1,5)":                    `not "1,5"`,
		"&TIME(1700000000000)":          "from 0 to 1e12",
		`&TIME("03/04/2026")`:           "not a date",
		`&TIME("1969-12-31T23:59:59Z")`: "not a date since 1970",
		"&TIME(1":                       "must be &TIME(t)",
		"&REPLAY(1)":                    "must be &TIME(t)",
		"&FLUSHING()":                   "takes a count",
	} {
		line := readOne(t, text)
		assert.Equal(t, eventio.Bad, line.Kind, text)
		assert.ErrorContains(t, line.Err, want, text)
	}
}

func TestDecode(t *testing.T) {
	decoder := newDecoder(t)
	for _, text := range []string{`S("#\"//")`, `S("#\"//"); `, `S("#\"//") # (x)`, `"c",S("#\"//"); // "`} {
		line := readOne(t, text)
		event, err := line.Decode(decoder)
		require.NoError(t, err, text)
		assert.Equal(t, `#"//`, event.Str(0))
	}
	for _, text := range []string{`S("a") S("b")`, "S(\"caf\xe9\")", `S(1) # x`} {
		line := readOne(t, text)
		_, err := line.Decode(decoder)
		assert.Error(t, err, text)
	}
}
