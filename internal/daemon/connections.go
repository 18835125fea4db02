package daemon

import (
	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/connect/durable"
	"github.com/weir-epl/weir/internal/connect/transports"
)

// openConnections starts the sinks. The rest wait for the hub's Start.
func (d *daemon) openConnections() (err error) {
	d.specs, err = transports.Specs(&d.settings.Connections, d.engine.Types(), &d.httpCalls)
	if err == nil && !d.logsInput() {
		d.hub.Open(d.engine, connect.Volatile(d.engine), d.record, d.specs)
	}
	return err
}

// openDurableConnections starts the sinks of a data folder, which has kept the output of the start-up for them.
func (d *daemon) openDurableConnections() error {
	if !d.logsInput() {
		return nil
	}
	var sinks []string
	for _, spec := range d.specs {
		if spec.Role == api.SinkRole {
			sinks = append(sinks, spec.Name)
		}
	}
	ledger, err := durable.Open(d.stopping, d.store, sinks)
	if err == nil {
		d.hub.Open(d.engine, ledger, d.record, d.specs)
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
