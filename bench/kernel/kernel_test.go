package kernel

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResults(t *testing.T) {
	engines := map[string]func(Kernel) (time.Duration, error){
		"weir": Kernel.Weir, "go": Kernel.Plain, "gopher-lua": Kernel.GopherLua,
	}
	for _, k := range All(true) {
		for name, run := range engines {
			_, err := run(k)
			assert.NoError(t, err, "%s on %s", k.Name, name)
		}
	}
}

func TestAWrongResultIsNoticed(t *testing.T) {
	for _, k := range All(true) {
		k.want++
		_, err := k.Weir()
		assert.ErrorContains(t, err, "wrong result", k.Name)
	}
}

func BenchmarkKernel(b *testing.B) {
	for _, k := range All(false) {
		b.Run(k.Name, func(b *testing.B) {
			for b.Loop() {
				_, err := k.Weir()
				require.NoError(b, err)
			}
		})
	}
}
