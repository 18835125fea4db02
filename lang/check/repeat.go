package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir-epl/weir/lang/types"
)

// sameText reports whether two declarations differ only in comments and layout.
func sameText(a, b *types.Declaration) bool {
	return a != nil && essence(a) == essence(b)
}

// essence is a declaration's text without comments, and with white space only where it parts two words.
func essence(d *types.Declaration) string {
	var out strings.Builder
	afterWord, gap := false, false
	for text := d.Source.Text[d.Span.Start:d.Span.End]; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case strings.HasPrefix(text, "//"):
			if size, gap = strings.IndexAny(text, "\r\n"), true; size < 0 {
				size = len(text)
			}
		case strings.HasPrefix(text, "/*"):
			_, rest, _ := strings.Cut(text[len("/*"):], "*/")
			size, gap = len(text)-len(rest), true
		case unicode.IsSpace(r) || r == '#':
			gap = true
		default:
			if r == '"' {
				size = stringLength(text)
			}
			word := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
			if word && afterWord && gap {
				out.WriteByte(' ')
			}
			out.WriteString(text[:size])
			afterWord, gap = word, false
		}
		text = text[size:]
	}
	return out.String()
}

// stringLength measures the string literal at the start of text.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// compareRepeat catches an event whose text is that of the loaded one, but whose using lines give its
// members other types.
func (c *checker) compareRepeat() {
	loaded, again := c.owner.repeats, c.owner.typ
	sameField := func(a, b types.Field) bool { return a.Type == b.Type || c.broken(b.Type) }
	sameAction := func(a, b *types.Action) bool { return a.Type == b.Type || c.broken(b.Type) }
	if !slices.EqualFunc(loaded.Fields, again.Fields, sameField) || !slices.EqualFunc(loaded.Actions, again.Actions, sameAction) {
		c.errDifferentDefinition(c.owner.name, loaded)
	}
}
