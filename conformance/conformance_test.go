package conformance_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/internal/casetest"
)

// timeout stops a case that hangs. It leaves room for checkptr and the race detector.
const timeout = 2 * time.Minute

func TestCases(t *testing.T) {
	paths, err := casetest.Find(".")
	require.NoError(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.ToSlash(path), casetest.Ext), func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			for _, unoptimised := range []bool{false, true} {
				if err := casetest.Run(ctx, path, casetest.Options{Unoptimised: unoptimised, VerifyBytecode: true}); err != nil {
					assert.Fail(t, err.Error(), "with optimisations off: %t", unoptimised)
				}
				if err := casetest.Run(ctx, path, casetest.Options{Unoptimised: unoptimised, Restart: true}); err != nil {
					assert.Fail(t, err.Error(), "restored after each input, at first with optimisations off: %t", unoptimised)
				}
			}
		})
	}
}
