package compile

import (
	"fmt"
	"slices"

	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/bytecode"
	"github.com/weir-epl/weir/vm/value"
)

// source compiles a stream source as a listener whose matches go to a stream.
func (f *function) source(e *ir.Source, dst reg) {
	f.listen(&ir.Listen{Typed: e.Typed, Pattern: e.Pattern, Body: &ir.Block{At: e.At}}, dst, nil)
	l := f.fn.Listeners[len(f.fn.Listeners)-1]
	l.Word, l.Source = "all", true
}

// consumer is the state of compiling one query or stream listener.
type consumer struct {
	*function
	code  *bytecode.Consumer
	name  string // of its functions
	first reg
	slots map[*ir.Local]int
}

// newConsumer evaluates the arguments: the streams, and the enclosing locals that the deferred code names.
func (f *function) newConsumer(kind string, streams []ir.Expr, deferred []ir.Node, own *ir.Local) *consumer {
	f.bodies[f.fn.Owner]++
	c := &consumer{
		function: f, first: f.top, slots: map[*ir.Local]int{},
		code: &bytecode.Consumer{Site: bytecode.NewSite("from", f.fn, f.line()), Handle: -1},
		name: fmt.Sprintf("::%s::%d", kind, f.bodies[f.fn.Owner]),
	}
	for _, s := range streams {
		f.push(s)
		c.newSlot()
		c.code.Args = append(c.code.Args, s.ResultType())
	}
	for _, local := range f.mentioned(deferred) {
		if r, outer := f.registers[local]; outer && local != own {
			f.move(local.Type, f.reserve(1), r)
			c.declare(local)
			c.code.Args = append(c.code.Args, local.Type)
			c.code.Captured = append(c.code.Captured, types.Field{Name: local.Name, Type: local.Type})
		}
	}
	return c
}

func (c *consumer) newSlot() int {
	c.code.Slots++
	return c.code.Slots - 1
}

func (c *consumer) declare(local *ir.Local) int {
	c.slots[local] = c.newSlot()
	return c.slots[local]
}

func (c *consumer) start(dst reg) {
	c.emit(bytecode.Consume, dst.offset(), c.first.offset(), shortIndex(c.function, &c.fn.Consumers, nil, c.code))
}

// computed compiles a function whose parameters are the slots that its body names.
func (c *consumer) computed(body *ir.Block) *bytecode.Expr {
	out := &bytecode.Expr{Form: bytecode.Computed, Func: c.newFunc(c.fn.Owner, c.name, body.Pos)}
	var params []*ir.Local
	for _, local := range c.mentioned([]ir.Node{body}) {
		if slot, ok := c.slots[local]; ok {
			params, out.Params = append(params, local), append(out.Params, slot)
		}
	}
	c.compiler.function(out.Func, body.Pos, nil, params, body)
	return out
}

// clause compiles an expression, which may be nil.
func (c *consumer) clause(e ir.Expr) *bytecode.Expr {
	if e == nil {
		return nil
	}
	if c.optimise {
		switch e := c.resolve(e).(type) {
		case *ir.Const:
			return &bytecode.Expr{Form: bytecode.Constant, Const: value.FromConstant(e.Type, e.Value), Type: e.Type}
		case *ir.LocalRef:
			return &bytecode.Expr{Form: bytecode.InSlot, Slot: c.slots[e.Local], Type: e.ResultType()}
		case *ir.Field:
			if ref, ok := e.X.(*ir.LocalRef); ok {
				return &bytecode.Expr{Form: bytecode.FieldOfSlot, Slot: c.slots[ref.Local], Field: e.Index, Type: e.ResultType()}
			}
		}
	}
	at := ir.At{Pos: e.Position()}
	out := c.computed(&ir.Block{At: at, Stmts: []ir.Stmt{&ir.Return{At: at, Value: e}}})
	out.Type, out.Class = e.ResultType(), value.ClassOf(e.ResultType())
	return out
}

func (c *consumer) clauses(list []ir.Expr) []*bytecode.Expr {
	out := make([]*bytecode.Expr, len(list))
	for i, e := range list {
		out[i] = c.clause(e)
	}
	return out
}

// key returns nil for a clause that was not written.
func (c *consumer) key(parts ...ir.Expr) *bytecode.Key {
	if len(parts) == 0 || parts[0] == nil {
		return nil
	}
	out, t := &bytecode.Key{Parts: c.clauses(parts)}, parts[0].ResultType()
	if len(parts) > 1 {
		out.Slot, t = c.newSlot(), types.Declare(types.KindEvent, "key", nil)
		for _, part := range parts {
			t.Fields = append(t.Fields, types.Field{Type: part.ResultType()})
		}
	}
	out.Table = types.DictionaryOf(t, types.Listener) // whose values are handles
	return out
}

