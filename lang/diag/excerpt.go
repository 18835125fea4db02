package diag

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

const (
	indent = "    "
	tab    = "    "
	cut    = "..."

	// A line longer than maxExcerpt bytes is shown from leadIn bytes before the error.
	maxExcerpt = 160
	leadIn     = 60
)

// excerpt returns the line on which span starts, and the carets that go under it.
func (s *Source) excerpt(span Span) (text, carets string) {
	line := s.Line(span.Start)
	text = s.LineText(line)
	start := min(int(span.Start-s.lineStarts[line-1]), len(text))
	from, to := 0, len(text)
	if to > maxExcerpt {
		from = runeStart(text, max(0, start-leadIn))
		to = runeStart(text, min(to, from+maxExcerpt))
	}
	end := min(start+max(0, int(span.End-span.Start)), to)

	before, marked, after := harmless(text[from:start]), harmless(text[start:end]), harmless(text[end:to])
	if from > 0 {
		before = cut + before
	}
	if to < len(text) {
		after += cut
	}
	columns := runewidth.Condition{StrictEmojiNeutral: true} // the default one varies with the locale
	carets = strings.Repeat(" ", columns.StringWidth(before)) + strings.Repeat("^", max(1, columns.StringWidth(marked)))
	return before + marked + after, carets
}

// runeStart moves i back to the first byte of its character.
func runeStart(text string, i int) int {
	for n := 1; n < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); n++ {
		i--
	}
	return i
}

// harmless expands tabs, and replaces invalid bytes and whatever a terminal might act on.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return utf8.RuneError
	}, strings.ReplaceAll(text, "\t", tab))
}
