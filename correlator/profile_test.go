package correlator_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/profiler"
)

func csvOf(t *testing.T, p *profiler.Profile) string {
	var b strings.Builder
	require.NoError(t, p.WriteCSV(&b))
	return b.String()
}

func TestTheProfileNamesTheActionThatSpins(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event Go {}
			event Helper { static action spin() { while true {} } }
			monitor M { action onload() { on Go() { Helper.spin(); } } }`)
		const row = "1,main,M:Helper.spin,app.mon:2,"
		h.StartProfile(0)
		h.sendInBackground("Go()")
		h.eventually(func() bool { return strings.Contains(csvOf(t, h.Profile()), row) })

		h.StopProfile()
		assert.Contains(t, csvOf(t, h.Profile()), row)
		h.eventually(func() bool {
			watch := h.WatchProfile(0)
			time.Sleep(5 * time.Millisecond)
			return strings.Contains(csvOf(t, watch.Stop()), row)
		})
	})
}
