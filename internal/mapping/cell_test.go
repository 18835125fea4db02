package mapping_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/mapping"
)

// column reads cells as the rows of a table with one column, and gives each value or error.
func column(t testing.TB, loaded correlator.Types, options mapping.Options, delimiter byte, cells ...string) (got []string) {
	table, err := mapping.NewDecoder(loaded, options).NewTable([][]byte{[]byte("v")}, delimiter)
	require.NoError(t, err)
	for _, cell := range cells {
		text := outcome(table.Decode([][]byte{[]byte(cell)}))
		if rest, ok := strings.CutPrefix(text, "t."+options.Type+"("); ok {
			text = strings.TrimSuffix(rest, ")")
		}
		got = append(got, text)
	}
	return got
}

func zone(t *testing.T, name string) (z mapping.Zone) {
	require.NoError(t, z.UnmarshalText([]byte(name)))
	return z
}

func TestCells(t *testing.T) {
	loaded := loadTypes(t)
	type o = mapping.Options
	const april3 = "1775174400"
	for _, c := range []struct {
		options o
		want    string
		cells   []string
	}{
		{o{Type: "F"}, "1234.5", []string{"1234.5", "1234,5", "1,234.5", "1.234,50", "1 234,5", "1\u202f234,5", "1'234.5", "+1234.5", "$1,234.50", "1.234,50 €", "1,2345E+03"}},
		{o{Type: "F"}, "-.125", []string{"-.125", "-0,125", "−0.125", "(0.125)", "0.125-", "-$0.125", "$-0.125"}},
		{o{Type: "F"}, "1.234", []string{"1.234", "1,234E0"}},
		{o{Type: "F", DecimalMark: mapping.Comma}, "1234", []string{"1.234"}},
		{o{Type: "F", DecimalMark: mapping.Comma}, "1.234", []string{"1,234"}},
		{o{Type: "F", DecimalMark: mapping.Point}, "1234", []string{"1,234"}},
		{o{Type: "F"}, "-Infinity", []string{"-inf", "-Infinity"}},
		{o{Type: "I"}, "1234567", []string{"1,234,567", "1.234.567", "12,34,567", "1234567.0", "1.234567e6", "001234567"}},
		{o{Type: "D"}, "9007199254740993", []string{"9,007,199,254,740,993"}},
		{o{Type: "B"}, "true", []string{"TRUE", "True", "1", "yes"}},
		{o{Type: "B"}, "false", []string{"FALSE", "0", "N"}},
		{o{Type: "OF"}, "optional()", []string{"", "NA", "#N/A", "null"}},
		{o{Type: "OS"}, `optional("NA")`, []string{"NA"}},
		{o{Type: "S"}, `"=1"`, []string{"=1", "'=1"}},
		{o{Type: "S"}, `"'tis"`, []string{"'tis"}},
		{o{Type: "A"}, `any(string,"007")`, []string{"007", `"007"`}},
		{o{Type: "Seq"}, "[1,2]", []string{"[1, 2]"}},

		{o{Type: "F"}, april3, []string{"2026-04-03", "2026/4/3", "03.04.2026", "3 April 2026", "03-Apr-26", "Apr 3, 2026",
			"Friday, April 3, 2026", "2026-04-03 00:00", "2026-04-03T02:00:00+02:00", "2026-04-02 19:00:00-05", "20260403T000000Z",
			"2026-04-03 12:00:00 AM", "Fri, 03 Apr 2026 00:00:00 GMT", "2026-04-03 00:00:00 +0000 UTC"}},
		{o{Type: "F"}, "1776088800", []string{"13/04/2026 14:00", "4/13/2026 2:00 PM", "4/13/26 2 pm", "13-04-2026, 14:00:00"}},
		{o{Type: "F"}, "1775260800", []string{"04/04/2026"}},
		{o{Type: "F", DateOrder: mapping.DayFirst}, april3, []string{"03/04/2026", "3/4/26", "2026-04-03"}},
		{o{Type: "F", DateOrder: mapping.MonthFirst}, april3, []string{"04/03/2026", "04.03.2026", "3 Apr 2026"}},
		{o{Type: "F", DateOrder: mapping.YearFirst}, april3, []string{"26/04/03"}},
		{o{Type: "F", TimeZone: zone(t, "Europe/Paris")}, april3, []string{"2026-04-03 02:00", "2026-04-03T00:00Z"}},
		{o{Type: "D"}, april3 + ".123456", []string{"2026-04-03T00:00:00,123456"}},
		{o{Type: "F"}, "-.25", []string{"1969-12-31T23:59:59.75Z"}},
		{o{Type: "I", TimeField: "V"}, april3, []string{"2026-04-03"}},
	} {
		for _, cell := range c.cells {
			assert.Equal(t, []string{c.want}, column(t, loaded, c.options, ',', cell), cell)
		}
	}

	for _, c := range []struct {
		options o
		want    string
		cells   []string
	}{
		{o{Type: "F"}, "the value is missing", []string{"", " "}},
		{o{Type: "Seq"}, "the value is missing", []string{""}},
		{o{Type: "F"}, "expected a number", []string{"NA", "-", ".", "12%", "1,23,4", "1 2", "0x10", "1_000", "1e", "--1", "10:30", "12 kg", "2026-04-03 10:00 CST"}},
		{o{Type: "F"}, "--decimal-mark point or --decimal-mark comma", []string{"1,234", "-12,500"}},
		{o{Type: "I"}, "--decimal-mark point or --decimal-mark comma", []string{"1,000", "1.000"}},
		{o{Type: "F", DecimalMark: mapping.Comma}, "not a number with a decimal comma", []string{"1.5"}},
		{o{Type: "I"}, "may have lost its last digits", []string{"1.23457E+11"}},
		{o{Type: "I"}, "expected a whole number", []string{"1.5", "NaN", "2026-04-03"}},
		{o{Type: "B"}, "expected true or false", []string{"2"}},
		{o{Type: "S"}, "not valid UTF-8", []string{"Zo\xeb"}},
		{o{Type: "Seq"}, "field v of t.Seq: bad JSON", []string{"[1", "[1 2]", "[1]]"}},
		{o{Type: "F"}, "--date-order dmy, mdy or ymd", []string{"03/04/2026", "3-4-2026 10:00", "13/04/26"}},
		{o{Type: "F"}, "no such date", []string{"2026-02-30", "13/13/2026", "2026-04-03 25:00"}},
		{o{Type: "F", DateOrder: mapping.MonthFirst}, "not a date in the order mdy", []string{"13/04/2026"}},
		{o{Type: "F", TimeZone: zone(t, "Europe/Paris")}, "showed it twice", []string{"2026-10-25 02:30"}},
		{o{Type: "F", TimeZone: zone(t, "Europe/Paris")}, "skipped", []string{"2026-03-29 02:30"}},
	} {
		for _, cell := range c.cells {
			assert.Contains(t, column(t, loaded, c.options, ',', cell)[0], c.want, cell)
		}
	}
}

