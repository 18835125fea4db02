package daemon

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCommandLineHidesProperties(t *testing.T) {
	shown := commandLine(strings.Fields("weir -Da=1 -D b=2=3 --property c=4 --property=d=5 --name=x e=f.mon"))
	assert.Equal(t, "weir -Da=*** -D b=*** --property c=*** --property=d=*** --name=x e=f.mon", strings.Join(shown, " "))
}
