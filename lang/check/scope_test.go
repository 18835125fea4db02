package check_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
)

// scope holds the loaded types by full name. Its one plug-in is "Clock".
type scope map[string]*types.Type

func (s scope) Lookup(name string) *types.Type { return s[name] }

func (s scope) Names() []string { return slices.Collect(maps.Keys(s)) }

func (s scope) Plugin(name string) *types.Plugin {
	if name != "Clock" {
		return nil
	}
	now := &types.Action{Name: "getTime", Origin: types.External, Static: true, Type: types.ActionOf(nil, types.Float)}
	return &types.Plugin{Name: name, Methods: []*types.Action{now}}
}

// compile returns the errors of parsing and checking together.
func (s scope) compile(name, source string) (*ir.Unit, diag.List) {
	f, errs := parser.Parse(name, []byte(source))
	if f.Incomplete {
		return nil, errs
	}
	unit, more := check.File(f, s)
	errs = append(errs, more...)
	errs.Sort()
	return unit, errs
}

// load checks a valid file and adds what it defines.
func (s scope) load(t testing.TB, name, source string) *ir.Unit {
	t.Helper()
	unit, errs := s.compile(name, source)
	require.Empty(t, errs.Error())
	for _, event := range unit.Types {
		s[event.Name] = event
	}
	for _, m := range unit.Monitors {
		s[m.Type.Name] = m.Type
	}
	return unit
}

func parse(t testing.TB, name, source string) *ast.File {
	t.Helper()
	f, errs := parser.Parse(name, []byte(source))
	require.Empty(t, errs.Error())
	return f
}
