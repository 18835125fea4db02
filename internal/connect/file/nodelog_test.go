package file_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	ct "github.com/weir-epl/weir/internal/connect/connecttest"
	"github.com/weir-epl/weir/internal/daemon"
)

func TestConnectionsAreInTheNodeLog(t *testing.T) {
	ct.InFolder(t)
	ct.Write(t, "in.evt", "In(1,\"a\")\nIn(2,\"b\")\nIn(3,\"c\")\n")
	convey(t, "in.evt", "out.evt", func(o *daemon.Options) { o.Profiling.NodeLogByInstance = "nodes.csv" })
	for _, row := range []string{`PX,,in,[\d.]+,1`, `PX,,out,[\d.]+,1`, `NX,,in,[\d.]+,3`, `NX,,out,[\d.]+,3`} {
		assert.Regexp(t, "(?m)^"+row+"$", ct.Read(t, "nodes.csv"))
	}
}
