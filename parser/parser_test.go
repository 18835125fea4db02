package parser_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/weir-epl/weir/parser"
)

func TestEncodings(t *testing.T) {
	source := inAction(`print "né";`)
	want := dump(mustParse(t, source))
	variants := []string{
		"\ufeff" + source,
		strings.ReplaceAll(source, "\n", "\r\n"),
		strings.ReplaceAll(source, " ", "\u00a0\f"),
		"// caf\xe9\r/* \x93 */" + source,
	}
	for _, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		utf16, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(source)
		require.NoError(t, err)
		variants = append(variants, utf16)
	}
	for _, variant := range variants {
		assert.Equal(t, want, dump(mustParse(t, variant)), "%q", variant)
	}
	assert.Empty(t, mustParse(t, "").Decls)
}

func onlyError(t *testing.T, source string) string {
	t.Helper()
	_, errs := parse(source)
	require.Len(t, errs, 1)
	return errs[0].Message + " | " + errs[0].Hint
}

func TestBadBytes(t *testing.T) {
	for source, want := range map[string]string{
		"print \"caf\xe9\xe9\";": "string holds byte 0xE9, which is not valid UTF-8 | save the file as UTF-8",
		"print \"a\x00\";":       "a string cannot hold a NUL character | ",
		"print \xff\xfe;":        "byte 0xFF is not valid UTF-8 | save the file as UTF-8",
		"print \x00 1; \x00":     "file holds a NUL character | save the file as UTF-8",
	} {
		assert.Equal(t, want, onlyError(t, inAction(source)))
	}
}

func TestSizeLimit(t *testing.T) {
	largest := strings.Repeat(" ", parser.MaxSourceSize)
	mustParse(t, largest)
	assert.Equal(t, "file is larger than the limit of 16 MiB; split it | ", onlyError(t, largest+" "))
}

func TestNumberLengthLimit(t *testing.T) {
	number := func(length int) string { return inAction("x := 1." + strings.Repeat("0", length-3) + "d;") }
	mustParse(t, number(1000))
	assert.Equal(t, "number is longer than the limit of 1000 characters | ", onlyError(t, number(1001)))
}

// repetition is a statement whose middle is wrapped in left and right any number of times.
type repetition struct{ before, left, middle, right, after string }

func (r repetition) times(n int) string {
	return inAction(r.before + strings.Repeat(r.left, n) + r.middle + strings.Repeat(r.right, n) + r.after)
}

func TestNestingLimit(t *testing.T) {
	const room = parser.MaxNesting - 2 // within a monitor and an action
	for _, r := range []repetition{
		{"x := ", "(", "1", ")", ";"},
		{"x := ", "[", "", "]", ";"},
		{"x := ", "{1:", "1", "}", ";"},
		{"x := ", "f(", "", ")", ";"},
		{"x := ", "a[", "1", "]", ";"},
		{"x := ", "- ", "1", "", ";"},
		{"x := ", "not ", "a", "", ";"},
		{"x := ", "<any>", "1", "", ";"},
		{"x := ", "from a in ", "s", " select a", ";"},
		{"", "sequence<", "T", ">", " x;"},
		{"", "action<> returns ", "T", "", " x;"},
		{"", "{", "", "}", ""},
		{"", "if a {", "", "}", ""},
		{"", "while a ", "die;", "", ""},
		{"", "from s as v ", "die;", "", ""},
		{"", "while a\n", "die;", "", ""},
		{"on ", "(", "A", ")", " {}"},
		{"on ", "not ", "A", "", " {}"},
	} {
		t.Run(r.left, func(t *testing.T) {
			n := room
			if r.middle == "A" {
				r.middle, n = "A()", n-1
			}
			mustParse(t, r.times(n))
			for _, tooDeep := range []int{n + 1, 20 * n} {
				assert.Equal(t, "nesting is deeper than the limit of 1000 | move the inner parts into variables or actions",
					onlyError(t, r.times(tooDeep)))
			}
		})
	}
}

