package compile

import (
	"maps"

	"github.com/weir-epl/weir/lang/ir"
)

// splitEvents lets the listeners nested in e's body capture single fields of its events, so that e can borrow
// those and need not copy them. Nothing else refers to a variable that "as" declares, so if the body only reads
// one, its fields never change. The result is the body, with the fields read first.
func (c *compiler) splitEvents(e *ir.Listen) *ir.Block {
	body := &ir.Block{At: e.Body.At}
	for _, event := range e.Declared {
		reads, declarations := nestedReads(event, e.Body)
		if len(reads) == 0 || event.Type.Recovers() { // its recovery actions run only while it is kept
			continue
		}
		maps.Copy(c.split, reads)
		if c.readsOnly(event, e.Body) {
			body.Stmts = append(body.Stmts, declarations...)
			continue
		}
		for field := range reads {
			delete(c.split, field)
		}
	}
	body.Stmts = append(body.Stmts, e.Body.Stmts...)
	return body
}

// nestedReads finds the immutable fields of an event that nested listeners name, and makes a local for each.
func nestedReads(event *ir.Local, body *ir.Block) (reads map[*ir.Field]*ir.LocalRef, declarations []ir.Stmt) {
	var locals map[int]*ir.Local
	inside := func(n ir.Node) bool {
		field, ok := n.(*ir.Field)
		if v, _ := variableOf(n); !ok || v.local != event || !immutable(field.Type) {
			return true
		}
		if reads == nil {
			reads, locals = map[*ir.Field]*ir.LocalRef{}, map[int]*ir.Local{}
		}
		if locals[field.Index] == nil {
			locals[field.Index] = &ir.Local{Name: event.Name + "." + event.Type.Fields[field.Index].Name, Type: field.Type}
			declarations = append(declarations, &ir.Declare{At: body.At, Local: locals[field.Index], Init: new(*field)})
		}
		reads[field] = &ir.LocalRef{Typed: field.Typed, Local: locals[field.Index]}
		return false
	}
	ir.Inspect(body, func(n ir.Node) bool {
		nested, ok := n.(*ir.Listen)
		if ok {
			ir.Inspect(nested.Body, inside)
		}
		return !ok
	})
	return reads, declarations
}

// resolve returns the local that stands for a field after splitEvents, and any other expression as it is.
func (c *compiler) resolve(e ir.Expr) ir.Expr {
	if field, ok := e.(*ir.Field); ok {
		if local := c.split[field]; local != nil {
			return local
		}
	}
	return e
}
