package logging_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/logging"
)

func TestAppendLine(t *testing.T) {
	at := time.Date(2027, 1, 5, 9, 0, 1, 250e6, time.UTC)
	assert.Equal(t, "2027-01-05 09:00:01.250 INFO  [47] - hello", string(logging.AppendLine(nil, at, "INFO", 47, "hello")))
	assert.Equal(t, "2027-01-05 09:00:01.250 ##### [47] - hello", string(logging.AppendLine(nil, at, "#####", 47, "hello")))
}

func TestLevelFlag(t *testing.T) {
	var flag logging.LevelFlag
	assert.Equal(t, correlator.Info, flag.Or(correlator.Info))
	require.NoError(t, flag.UnmarshalText([]byte("trace")))
	assert.Equal(t, correlator.Trace, flag.Or(correlator.Info))
	assert.ErrorContains(t, flag.UnmarshalText([]byte("loud")), `unknown log level "loud"`)
}