func TestRowsSettleEachOther(t *testing.T) {
	loaded := loadTypes(t)
	const ambiguous, unlike = "is ambiguous", "is not written like the earlier"
	for _, c := range []struct {
		delimiter   byte
		cells, want []string
	}{
		{';', []string{"1.234", "1,5", "1,234", "1.234"}, []string{ambiguous, "1.5", "1.234", ambiguous}},
		{';', []string{"1.5", "1.234", "1.234", "1,5"}, []string{"1.5", "1.234", "1.234", unlike}},
		{';', []string{"1.000,5", "1.234", "2.5"}, []string{"1000.5", "1234", unlike}},
		{',', []string{"1.234", "1,5"}, []string{"1.234", unlike}},
		{',', []string{"1,5", "1.234"}, []string{"1.5", ambiguous}},
		{',', []string{"1.5", "1,234", "1,000.5", "1,234"}, []string{"1.5", ambiguous, "1000.5", "1234"}},
		{',', []string{"1,5", "1,000.5", "1,234"}, []string{"1.5", "1000.5", ambiguous}},
		{',', []string{"13/04/2026", "03/04/2026", "04/13/2026"}, []string{"1776038400", "1775174400", unlike}},
	} {
		for i, got := range column(t, loaded, mapping.Options{Type: "F"}, c.delimiter, c.cells...) {
			if want := c.want[i]; want == ambiguous || want == unlike {
				assert.Contains(t, got, want, c.cells)
			} else {
				assert.Equal(t, want, got, c.cells)
			}
		}
	}
}

// FuzzCell checks that no decimal mark is guessed: what is read without the flag is the same with it, or is refused.
func FuzzCell(f *testing.F) {
	for _, cell := range []string{"1,234.5", "(1 234,5)", "1e3", "13/04/2026 2:00 PM", "3 Apr 26", "20260403T101112.5+0200"} {
		f.Add(cell)
	}
	loaded := loadTypes(f)
	f.Fuzz(func(t *testing.T, cell string) {
		for _, name := range []string{"F", "I", "D"} {
			plain := column(t, loaded, mapping.Options{Type: name}, ';', cell)[0]
			if strings.HasPrefix(plain, "error") {
				continue
			}
			for _, mark := range []mapping.DecimalMark{mapping.Point, mapping.Comma} {
				if got := column(t, loaded, mapping.Options{Type: name, DecimalMark: mark}, ';', cell)[0]; !strings.HasPrefix(got, "error") {
					require.Equal(t, plain, got)
				}
			}
		}
	})
}
