package types

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestUnusedDerivedTypesAreFreed(t *testing.T) {
	sale := Declare(KindEvent, "Sale", nil)
	kept := SequenceOf(sale)
	for n := range 100 {
		params := make([]*Type, n+1)
		for i := range params {
			params[i] = sale
		}
		ActionOf(params, nil)
	}
	assert.Eventually(t, func() bool {
		runtime.GC()
		listed := 0
		for range sale.derived.Range {
			listed++
		}
		return listed == 1
	}, time.Minute, time.Millisecond)
	assert.Same(t, kept, SequenceOf(sale))
}
