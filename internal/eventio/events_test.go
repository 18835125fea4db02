package eventio_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/mapping"
)

func loadTypes(t testing.TB) correlator.Types {
	c := correlator.New(correlator.Config{})
	t.Cleanup(c.Close)
	require.NoError(t, c.Inject(correlator.Source{Name: "t.mon", Data: []byte(`
		event T { string name; float unitPrice; }
		event N { integer n; }
		event Text { string s; optional<string> o; }
		event All {
			boolean b; integer i; float f; decimal d; string s; location l; N nested; any a; com.apama.Channel c;
			optional<string> os; optional<float> opf; optional<N> optn; sequence<optional<string> > seq;
			dictionary<string,any> byName; dictionary<float,decimal> byFloat; dictionary<N,boolean> byEvent;
			integer _type;
		}`)}))
	return c.Types()
}

// readEvents gives each line as "number: event" or "number: cause".
func readEvents(t require.TestingT, e *eventio.Events) (got []string) {
	for {
		line, err := e.Next()
		if errors.Is(err, io.EOF) {
			return got
		}
		require.NoError(t, err)
		text := fmt.Sprintf("%d: ", line.Number)
		if line.Kind == eventio.Bad {
			got = append(got, text+line.Err.Error())
			continue
		}
		if line.Kind != eventio.Event {
			continue
		}
		if line.HasTime {
			text += fmt.Sprintf("@%.1f ", line.Value)
		}
		if line.HasChannel {
			text += line.Channel + ","
		}
		got = append(got, text+line.Event.String())
	}
}

// readBothWays also requires that it does not matter how the text is cut into reads.
func readBothWays(t require.TestingT, loaded correlator.Types, options eventio.Options, text string) []string {
	options.Reopen = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	whole := readEvents(t, eventio.NewEvents(strings.NewReader(text), loaded, options))
	require.Equal(t, whole, readEvents(t, eventio.NewEvents(iotest.OneByteReader(strings.NewReader(text)), loaded, options)))
	return whole
}

func ofType(format mapping.Format, name string) eventio.Options {
	return eventio.Options{Format: format, Options: mapping.Options{Type: name}}
}

var savedForms = map[mapping.Format][]string{
	mapping.CSV: {
		"name,unitPrice\na,1.5\nb,1234.125\n",
		"\ufeffUnit Price,extra,NAME\r\n1.5,x,a\r\n1234.125,y,b",
		"name,unitPrice\ra,1.5\rb,1234.125\r",
		"name;unit_price\na;1,5\nb;1.234,125\n",
		"name\tunitPrice\t\na\t1.5\t\nb\t1234.125\t\n",
		"name,unitPrice\na,1.5,\nb,1234.125,\n",
		"sep=:\nname:unitPrice\na:1.5\nb:1234.125\n",
		"\"name\", \"Unit\nPrice\"\n\"a\" , \"1.5\"\n b , \"1,234.125\"\n",
		"12\" pipes, by name\nName,Ann\n,\n\nname,unitPrice\n,\na,1.5\n\n\ufeffname,unitPrice\nb,1234.125\n\"\",\"\"\n",
		",name,unitPrice\n0,a,1.5\n1,b,1234.125\n",
	},
	mapping.JSON: {
		`{"name":"a","unitPrice":1.5}` + "\n" + `{"name":"b","unitPrice":1234.125}` + "\n",
		"\ufeff" + `{"name":"a","unitPrice":1.5}` + "\r\n\r\n# note\r\n" + `{"UNIT_PRICE":"1,234.125","x":"}\"","name":"b"}`,
		`[{"name":"a","unitPrice":1.5},{"name":"b","unitPrice":1234.125}]`,
		"[\n  {\n    \"name\": \"a\",\n    \"unitPrice\": 1.5\n  },\n  {\n    \"name\": \"b\",\n    \"unitPrice\": 1234.125\n  }\n]\n",
		"{\n\"name\": \"a\",\n\"x\": [\n{\n}\n],\n\"unitPrice\": 1.5\n}{\"name\":\"b\",\"unitPrice\":1234.125}",
	},
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	loaded := loadTypes(t)
	for format, texts := range savedForms {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(texts[0])
		require.NoError(t, err)
		for _, text := range append(texts, utf16) {
			got := readBothWays(t, loaded, ofType(format, "T"), text)
			for i := range got {
				_, got[i], _ = strings.Cut(got[i], ": ")
			}
			assert.Equal(t, []string{`T("a",1.5)`, `T("b",1234.125)`}, got, text)
		}
	}
}

