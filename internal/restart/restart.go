// Package restart puts a correlator through a snapshot, for tests that show that no program can tell.
package restart

import (
	"bytes"

	"github.com/weir-epl/weir/correlator"
)

// Flipped closes c, and returns a correlator that is restored from its snapshot. It turns the optimisations in
// config on if they were off, and off if they were on.
func Flipped(c *correlator.Correlator, config *correlator.Config) (*correlator.Correlator, error) {
	snapshot, err := c.Snapshot(nil)
	if err != nil {
		return nil, err
	}
	c.Close()
	config.Unoptimised = !config.Unoptimised
	return correlator.Restore(*config, bytes.NewReader(snapshot))
}
