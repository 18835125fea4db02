// Package docs_test keeps the Markdown pages true.
//
// A runnable example is a fenced "epl" block with a whole program, optionally an "evt" block with its input, and
// then an "output" block with its exact stdout under --clock external. An "epl" block with no "output" block
// before the next one is a fragment, and is not run.
package docs_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/weir-epl/weir/internal/run"
	"github.com/weir-epl/weir/internal/sources"
)

// page is a parsed Markdown file.
type page struct {
	path   string
	source []byte
	root   ast.Node
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	return page{path, source, parser.Parse(text.NewReader(source))}
}

// allPages returns the pages in the repository's root, and those below docs and examples.
func allPages(t *testing.T) (pages []page) {
	t.Helper()
	paths, err := filepath.Glob("../*.md")
	require.NoError(t, err)
	for _, folder := range []string{".", "../examples"} {
		require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".md" {
				paths = append(paths, path)
			}
			return err
		}))
	}
	for _, path := range paths {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

// find returns the nodes of one type at or below n, in order.
func find[T ast.Node](n ast.Node) (found []T) {
	if match, ok := n.(T); ok {
		found = append(found, match)
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		found = append(found, find[T](child)...)
	}
	return found
}

// plainText returns a node's text without markup.
func (p page) plainText(n ast.Node) string {
	var plain []byte
	for _, part := range find[*ast.Text](n) {
		plain = append(plain, part.Value(p.source)...)
	}
	return string(plain)
}

// anchors returns the fragments that GitHub gives to the page's headings.
func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, heading := range find[*ast.Heading](p.root) {
		anchor := strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
				return unicode.ToLower(r)
			}
			return -1
		}, p.plainText(heading))
		if seen[anchor]++; seen[anchor] > 1 {
			anchor += fmt.Sprint("-", seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func TestExamplesGiveTheirOutput(t *testing.T) {
	examples := 0
	for _, p := range allPages(t) {
		var program, input []byte
		for _, block := range find[*ast.FencedCodeBlock](p.root) {
			switch content := block.Lines().Value(p.source); string(block.Language(p.source)) {
			case "epl":
				program, input = content, nil
			case "evt":
				input = content
			case "output":
				line := 1 + strings.Count(string(p.source[:block.Info.Segment.Start]), "\n")
				t.Run(fmt.Sprintf("%s:%d", filepath.ToSlash(p.path), line), func(t *testing.T) {
					require.NotEmpty(t, program, `an "output" block must follow an "epl" block`)
					assert.Equal(t, string(content), stdoutOf(t, program, input))
				})
				program = nil
				examples++
			}
		}
	}
	assert.Positive(t, examples)
}

func stdoutOf(t *testing.T, program, input []byte) string {
	t.Helper()
	var plan sources.Plan
	plan.AddSource("example.mon", program)
	plan.AddEvents("example.evt", input)
	var stdout, stderr strings.Builder
	report, err := run.Run(t.Context(), &plan, run.Options{
		Flags: run.Flags{Clock: run.ExternalClock}, Stdout: &stdout, Stderr: &stderr, Zone: time.UTC,
	})
	require.NoError(t, err)
	assert.NoError(t, report.Failure(), "%s", &stderr)
	return stdout.String()
}

func TestRelativeLinksResolve(t *testing.T) {
	for _, p := range allPages(t) {
		for _, link := range find[*ast.Link](p.root) {
			checkLink(t, p, string(link.Destination))
		}
		for _, image := range find[*ast.Image](p.root) {
			checkLink(t, p, string(image.Destination))
		}
	}
}

func checkLink(t *testing.T, from page, link string) {
	t.Helper()
	to, err := url.Parse(link)
	if !assert.NoError(t, err, from.path) || to.IsAbs() {
		return
	}
	target := from.path
	if to.Path != "" {
		target = filepath.Join(filepath.Dir(from.path), to.Path)
	}
	_, err = os.Stat(target)
	if assert.NoError(t, err, "%s links to %s", from.path, link) && to.Fragment != "" && filepath.Ext(target) == ".md" {
		assert.Contains(t, readPage(t, target).anchors(), to.Fragment, "%s links to %s", from.path, link)
	}
}
