package compat

import (
	"fmt"
	"math"
	"strconv"

	"github.com/weir-epl/weir/internal/config"
)

func persistenceFlags(to *config.Persistence) []option {
	return []option{
		action("-P", "Keep the state of persistent monitors over a restart.", func() { to.Enabled = new(true) }),
		boolean("-Penabled", "With true, the same as -P.", &to.Enabled),
		integer("-PsnapshotIntervalMillis -PsnapshotInterval", "N", "The time between snapshots. The default is 200.", &to.SnapshotIntervalMillis, 1, math.MaxInt32),
		boolean("-PadjustSnapshot", "Take fewer snapshots if they are slow. The default is true.", &to.AdjustSnapshot),
		text("-PstoreLocation", "DIR", "Where the store is. The default is the working folder.", &to.StoreLocation),
		text("-PstoreName", "NAME", "The store, which is a folder. The default is persistence.db.", &to.StoreName),
		action("-Pclear -Pclear=true", "Discard what the store holds.", func() { to.Clear = new(true) }),
		action("-Pclear=false", "Keep it, whatever the configuration says.", func() { to.Clear = new(false) }),
	}
}

func boolean(names, help string, target **bool) option {
	return parsed(names, "true|false", help, func(s string) error {
		on, err := strconv.ParseBool(s)
		if *target = &on; err != nil {
			return fmt.Errorf("%q is neither true nor false", s)
		}
		return nil
	})
}
