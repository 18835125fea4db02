package diag_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/lang/diag"
)

// errorAt makes an error whose span is the text between « and ».
func errorAt(marked string) *diag.Error {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return &diag.Error{
		Source:  diag.NewSource("a.mon", before+inside+after),
		Span:    diag.Span{Start: diag.Pos(len(before)), End: diag.Pos(len(before + inside))},
		Message: "bad",
	}
}

func TestRendering(t *testing.T) {
	for name, c := range map[string]struct{ marked, at, line, carets string }{
		"span":         {"a\nb «cde» f\ng", "2:3", "b cde f", "  ^^^"},
		"line endings": {"a\r\nb\r«c»\r\n", "3:1", "c", "^"},
		"end of line":  {"ab«»\r\n", "1:3", "ab", "  ^"},
		"empty file":   {"«»", "1:1", "", "^"},
		"two lines":    {"a «bc\nde»", "1:3", "a bc", "  ^^"},
		"tabs":         {"\ta\t«b»", "1:4", "    a    b", "         ^"},
		"wide":         {"日本 «語e\u0301»", "1:4", "日本 語e\u0301", "     ^^^"},
		"controls":     {"\x1b[2J\u202e\xff«a»", "1:7", "\ufffd[2J\ufffd\ufffda", "      ^"},
		"long line": {
			strings.Repeat("é", 500) + " «b»" + strings.Repeat("c", 500), "1:502",
			"..." + strings.Repeat("é", 30) + " b" + strings.Repeat("c", 98) + "...", strings.Repeat(" ", 34) + "^",
		},
		"long span": {"«" + strings.Repeat("a", 500) + "»", "1:1", strings.Repeat("a", 160) + "...", strings.Repeat("^", 160)},
	} {
		assert.Equal(t, "a.mon:"+c.at+": bad\n    "+c.line+"\n    "+c.carets, diag.List{errorAt(c.marked)}.Error(), name)
	}
}

func TestRenderingOfMessagesAndHints(t *testing.T) {
	first := errorAt("«a»")
	first.Message, first.Hint = "bad\a", "mend\x1b"
	assert.Equal(t, "a.mon:1:1: bad\ufffd\n    a\n    ^\n    hint: mend\ufffd\na.mon:1:1: bad\n    b\n    ^",
		diag.List{first, errorAt("«b»")}.Error())
}

func TestSort(t *testing.T) {
	z, a := diag.NewSource("z.mon", "012"), diag.NewSource("a.mon", "012")
	at := func(source *diag.Source, start diag.Pos, message string) *diag.Error {
		return &diag.Error{Source: source, Span: diag.Span{Start: start, End: start}, Message: message}
	}
	list := diag.List{at(z, 2, "b"), at(a, 1, "e"), at(z, 2, "c"), at(a, 0, "d"), at(z, 0, "a")}
	list.Sort()
	order := ""
	for _, e := range list {
		order += e.Message
	}
	assert.Equal(t, "abcde", order)
}

func TestNearest(t *testing.T) {
	candidates := []string{"x", "id", "size", "cost", "cast", "append", "appendSequence", "toString"}
	for name, want := range map[string]string{
		"siez": "size", "sizes": "size", "sze": "size", "sise": "size", "apend": "append", "apendSeqence": "appendSequence",
		"X": "x", "ID": "id", "TOSTRING": "toString", "cust": "cast",
		"y": "", "if": "", "length": "", "size": "", "": "",
	} {
		assert.Equal(t, want, diag.Nearest(name, candidates), name)
	}
}