func TestChainLimit(t *testing.T) {
	const tooLong = "chain of operators or 'else if's is longer than the limit of 10000 | split it into several statements"
	for _, r := range []repetition{
		{"x := ", "", "1", " + 1", ";"},
		{"x := ", "", "a", ".b", ";"},
		{"", "", "f", "()", ";"},
		{"", "", "if a {}", " else if a {}", ""},
		{"on ", "", "A()", " -> A()", " {}"},
		{"on ", "", "A()", " within(t)", " {}"},
	} {
		t.Run(r.right, func(t *testing.T) {
			mustParse(t, r.times(parser.MaxChain))
			assert.Equal(t, tooLong, onlyError(t, r.times(parser.MaxChain+1)))
		})
	}

	half := strings.Repeat("+1", parser.MaxChain/2+1)
	assert.Equal(t, tooLong, onlyError(t, inAction("x := (1"+half+")"+half+";")), "brackets do not restart the count")
	mustParse(t, inAction("x := [1"+half+", 1"+half+"]; y := 1"+half+";"))
}

func TestListLimit(t *testing.T) {
	assert.Equal(t, "list reaches the limit of 1000000 items | ",
		onlyError(t, "@A(1"+strings.Repeat(",1", 1_000_000)+") event E {}"))
}

func TestErrorLimit(t *testing.T) {
	file, errs := parse(inAction(strings.Repeat("x = 1;\n", parser.MaxErrors)))
	assert.Len(t, errs, parser.MaxErrors)
	assert.False(t, file.Incomplete)

	file, errs = parse(inAction(strings.Repeat("x = 1;\n", 2*parser.MaxErrors)))
	require.Len(t, errs, parser.MaxErrors+1)
	assert.Equal(t, "more than 1000 errors; the rest are not shown", errs[parser.MaxErrors].Message)
	assert.True(t, file.Incomplete)
}

func TestConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			for range 20 {
				file, errs := parse(inAction(fmt.Sprint("print ", i, ";")))
				assert.Empty(t, errs)
				assert.Equal(t, fmt.Sprint("[Print{Value:", i, "}]"), dump(statementsOf(file)))
			}
		})
	}
	group.Wait()
}

func goldenSources(t testing.TB, declarations, statements string) (sources []string) {
	t.Helper()
	for _, c := range readGolden(t, declarations) {
		sources = append(sources, c.source)
	}
	for _, c := range readGolden(t, statements) {
		sources = append(sources, inAction(c.source))
	}
	return sources
}

// A file being typed is cut short, or lacks a character, at every place in turn.
func TestDamagedSource(t *testing.T) {
	for _, source := range goldenSources(t, "declarations.txt", "statements.txt") {
		for i := range len(source) {
			for _, damaged := range []string{source[:i], source[:i] + source[i+1:]} {
				file, errs := parse(damaged)
				requireSound(t, file, errs)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range append(
		goldenSources(f, "declarations.txt", "statements.txt"),
		goldenSources(f, "declaration-errors.txt", "statement-errors.txt")...,
	) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file, errs := parse(source)
		requireSound(t, file, errs)
	})
}

func BenchmarkParse(b *testing.B) {
	const unit = `// A reading from one probe.
event Reading {
	string probe;
	float level;
}

monitor Tank {
	constant float LIMIT := 80.0;
	dictionary<string, sequence<float> > history;

	/** Warns when a probe stays high for a minute. */
	action onload() {
		on all Reading(level > LIMIT) as r {
			history.getOrAddDefault(r.probe).append(r.level);
			on wait(60.0) and not Reading(probe = r.probe, level <= LIMIT) {
				log "probe " + r.probe + " is high" at WARN;
			}
		}
	}

	action mean(sequence<float> levels) returns float {
		if levels.size() = 0 {
			return 0.0;
		}
		float total := 0.0;
		float level;
		for level in levels {
			total := total + level;
		}
		return total / levels.size().toFloat();
	}
}
`
	source := []byte(strings.Repeat(unit, 10))
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if _, errs := parser.Parse("tank.mon", source); len(errs) > 0 {
			b.Fatal(errs)
		}
	}
	b.ReportMetric(float64(b.N*strings.Count(string(source), "\n"))/b.Elapsed().Seconds(), "lines/s")
}
