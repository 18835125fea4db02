package builtin

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/lang/types"
)

var kindNames = [kindCount]string{
	"boolean", "integer", "float", "decimal", "string", "any", "optional", "listener", "stream", "context", "chunk",
	"action", "sequence", "dictionary", "event", "location", "Channel", "Exception", "StackTraceElement", "monitor",
}

func TestEveryRowHasAnImplementation(t *testing.T) {
	for i, row := range types.MethodRows() {
		require.NotEmpty(t, row.Kinds, row.Name)
		for _, kind := range row.Kinds {
			assert.NotNil(t, implementations[i][kind], "%s.%s", kindNames[kind], row.Name)
		}
	}
}

func TestEveryRowAndConstantHasAConformanceCase(t *testing.T) {
	var wanted []string
	for _, row := range types.MethodRows() {
		for _, kind := range row.Kinds {
			wanted = append(wanted, kindNames[kind]+"-"+row.Name)
		}
	}
	for _, owner := range append(types.AllPredeclared(), types.MonitorStatics) {
		for _, c := range owner.AllConstants() {
			wanted = append(wanted, owner.Name+"-constant-"+c.Name)
		}
	}
	files, err := os.ReadDir("../../conformance/methods")
	require.NoError(t, err)
	for _, name := range wanted {
		// Names that differ only in case share a file, as they would on some file systems.
		found := slices.ContainsFunc(files, func(f os.DirEntry) bool { return strings.EqualFold(f.Name(), name+".txtar") })
		assert.True(t, found, "conformance/methods/%s.txtar is missing", name)
	}
}
