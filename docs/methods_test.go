package docs_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/yuin/goldmark/ast"

	"github.com/weir-epl/weir/lang/types"
)

// sectionOf gives the heading in language/types.md under which each kind's own methods are listed.
var sectionOf = map[types.Kind]string{
	types.KindInteger: "Numbers", types.KindFloat: "Numbers", types.KindDecimal: "Numbers",
	types.KindString: "string", types.KindSequence: "sequence", types.KindDictionary: "dictionary",
	types.KindOptional: "optional", types.KindAny: "any", types.KindEvent: "Events", types.KindLocation: "location",
	types.KindContext: "Contexts and channels", types.KindChannel: "Contexts and channels",
	types.KindMonitor: "Contexts and channels", types.KindException: "Exceptions",
	types.KindStackTraceElement: "Exceptions", types.KindListener: "Handles", types.KindStream: "Handles",
	types.KindAction: "Handles", types.KindChunk: "Handles",
}

// spellingOf gives the name that programs use for a row whose own name is internal.
var spellingOf = map[string]string{
	"callGeneric": "getGenericAction", "newWithVisibility": "context", "newNamed": "Channel", "newOfContext": "Channel",
}

var constructorOf = map[types.Kind]string{
	types.KindLocation: "location", types.KindContext: "context", types.KindException: "Exception",
}

func TestEveryBuiltInMethodIsListed(t *testing.T) {
	p := readPage(t, "language/types.md")
	listed, section := map[string][]string{}, ""
	for n := p.root.FirstChild(); n != nil; n = n.NextSibling() {
		if heading, ok := n.(*ast.Heading); ok && heading.Level == 2 {
			section = p.plainText(heading)
		}
		for _, code := range find[*ast.CodeSpan](n) {
			if name, _, isCall := strings.Cut(p.plainText(code), "("); isCall {
				listed[section] = append(listed[section], name[strings.LastIndex(name, ".")+1:])
			}
		}
	}
	for _, row := range types.MethodRows() {
		for _, kind := range row.Kinds {
			name := cmp.Or(spellingOf[row.Name], row.Name)
			if name == "new" {
				name = constructorOf[kind]
			}
			assert.True(t, slices.Contains(listed[sectionOf[kind]], name) || slices.Contains(listed["Shared methods"], name),
				"%s is missing under %q", name, sectionOf[kind])
		}
	}
}