// from compiles a stream listener. handle is the local that its value is assigned to, if any.
func (f *function) from(e *ir.From, dst reg, handle *ir.Local) {
	c := f.newConsumer("listenerAction", []ir.Expr{e.Stream}, []ir.Node{e.Body}, e.Item)
	c.code.Pos = e.Pos
	if slot, captured := c.slots[handle]; captured {
		c.code.Handle = slot
	}
	c.code.Inputs = []bytecode.Input{{
		Type: e.Stream.ResultType().Elem, Slot: c.declare(e.Item), Borrow: f.optimise && f.readsOnly(e.Item, e.Body),
	}}
	if e.Lots {
		c.code.Lot = e.Item.Type
	}
	c.code.Body = c.computed(&ir.Block{At: e.At, Stmts: e.Body.Stmts})
	c.start(dst)
}

func written(clauses []ir.Expr) (nodes []ir.Node) {
	for _, e := range clauses {
		if e != nil {
			nodes = append(nodes, e)
		}
	}
	return nodes
}

func (f *function) query(e *ir.Query, dst reg) {
	streams, clauses := make([]ir.Expr, len(e.Inputs)), written(e.Clauses())
	for i, in := range e.Inputs {
		streams[i] = in.Stream
	}
	c := f.newConsumer("streamQuery", streams, clauses, nil)
	q := &bytecode.Query{RStream: e.RStream}
	c.code.Query, c.code.Pos, c.code.Item = q, e.Pos, e.Type.Elem

	single, left := len(e.Inputs) == 1, e.Inputs[0]
	if ref, ok := e.Select.(*ir.LocalRef); ok && ref.Local == left.Item && single && !e.RStream && left.Every == nil {
		q.Forwards, clauses = true, clauses[:len(clauses)-1]
	}
	for _, in := range e.Inputs {
		kept := in.Every != nil || !single && in.HasWindow()
		c.code.Inputs = append(c.code.Inputs, c.input(in, f.optimise && !kept && f.readsOnly(in.Item, clauses...)))
	}
	q.Where, q.Group = c.clause(e.Where), c.key(e.GroupBy...)
	q.GroupIsPartition = f.optimise && single && c.code.Inputs[0].Partition != nil && c.code.Inputs[0].Borrow &&
		left.Item.Type.Flat() && slices.EqualFunc(left.PartitionBy, e.GroupBy, func(a, b ir.Expr) bool { return samePart(a, b, left.Item) })
	for _, key := range e.Keys {
		q.KeySlots = append(q.KeySlots, c.declare(key))
	}
	for _, a := range e.Aggregates {
		q.Aggregates = append(q.Aggregates, c.aggregate(a))
	}
	q.Having = c.clause(e.Having)
	made, constructs := e.Select.(*ir.Construct)
	if constructs && made.Type.Flat() && !e.RStream {
		q.Builds = made.Type
	}
	if q.Builds != nil && f.optimise {
		q.Fields = c.clauses(made.Fields)
	} else {
		q.Select = c.clause(e.Select)
	}
	c.start(dst)
}

// samePart reports whether two expressions are one and the same field of the item.
func samePart(a, b ir.Expr, item *ir.Local) bool {
	fieldOf := func(e ir.Expr) int {
		if v, ok := variableOf(e); ok && v.local == item {
			return v.index
		}
		return -1
	}
	return fieldOf(a) >= 0 && fieldOf(a) == fieldOf(b)
}

func (c *consumer) input(in *ir.QueryInput, borrow bool) bytecode.Input {
	out := bytecode.Input{Type: in.Item.Type, Slot: c.declare(in.Item), Borrow: borrow, RetainAll: in.RetainAll}
	out.Within, out.Retain, out.Every = c.clause(in.Within), c.clause(in.Retain), c.clause(in.Every)
	out.Unique, out.JoinKey = c.key(in.Unique), c.key(in.JoinKey)
	if in.Retain != nil || in.Unique != nil { // age alone treats all partitions alike
		out.Partition = c.key(in.PartitionBy...)
	}
	return out
}

func (c *consumer) aggregate(a *ir.Aggregate) bytecode.Aggregate {
	out := bytecode.Aggregate{Func: a.Func, Args: c.clauses(a.Args), Slot: c.declare(a.Result), Width: len(a.Args)}
	if a.Func != ir.Custom {
		if len(a.Args) > 0 {
			out.Of = a.Args[0].ResultType()
			_, out.FixedIndex = a.Args[len(a.Args)-1].(*ir.Const)
		}
		return out
	}
	out.Of = a.Custom
	out.Init, out.Add, out.Value = hook(a.Custom, "init"), hook(a.Custom, "add"), hook(a.Custom, "value")
	if remove := a.Custom.Action("remove"); remove != nil {
		out.Remove, out.Width = bytecode.Of(remove), len(remove.Type.Params)
	}
	return out
}
