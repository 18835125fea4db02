package daemon

import (
	"cmp"
	"os"
	"os/user"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/weir-epl/weir/correlator"
)

// Version returns the version that the Go toolchain stamped on the program, or "devel".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

func build() string { return "weir-" + runtime.Version() }

// logHeader writes Apama's start-up lines, which log analyzers read. A fact that cannot be had is left out.
func (d *daemon) logHeader() {
	d.log.Forcef("Correlator, version %s (build %s on %s/%s), started.", d.identity.Version, d.identity.Build, runtime.GOOS, runtime.GOARCH)
	d.logMachine()
	d.logSettings()
	info := func(format string, args ...any) { d.log.Logf(correlator.Info, format, args...) }
	for _, note := range d.settings.Notes {
		info("%s", note)
	}
	if period := d.statusPeriod(); period > 0 {
		info("Will log queue size every %f seconds", period)
	}
	switch {
	case d.setup.Parallel:
		info("Starting scheduler with %d threads", d.setup.Workers)
	case d.journal.Writer == nil:
		info("Starting scheduler with 1 threads (contexts take turns, so that their state can be kept)")
	default:
		info("Starting scheduler with 1 threads (contexts take turns, so that the input log decides the run)")
		if kept := d.journal.Kept; kept != "" {
			info("Kept the earlier input log as %s", kept)
		}
	}
	info("Server socket opened listening on %s", d.server.Address())
	if file := d.server.TokenFile(); file != "" {
		info("The access token is in %s", file)
	}
	d.log.Forcef("Component ID: %s (correlator/%d/%d)", d.identity.Name, d.identity.PhysicalID, d.identity.LogicalID)
}

func (d *daemon) logMachine() {
	line := d.log.Forcef
	if name, err := os.Hostname(); err == nil {
		if account, err := user.Current(); err == nil {
			line("Running on host '%s' as user '%s'.", name, account.Username)
		} else {
			line("Running on host '%s'.", name)
		}
	}
	if kernel, err := host.KernelVersion(); err == nil {
		line("Running on platform '%s %s'.", runtime.GOOS, kernel)
	}
	if all, err := cpu.Info(); err == nil && len(all) > 0 && all[0].ModelName != "" {
		line("Running on CPU '%s'.", strings.TrimSpace(all[0].VendorID+" "+all[0].ModelName))
	}
	line("Running with process Id %d.", os.Getpid())
	if memory, err := mem.VirtualMemory(); err == nil {
		line("Running with %.2fMB of physical memory.", float64(memory.Total)/(1<<20))
	}
	line("There are %d CPU(s)", runtime.NumCPU())
	line("Correlator command line: %s", strings.Join(d.identity.Arguments, " "))
	if dir, err := os.Getwd(); err == nil {
		line("Current Working Directory: %s", dir)
	}
	now := time.Now()
	line("Current UTC time: %s, local timezone: %s", now.UTC().Format(time.DateTime), now.Format("MST"))
}

func (d *daemon) logSettings() {
	from := &d.settings.Correlator
	line := func(key string, value any) { d.log.Forcef("%-38s = %v", key, value) }
	either := func(on bool, yes, no string) string {
		if on {
			return yes
		}
		return no
	}
	line("Input value - port", d.server.Port())
	line("Input value - output queue size", correlator.OutputQueueSize)
	line("Input value - output queue mode", either(from.DisconnectSlowReceivers, "disconnecting", "blocking"))
	line("Input value - pidfile", d.settings.Server.PIDFile)
	line("Input value - per receiver queue size", strconv.FormatFloat(from.MaxOutstandingSecs, 'f', -1, 64)+" s")
	line("Input value - input queue size", d.setup.InputQueueSize)
	line("External clocking", either(d.setup.RealClock, "disabled", "enabled"))
	line("Input value - logfile", d.log.File())
	line("Input value - loglevel", d.log.Level())
	line("Input value - inputLog", cmp.Or(from.InputLog, "** Warning input log not enabled **"))
	line("Input value - random seed", d.setup.Seed)
	line("Compiler optimizations", either(d.setup.Unoptimised, "disabled", "enabled"))
	line("Using EPL runtime", "interpreted")
	line("Input value - persistence", either(d.store != nil, "enabled", "disabled"))
}
