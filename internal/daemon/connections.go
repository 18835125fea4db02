package daemon

import (
	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/connect/transports"
)

// openConnections starts the sinks. The rest wait for the hub's Start.
func (d *daemon) openConnections(ledger connect.Ledger) error {
	specs, err := transports.Specs(&d.settings.Connections, d.engine.Types(), &d.httpCalls)
	if err == nil {
		d.hub.Open(d.engine, ledger, d.record, specs)
	}
	return err
}

// closeConnections follows the engine's Close.
func (d *daemon) closeConnections() {
	d.hub.Close()
	if left := d.httpCalls.Take(d.stopping); len(left) > 0 {
		d.log.Logf(correlator.Warn, "HTTP requests that came during the shutdown have not been made (%d)", len(left))
	}
}
