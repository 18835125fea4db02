package parser_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/parser"
)

// inAction makes a file of some statements.
func inAction(statements string) string {
	return "monitor M { action onload() {\n" + statements + "\n} }"
}

func parse(source string) (*ast.File, diag.List) { return parser.Parse("t.mon", []byte(source)) }

func mustParse(t *testing.T, source string) *ast.File {
	t.Helper()
	file, errs := parse(source)
	if len(errs) > 0 {
		require.NoError(t, errs)
	}
	return file
}

func statementsOf(file *ast.File) []ast.Stmt {
	return file.Decls[0].(*ast.MonitorDecl).Members[0].(*ast.ActionDecl).Body.Stmts
}

// dump writes a tree on one line, leaving out positions and the fields that are not set.
func dump(node any) string {
	switch n := node.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.QName:
		if n.Rooted {
			return "." + n.Name
		}
		return n.Name
	case *ast.BoolLit:
		return fmt.Sprint(n.Value)
	case *ast.IntLit:
		return fmt.Sprint(n.Value)
	case *ast.FloatLit:
		return fmt.Sprint(n.Value, "f")
	case *ast.DecimalLit:
		return n.Text + "d"
	case *ast.StringLit:
		return fmt.Sprintf("%q", n.Value)
	case *ast.Binary:
		return fmt.Sprintf("(%s %s %s)", dump(n.X), n.Op, dump(n.Y))
	case *ast.BinaryPattern:
		return fmt.Sprintf("(%s %s %s)", dump(n.X), n.Op, dump(n.Y))
	case *ast.Unary:
		return fmt.Sprintf("(%s %s)", n.Op, dump(n.X))
	case *ast.UnaryPattern:
		return fmt.Sprintf("(%s %s)", n.Op, dump(n.X))
	case *ast.Type:
		if n.Args == nil && n.Result == nil {
			return "<" + dump(n.Name) + ">"
		}
	}
	return dumpValue(reflect.Indirect(reflect.ValueOf(node)))
}

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Slice:
		for _, item := range v.Seq2() {
			parts = append(parts, dump(item.Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			empty := value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0
			if !empty && field.Name != "Span" && field.Name != "Source" {
				parts = append(parts, field.Name+":"+dump(value.Interface()))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(v)
}

// optionalFields are those that the ast package documents as possibly nil.
func optionalFields() []string {
	return strings.Fields(`File.Package FieldDecl.Init ActionDecl.Result Type.Result Select.X Template.Coassign
		AtItem.From AtItem.To AtItem.Step Qualifier.Field Qualifier.Value Qualifier.High VarDecl.Init If.Else
		IfPresent.Else Switch.Default Return.Value Log.Level Send.To Spawn.To Binding.Name Query.LeftKey
		Query.RightKey Query.Filter Query.Having QueryInput.Window Window.Within Window.Retain Window.Every
		Window.Unique`)
}

// requireSound checks what Parse promises for any input.
func requireSound(t require.TestingT, file *ast.File, errs diag.List) {
	whole := diag.Span{End: diag.Pos(len(file.Source.Text))}
	requireSoundValue(t, reflect.ValueOf(file), "File", whole, optionalFields())
	for _, e := range errs {
		requireWithin(t, e.Span, whole, e.Message)
	}
	require.True(t, slices.IsSortedFunc(errs, func(a, b *diag.Error) int { return int(a.Span.Start - b.Span.Start) }))
	require.Equal(t, len(errs) > 0, errs.Error() != "")
	require.False(t, file.Incomplete && len(errs) == 0, "text was dropped without an error")
}

func requireWithin(t require.TestingT, inner, outer diag.Span, what string) {
	if inner.Start < outer.Start || inner.End < inner.Start || outer.End < inner.End {
		require.Fail(t, "span out of place", "%s: %v is not within %v", what, inner, outer)
	}
}

func requireSoundValue(t require.TestingT, v reflect.Value, path string, parent diag.Span, optional []string) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			require.Contains(t, optional, path, "nil field")
		} else if _, isSource := v.Interface().(*diag.Source); !isSource {
			requireSoundValue(t, v.Elem(), path, parent, optional)
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			requireSoundValue(t, item, path+"[]", parent, optional)
		}
	case reflect.Struct:
		if own := v.FieldByName("Span"); own.IsValid() && path != "EventDecl.Annotations[]" && path != "ActionDecl.Annotations[]" {
			requireWithin(t, own.Interface().(diag.Span), parent, path)
			parent = own.Interface().(diag.Span)
		} else if own.IsValid() {
			parent = own.Interface().(diag.Span) // annotations come before their declaration
		}
		for field, value := range v.Fields() {
			requireSoundValue(t, value, v.Type().Name()+"."+field.Name, parent, optional)
		}
	}
}