func TestLinesAndFaults(t *testing.T) {
	loaded := loadTypes(t)
	csv, json := ofType(mapping.CSV, "T"), ofType(mapping.JSON, "N")
	timed := func(o eventio.Options, field string, unit mapping.TimeUnit) eventio.Options {
		o.TimeField, o.TimeUnit = field, unit
		return o
	}
	for _, c := range []struct {
		options eventio.Options
		text    string
		want    []string // how each starts
	}{
		{csv, "", nil},
		{csv, "name,unitPrice\n\"a\nb\",1\nc,\nd\ne,1,5\n\"f\"g,1\n,2\n\"h,3\ni,4\n", []string{
			`2: T("a\nb",1)`, "4: field unitPrice of T: the value is missing", "5: field unitPrice of T: the value is missing",
			"6: the row has 3 cells, but the header has 2", "7: text follows the closing quote", `8: T("",2)`,
			"9: the row that runs from here to line 10 is skipped: a cell has no closing quote"}},
		{csv, "name,unitPrice\r\n\"a\r\nb\nc\",1\r\n", []string{`2: T("a\nb\nc",1)`}},
		{csv, "name;unitPrice\na;1,234\nb;2,5\n", []string{`2: T("a",1.234)`, `3: T("b",2.5)`}},
		{csv, "name,unitPrice\na,03/04/2026\nb,13/04/2026\n", []string{`2: T("a",1775174400)`, `3: T("b",1776038400)`}},
		{csv, "name,unitPrice\na,13/04/2026\nb,03/04/2026\nc,04/13/2026\n", []string{
			"2: T(", `3: field unitPrice of T: "03/04/2026" is ambiguous`, "4: T("}},
		{csv, "Sales\nname,cost\na,1\n", []string{"2: no events can be read: the header has no column for field unitPrice of T"}},
		{csv, "name,Name,unitPrice\na,b,1\n", []string{`1: no events can be read: columns "name" and "Name" mean the same`}},
		{csv, "a,1\n", []string{"1: no events can be read: there is no header that names the fields of T"}},
		{csv, "n\x00a\x00m\x00e\x00\n", []string{"1: no events can be read: the file is not UTF-8 text"}},
		{ofType(mapping.CSV, ""), "n\n1\n", []string{"1: no events can be read: there is no _type column"}},
		{ofType(mapping.JSON, "Missing"), "{}\n{}\n", []string{`1: no events can be read: unknown event type "Missing"`}},
		{ofType(mapping.CSV, ""), "_type,n,s,_channel\nN,1,,c\nText,,x,\nT,,,\n,1,,\n", []string{
			"2: c,N(1)", `3: Text("x",optional())`, "4: the header has no column for field name of T", "5: the record has no _type"}},

		{json, "{\"n\":1}\r\n{\"n\":\n{\"n\":\"3\r{\"n\":4}\noops\n[1]\n{\n\"n\":x\n}\n{\"n\":5,\"_channel\":\"c\"}\n{\"n\":6", []string{
			"1: N(1)", "2: bad JSON", "3: bad JSON", "4: N(4)", `5: expected a JSON object, found "oops"`, "6: expected a JSON object",
			"7: bad JSON", "10: c,N(5)", "11: bad JSON"}},
		{json, "[\n{\"n\":1},\n", []string{"2: N(1)", `1: the JSON array has no closing "]"`}},

		{timed(json, "at", ""), `{"n":1,"at":5} {"n":2,"at":"1970-01-02"} {"n":3} {"n":4,"at":null} {"n":5,"at":1.7e12}`, []string{
			"1: @5.0 N(1)", "1: @86400.0 N(2)", "1: N(3)", "1: time field at: the value is missing", "1: time 1.7e+12 is out of range"}},
		{timed(eventio.Options{}, "n", mapping.Milliseconds), "N(1500)\nN(-1)\n", []string{"1: @1.5 N(1500)", "2: time -1 is out of range"}},
		{timed(eventio.Options{}, "name", ""), `T("1970-01-02",1)`, []string{"1: @86400.0 T("}},
		{timed(csv, "unit price", ""), "name,unitPrice\na,46115.5\n", []string{"2: time 46115.5 is ambiguous"}},
		{timed(csv, "unit price", ""), "name,unitPrice\na,5\nb,46115.5\n", []string{"2: @5.0", "3: @46115.5"}},
		{timed(csv, "unit price", mapping.Days), "name,unitPrice\na,46115.5\nb,2026-04-04\n", []string{
			"2: @1775217600.0", "3: field unitPrice of T: expected a number, which --time-unit days asks for"}},
	} {
		got := readBothWays(t, loaded, c.options, c.text)
		for i := range min(len(got), len(c.want)) {
			got[i] = got[i][:min(len(got[i]), len(c.want[i]))]
		}
		assert.Equal(t, c.want, got, c.text)
	}
}

func TestRecordsPastTheLimit(t *testing.T) {
	loaded, long := loadTypes(t), strings.Repeat("x", eventio.MaxLineSize+100_000)
	for format, text := range map[mapping.Format]string{
		mapping.JSON: "\n" + `{"s":"` + long + `"}` + "\n" + `{"s":"a"}`,
		mapping.CSV:  "s\n" + long + "\na",
	} {
		got := readEvents(t, eventio.NewEvents(strings.NewReader(text), loaded, ofType(format, "Text")))
		require.Len(t, got, 2)
		assert.Regexp(t, "^2: .*limit of 16 MiB", got[0])
		assert.Equal(t, `3: Text("a",optional())`, got[1])
	}
}

func TestARecordNeedsNoFurtherRead(t *testing.T) {
	loaded := loadTypes(t)
	for format, text := range map[mapping.Format]string{mapping.JSON: `[{"n":1}`, mapping.CSV: "n\r1\r"} {
		source := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF))
		events := eventio.NewEvents(source, loaded, ofType(format, "N"))
		line, err := events.Next()
		require.NoError(t, err)
		assert.Equal(t, "N(1)", line.Event.String())
		_, err = events.Next()
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	}
}

// FuzzEvents checks that the short cuts, which need a whole record in hand, change no result.
func FuzzEvents(f *testing.F) {
	formats := []mapping.Format{mapping.Text, mapping.JSON, mapping.CSV}
	f.Add(uint8(0), "N(1)\nN(2) // two\n\nBATCH 5\nN(3)\r\nN(x)\n\"c\",N(4)\rN(5)\nControl-C to exit...\nN(6)")
	for format, texts := range savedForms {
		for _, text := range texts {
			f.Add(uint8(slices.Index(formats, format)), text)
		}
	}
	loaded := loadTypes(f)
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		options := ofType(formats[int(format)%len(formats)], "T")
		readBothWays(t, loaded, options, text)
	})
}
