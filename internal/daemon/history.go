package daemon

import (
	"cmp"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/history/location"
)

// NewRecorder returns the recorder of this process's run, or nil if the settings ask for no history.
func NewRecorder(command string, settings *config.Config) (*history.Recorder, error) {
	setup := history.Setup{
		Settings: settings.History, Command: command, Version: Version(), Arguments: os.Args, Properties: settings.Properties,
	}
	setup.Name = cmp.Or(setup.Name, settings.Server.Name)
	return location.Record(setup)
}

func (d *daemon) startHistory() {
	if d.history != nil {
		d.log.Logf(correlator.Info, "Recording run %s in %s", d.history.ID(), d.history.Location())
	}
	d.history.Start(d.engine, func(warning string) { d.log.Logf(correlator.Warn, "%s", warning) })
}
