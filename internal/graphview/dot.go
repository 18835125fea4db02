package graphview

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/correlator"
)

// DOT draws sources and sinks as ellipses, monitors as boxes and queries as rounded ones. An edge that crosses a
// queue is dashed. Nodes are named by number, so users' text only ever stands in a label.
func DOT(g *correlator.Graph) string {
	var text strings.Builder
	text.WriteString("digraph weir {\n  rankdir=LR;\n")
	v, numbers := newView(g), map[string]int{}
	for i, n := range g.Nodes {
		shape := "shape=ellipse"
		switch numbers[n.ID] = i; n.Kind {
		case correlator.MonitorNode:
			shape = "shape=box"
		case correlator.QueryNode:
			shape = "shape=box, style=rounded"
		}
		fmt.Fprintf(&text, "  n%d [%s, label=%s];\n", i, shape, label(v.titles[n.ID], place(n.File, n.Line), v.figures(&n)))
	}
	for _, e := range g.Edges {
		style := "solid"
		if e.Queue {
			style = "dashed"
		}
		fmt.Fprintf(&text, "  n%d -> n%d [style=%s, label=%s];\n", numbers[e.From], numbers[e.To], style, label(describe(&e), v.count(e.Sent)))
	}
	if g.EdgesLeftOut > 0 {
		fmt.Fprintf(&text, "  label=\"edges left out: %d\";\n", g.EdgesLeftOut)
	}
	return text.String() + "}\n"
}

// label quotes lines of text. Graphviz would expand both backslash codes and HTML entities.
func label(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, escape.Replace(line))
		}
	}
	return `"` + strings.Join(kept, `\n`) + `"`
}
