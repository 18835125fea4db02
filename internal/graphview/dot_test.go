package graphview_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/graphview"
)

func TestUsersTextStaysText(t *testing.T) {
	const name = "a\"]; x -> y [label=\"\\N&lt;\n\x1b[2J\\"
	g := &correlator.Graph{
		Nodes: []correlator.GraphNode{{ID: name, Kind: correlator.SinkNode, Name: name}},
		Edges: []correlator.GraphEdge{{From: name, To: name, Verb: "send", Event: "E", Channel: new("\"\n"), Queue: true}},
	}
	assert.Equal(t, `digraph weir {
  rankdir=LR;
  n0 [shape=ellipse, label="sink a']; x -> y [label='\\N&amp;lt;  [2J\\"];
  n0 -> n0 [style=dashed, label="send E to \"\\\"\\n\""];
}
`, graphview.DOT(g))
	assert.NotContains(t, graphview.Tree(g, true), "\x1b")
}
