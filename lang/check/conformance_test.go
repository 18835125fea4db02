package check_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/ir"
	"github.com/weir-epl/weir/parser"
)

var update = flag.Bool("update", false, "rewrite the expected text of the cases in conformance/errors")

// errorCases lists archives that end with app.mon and its errors. Those in loaded/ start with a valid file.
func errorCases(t testing.TB) []string {
	var all []string
	for _, pattern := range []string{"*.txtar", "loaded/*.txtar"} {
		paths, err := filepath.Glob(filepath.Join("../../conformance/errors", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		all = append(all, paths...)
	}
	return all
}

func TestErrorText(t *testing.T) {
	for _, path := range errorCases(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			last := len(archive.Files) - 1
			app, want := archive.Files[last-1], &archive.Files[last]
			require.Equal(t, []string{"app.mon", "errors"}, []string{app.Name, want.Name})

			s := scope{}
			for _, lib := range archive.Files[:last-1] {
				s.load(t, lib.Name, string(lib.Data))
			}
			_, errs := s.compile(app.Name, string(app.Data))
			require.NotEmpty(t, errs)
			got := errs.Error() + "\n"
			if *update {
				want.Data = []byte(got)
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o600))
			}
			require.Equal(t, string(want.Data), got)
		})
	}
}

// FuzzFile also checks incomplete trees, which Order is given.
func FuzzFile(f *testing.F) {
	for _, path := range errorCases(f) {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		f.Add(archive.Files[len(archive.Files)-2].Data)
	}
	f.Add([]byte(sampleProgram(1)))
	f.Fuzz(func(t *testing.T, source []byte) {
		file, syntaxErrors := parser.Parse("app.mon", source)
		unit, errs := check.File(file, scope{})
		if len(errs)+len(syntaxErrors) == 0 {
			requireSound(t, unit)
		}
		require.Len(t, check.Order([]*ast.File{file, file}, scope{}), 2)
	})
}

// requireSound fails if an expression was given up, and so has the type "?", without an error to say so.
func requireSound(t *testing.T, unit *ir.Unit) {
	for _, fn := range unit.Funcs {
		ir.Inspect(fn.Body, func(n ir.Node) bool {
			if x, ok := n.(ir.Expr); ok && x.ResultType() != nil {
				require.NotContains(t, x.ResultType().Name, "?")
			}
			return true
		})
	}
}
