package check_test

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/lang/ir"
)

// show writes an expression with everything that the checker made explicit.
func show(x ir.Expr) string {
	switch x := x.(type) {
	case nil:
		return "_"
	case *ir.Const:
		return fmt.Sprintf("%s:%v", x.Type, x.Value)
	case *ir.LocalRef:
		return x.Local.Name
	case *ir.GlobalRef:
		return fmt.Sprint("global", x.Index)
	case *ir.Field:
		return fmt.Sprint(show(x.X), ".", x.Index)
	case *ir.Index:
		return show(x.X) + "[" + show(x.Key) + "]"
	case *ir.Call:
		return show(x.Receiver) + "." + x.Action.Name + "(" + showAll(x.Args) + ")"
	case *ir.CallValue:
		return "call " + show(x.Fn) + "(" + showAll(x.Args) + ")"
	case *ir.Bind:
		return "bind " + show(x.Receiver) + "." + x.Action.Name
	case *ir.Construct:
		return x.Type.Name + "(" + showAll(x.Fields) + ")"
	case *ir.New:
		return "new " + x.Type.Name
	case *ir.SeqLit:
		return x.Type.Name + "[" + showAll(x.Elems) + "]"
	case *ir.DictLit:
		return x.Type.Name + "{" + showAll(x.Keys) + "; " + showAll(x.Values) + "}"
	case *ir.Unary:
		return fmt.Sprintf("(%s %s)", x.Op, show(x.X))
	case *ir.Binary:
		return fmt.Sprintf("(%s %s %s)", show(x.X), x.Op, show(x.Y))
	case *ir.Wrap:
		return x.Type.Name + "(" + show(x.X) + ")"
	case *ir.Cast:
		return "<" + x.Type.Name + ">" + show(x.X)
	}
	return fmt.Sprintf("%T", x)
}

func showAll(xs []ir.Expr) string {
	parts := make([]string, len(xs))
	for i, x := range xs {
		parts[i] = show(x)
	}
	return strings.Join(parts, ", ")
}
