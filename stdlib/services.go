package stdlib

import "github.com/weir-epl/weir/vm/plugin"

// The names of the services that the library asks for; see the package comment.
const (
	ComponentService  = "stdlib.component"
	StatusService     = "stdlib.status"
	LoggingService    = "stdlib.logging"
	ConnectionService = "stdlib.connections"
	StartupService    = "stdlib.startup"
	UserStatusService = "stdlib.userStatus"
	DataViewService   = "stdlib.dataViews"
)

// Component says which correlator this is.
type Component struct {
	Name                  string // empty means "correlator"
	Port                  int
	PhysicalID, LogicalID uint64
	Properties            map[string]string // of its configuration
	// Info is what Component.getInfo gives for each category, such as "envp" for the environment. What a program
	// reads from it is recorded.
	Info map[string]map[string]string
}

// StatusReporter supplies the engine's counters.
type StatusReporter interface {
	// StatusValues returns the counters as text, under these names: uptime (milliseconds), numContexts,
	// numMonitors, numProcesses (monitor instances), numEventTypes, numListeners, numSubListeners, numReceived,
	// numProcessed, numFastTracked (routed), numEmits, numQueuedInput, numQueuedFastTrack, numConsumers,
	// numOutEventsQueued, numOutEventsCreated, numOutEventsSent, mostBackedUpInputContext, mostBackedUpICQueueSize,
	// slowestReceiver, slowestReceiverQueueSize, physicalMemoryMB and virtualMemoryMB. One that is left out reads
	// as zero. It is called from a running context, so it must not wait for one.
	StatusValues() map[string]string
}

// LogController changes where the log goes and what it holds. A scope is a package, monitor or event name, or
// empty for all EPL.
type LogController interface {
	SetLogFile(path string) error
	SetApplicationLogFile(scope, path string) error
	// SetApplicationLogLevel takes a level as the log statement spells it, or OFF.
	SetApplicationLogLevel(scope, level string) error
	RotateLogs() error
}

// Connection is a link over which this correlator receives another's events.
type Connection struct {
	Host             string
	Port             int
	Channels         []string
	DisconnectIfSlow bool
	Parallel         bool // each channel is delivered to the channel of the same name, not to the default one
}

// Connector makes and ends connections. It is called from a running context, so it must not wait for one.
type Connector interface {
	Connect(Connection) error
	Disconnect(Connection) error
}

// storeOf returns the store that the embedder registered, or a private one.
func storeOf[T any](host plugin.Host, service string) *T {
	if store, ok := host.Service(service).(*T); ok && store != nil {
		return store
	}
	return new(T)
}
