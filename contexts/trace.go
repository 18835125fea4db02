package contexts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// SetTracing says whether to tell Host.Trace of each match, route, send and spawn.
func (c *Context) SetTracing(on bool) { c.tracing = on }

func (c *Context) tracef(in *Instance, site *bytecode.Site, format string, args ...any) {
	c.Trace(fmt.Sprintf("%s [%d] %s:%d: ", in.Monitor.Name(), in.ID, site.In.File, site.Line) + fmt.Sprintf(format, args...))
}

func textOf(event *value.Record) string { return value.ToString(event.Type(), event.Value()) }

// traceLookup explains an event that met no template, by naming the statements that wait for others of its type.
func (c *Context) traceLookup(event *value.Record, phase ast.Phase, matches int) {
	if phase != ast.Normal || matches > 0 {
		return
	}
	var places []string
	for s := range c.statements.all {
		l := s.Listener
		if s.Alive > 0 && slices.ContainsFunc(l.Nodes, func(n bytecode.Node) bool { return n.Event == event.Type() && n.Phase == phase }) {
			places = append(places, fmt.Sprintf("%s:%d", l.In.File, l.Line))
		}
	}
	why := "no listener names its type"
	if slices.Sort(places); len(places) > 0 {
		why = "the listeners at " + strings.Join(places, ", ") + " want other values, or are not at that step"
	}
	c.Trace(fmt.Sprintf("%s matches no template: %s", textOf(event), why))
}

func (c *Context) traceStep(a *attempt, step *step, event *value.Record) {
	cause := "a timer runs out"
	if event != nil {
		cause = textOf(event) + " matches"
	} else if a.state.Ready != nil {
		cause = "its expression is true from the start"
	}
	effect := "waits for more"
	if len(step.Fires) > 0 {
		effect = "fires"
	} else if step.Next == nil {
		effect = "abandons a match"
	}
	c.tracef(a.owner, &a.state.Owner.Listener.Site, "%s, and listener %d %s", cause, a.listener, effect)
}

func (c *Context) traceListen(a *attempt, operands []value.Value) {
	l := a.state.Owner.Listener
	texts := make([]string, len(operands))
	for i, t := range l.Operands {
		texts[i] = string(value.AppendText(nil, t, operands[i]))
	}
	with := ""
	if len(texts) > 0 {
		with = " with " + strings.Join(texts, ", ")
	}
	c.tracef(a.owner, &l.Site, "listener %d starts%s", a.listener, with)
}

func (c *Context) traceSend(s *bytecode.Sender, what string, to value.Value) {
	if s.To != nil {
		what += " to " + string(value.AppendText(nil, s.To, to))
	}
	c.tracef(c.running, &s.Site, "%s %s", s.Word, what)
}
