package eventio_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/weir-epl/weir/internal/eventio"
)

// readAll returns copies of a source's lines.
func readAll(t testing.TB, source io.Reader) []eventio.Line {
	var lines []eventio.Line
	for r := eventio.NewReader(source); ; {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			return lines
		}
		require.NoError(t, err)
		kept := *line
		kept.Text = bytes.Clone(line.Text)
		lines = append(lines, kept)
	}
}

func numberedTexts(lines []eventio.Line) []string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, fmt.Sprintf("%d:%s", line.Number, line.Text))
	}
	return texts
}

func TestLineEndsAndEncodings(t *testing.T) {
	const plain = "A(\"é\")\n\nB()\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"LF":               plain,
		"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(plain, "\n", "\r"),
		"mixed":            "A(\"é\")\r\n\nB()\r",
		"no final newline": strings.TrimSuffix(plain, "\n"),
		"UTF-8 mark":       "\ufeff" + plain,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		want := []string{`1:A("é")`, "2:", "3:B()"}
		assert.Equal(t, want, numberedTexts(readAll(t, strings.NewReader(text))), name)
		assert.Equal(t, want, numberedTexts(readAll(t, iotest.OneByteReader(strings.NewReader(text)))), name)
	}
	assert.Empty(t, readAll(t, strings.NewReader("")))
}

func TestLineLimit(t *testing.T) {
	longest := strings.Repeat("x", eventio.MaxLineSize)
	lines := readAll(t, strings.NewReader(longest+"\r"+longest+"x\n"+longest+longest+"\r\nA()\n"+longest+"x"))
	require.Len(t, lines, 5)
	assert.Len(t, lines[0].Text, eventio.MaxLineSize)
	for _, i := range []int{1, 2, 4} {
		assert.ErrorContains(t, lines[i].Err, "limit of 16 MiB")
	}
	assert.Equal(t, []string{"4:A()"}, numberedTexts(lines[3:4]))
}

// watched is a source with nothing more to give for now. A live one would block.
type watched struct{ asked bool }

func (w *watched) Read([]byte) (int, error) {
	w.asked = true
	return 0, io.EOF
}

func TestWholeLineIsReturnedWithoutReadingOn(t *testing.T) {
	for _, ending := range []string{"\n", "\r", "\r\n"} {
		var rest watched
		line, err := eventio.NewReader(io.MultiReader(strings.NewReader("A()"+ending), &rest)).Next()
		require.NoError(t, err)
		assert.Equal(t, "A()", string(line.Text))
		assert.False(t, rest.asked, "%q", ending)
	}
}

func TestBrokenSourceGivesNoHalfLine(t *testing.T) {
	r := eventio.NewReader(io.MultiReader(strings.NewReader("A()\nBATCH 1"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	_, err := r.Next()
	require.NoError(t, err)
	_, err = r.Next()
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestLinesNeedNoAllocation(t *testing.T) {
	const lines, runs = "A(1)\r\n\"in\",A(2)\n&TIME(12.5)\nBATCH 3\n// note\n", 5000
	r := eventio.NewReader(strings.NewReader(strings.Repeat(lines, runs+1)))
	assert.Zero(t, testing.AllocsPerRun(runs, func() {
		for range strings.Count(lines, "\n") {
			if _, err := r.Next(); err != nil {
				t.Fatal(err)
			}
		}
	}))
}

// FuzzReader checks that lines are the same however the bytes arrive, and as many as a plain split finds.
func FuzzReader(f *testing.F) {
	f.Add("A(1)\r\n\"c\\\"\", B(\"#\") // x\r&TIME(1)\n\rBATCH 5;\n&SETTIME(\"2031-02-03T04:05:06Z\")\n^C")
	f.Add("\xff\xfeA\x00(\x00)\x00\n\x00")
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	decoder := newDecoder(f)
	f.Fuzz(func(t *testing.T, text string) {
		lines := readAll(t, strings.NewReader(text))
		require.Equal(t, lines, readAll(t, iotest.OneByteReader(strings.NewReader(text))))
		for _, line := range lines {
			require.Equal(t, line.Kind == eventio.Bad, line.Err != nil)
			if event, err := line.Decode(decoder); err == nil {
				require.Equal(t, "S", event.TypeName())
			}
		}
		text = "#" + text + "#" // no mark at the start, and no line end at the end
		require.Len(t, readAll(t, strings.NewReader(text)), len(lineEnd.Split(text, -1)))
	})
}
