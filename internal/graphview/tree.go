// Package graphview writes a correlator's graph as a tree for a terminal, or as DOT for Graphviz.
package graphview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// branch is a line of the tree, with those below it.
type branch struct {
	text  string
	below []branch
}

func (b branch) write(to *strings.Builder, indent string) {
	to.WriteString(b.text + "\n")
	for i, child := range b.below {
		fork, rail := "├─ ", "│  "
		if i == len(b.below)-1 {
			fork, rail = "└─ ", "   "
		}
		to.WriteString(indent + fork)
		child.write(to, indent+rail)
	}
}

type view struct {
	*correlator.Graph
	titles    map[string]string // by ID
	instances bool
}

func newView(g *correlator.Graph) view {
	v := view{Graph: g, titles: map[string]string{}}
	for _, n := range g.Nodes {
		if v.titles[n.ID] = n.Kind + " " + api.Printable(n.Name); n.Kind == correlator.QueryNode {
			v.titles[n.ID] = api.Printable(n.Name)
		} else if n.Detail != "" {
			v.titles[n.ID] += " (" + api.Printable(n.Detail) + ")"
		}
	}
	return v
}

// Tree lists each node with its inputs, its edges and its contexts, and if asked their instances.
func Tree(g *correlator.Graph, instances bool) string {
	v, leaving := newView(g), map[string][]correlator.GraphEdge{}
	v.instances = instances
	for _, e := range g.Edges {
		leaving[e.From] = append(leaving[e.From], e)
	}
	var text strings.Builder
	for _, n := range g.Nodes {
		v.node(&n, leaving[n.ID]).write(&text, "")
	}
	if g.EdgesLeftOut > 0 {
		fmt.Fprintf(&text, "edges left out: %d\n", g.EdgesLeftOut)
	}
	return text.String()
}

func (v view) node(n *correlator.GraphNode, edges []correlator.GraphEdge) branch {
	b := branch{text: join(v.titles[n.ID], place(n.File, n.Line), v.figures(n))}
	add := func(parts ...string) { b.below = append(b.below, branch{text: join(parts...)}) }
	for _, in := range n.Inputs {
		add(in.Verb+" "+strings.Join(in.Events, ", "), place(in.File, in.Line), v.count(in.Count))
	}
	for _, e := range edges {
		arrow := " -> "
		if e.Queue {
			arrow = " -[queue]-> "
		}
		add(describe(&e)+arrow+v.titles[e.To], v.count(e.Sent))
	}
	for _, c := range n.Contexts {
		b.below = append(b.below, v.context(&c))
	}
	if n.ContextsLeftOut > 0 {
		add(fmt.Sprintf("contexts left out: %d", n.ContextsLeftOut))
	}
	return b
}

func (v view) context(c *correlator.GraphContext) branch {
	b := branch{text: join(fmt.Sprintf("context %s (%d)", api.Printable(c.Name), c.ID), work(&c.GraphWork),
		figure("instances", c.Instances), figure("listeners", c.Listeners), figure("queue", c.Queue))}
	if !v.instances {
		return b
	}
	for _, in := range c.Members {
		text := fmt.Sprintf("instance %d  listeners=%d", in.ID, in.Listeners)
		if in.MoreListeners {
			text += "+"
		}
		if len(in.Channels) > 0 {
			text += fmt.Sprintf("  channels=%q", in.Channels)
		}
		b.below = append(b.below, branch{text: text})
	}
	if c.InstancesLeftOut > 0 {
		b.below = append(b.below, branch{text: fmt.Sprintf("instances left out: %d", c.InstancesLeftOut)})
	}
	return b
}

func describe(e *correlator.GraphEdge) string {
	if e.Channel != nil {
		return fmt.Sprintf("%s %s to %q", e.Verb, e.Event, *e.Channel)
	}
	return e.Verb + " " + e.Event
}

func (v view) figures(n *correlator.GraphNode) string {
	if !v.Live {
		return ""
	}
	return join(work(&n.GraphWork), figure("bytesRead", n.BytesRead), figure("bytesWritten", n.BytesWritten))
}

func work(w *correlator.GraphWork) string {
	return join(w.State, fmt.Sprintf("in=%d  out=%d", w.EventsIn, w.EventsOut),
		figure("wall", w.Wall.Round(time.Millisecond)), figure("cpu", w.CPU.Round(time.Millisecond)))
}

// figure is empty for 0.
func figure[N ~int | ~int64](name string, n N) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%s=%v", name, n)
}

func (v view) count(n int64) string {
	if !v.Live {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

func place(file string, line int) string {
	if line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", api.Printable(file), line)
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "  ")
}
