// Package api holds what a live correlator and its clients agree on: the paths, the bodies of requests and
// replies, and where the access token is kept. docs/http-api.md describes the protocol.
package api

// DefaultPort is where a correlator listens unless told otherwise.
const DefaultPort = 15903

// The paths that the client uses.
const (
	PathPing        = "/ping"
	PathDeepPing    = "/deepPing"
	PathInfo        = "/v1/info"
	PathArguments   = "/v1/arguments"
	PathStatus      = "/v1/status"
	PathInspect     = "/v1/inspect"
	PathConnections = "/v1/connections"
	PathDoctor      = "/v1/doctor"
	PathInject      = "/v1/inject"
	PathDelete      = "/v1/delete"
	PathSend        = "/v1/send"
	PathReceive     = "/v1/receive"
	PathFollow      = "/v1/follow"
	PathFlush       = "/v1/flush"
	PathProfile     = "/v1/profile"
	PathHeap        = "/debug/pprof/heap"
	PathConnect     = "/v1/connect"
	PathDisconnect  = "/v1/disconnect"
	PathLogging     = "/v1/logging"
	PathDataViews   = "/v1/dataviews"
	PathStop        = "/v1/stop"
)

const (
	// NameHeader carries the name under which a sender or receiver appears in the log and the status.
	NameHeader = "Weir-Client"
	// ErrorTrailer says why a stream of events ended, unless the correlator shut down cleanly.
	ErrorTrailer = "Weir-Error"
	// FinalTrailer is set beside it if a receiver that resumed would meet the same error.
	FinalTrailer = "Weir-Final"
	// StoreHeader identifies the correlator's data folder, if it has one, to senders and receivers.
	StoreHeader = "Weir-Store"
	// SequenceHeader is the sequence number that a stream of output from a data folder starts at.
	SequenceHeader = "Weir-Sequence"
)

// Error is the body of a reply whose status is not 200.
type Error struct {
	Status int `json:"-"`
	// Message is complete: for a compile error it has every diagnostic, with source lines and carets.
	Message     string       `json:"error"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Diagnostic is one compile error.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// Injection loads all of its sources, or none.
type Injection struct {
	Sources []Source `json:"sources"`
	// Replace first deletes the monitors that the sources define again, with no event missed in between.
	Replace bool `json:"replace,omitempty"`
	// Check only compiles.
	Check bool `json:"check,omitempty"`
}

// Source is one EPL file, as Text or as the bytes of Data.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	Data []byte `json:"data,omitempty"`
	// Library names types or monitors of the standard library to load with it.
	Library []string `json:"library,omitempty"`
}

// Deletion says what to unload. Its fields are those of correlator.Deletion.
type Deletion struct {
	Names []string `json:"names,omitempty"`
	All   bool     `json:"all,omitempty"`
	Force bool     `json:"force,omitempty"`
	Kill  bool     `json:"kill,omitempty"`
}

// SendReply is one line of the reply to a stream of events. The last has Result, and the others one of the rest.
type SendReply struct {
	Rejection *Rejection  `json:"rejection,omitempty"`
	Receipt   *Receipt    `json:"receipt,omitempty"`
	Result    *SendResult `json:"result,omitempty"`
}

// Receipt says that a sender's lines up to one are safe, and how many events this request has had accepted by then.
type Receipt struct {
	Line     int   `json:"line"`
	Accepted int64 `json:"accepted"`
}

// Rejection is a line that the correlator did not take.
type Rejection struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

// SendResult counts the events that were queued and the lines that were rejected.
type SendResult struct {
	Accepted int64 `json:"accepted"`
	Rejected int64 `json:"rejected"`
	// Notices say what was passed over in JSON or CSV, such as columns that match no field.
	Notices []string `json:"notices,omitempty"`
	// Error says why the rest of the stream was not read.
	Error string `json:"error,omitempty"`
}

// Flush waits for queued work.
type Flush struct {
	// Count is how many times over. The default is once.
	Count int `json:"count,omitempty"`
	// Mark, if set, is then given to followers as a Notice, so that they can tell when they have caught up.
	Mark string `json:"mark,omitempty"`
}

// The kinds of Notice.
const (
	NoticePrint = "print" // Text
	NoticeLog   = "log"   // Level and Text, with Monitor and Instance if a log statement wrote it
	NoticeEvent = "event" // Channel, Text and Heard
	NoticeMark  = "mark"  // Text is the Mark of a Flush
	NoticeLost  = "lost"  // Lost notices were left out here, because the follower was behind
)

// Notice is one line of the stream that shows what a correlator prints, logs and outputs.
type Notice struct {
	Kind     string `json:"kind"`
	Text     string `json:"text"`
	Level    string `json:"level,omitempty"`
	Monitor  string `json:"monitor,omitempty"`
	Instance int64  `json:"instance,omitempty"`
	Channel  string `json:"channel,omitempty"`
	// Heard is set when a context subscribes to the channel, and so gets the event too.
	Heard bool  `json:"heard,omitempty"`
	Lost  int64 `json:"lost,omitempty"`
}

// The actions of a ProfileChange.
const (
	ProfileOn    = "on"
	ProfileOff   = "off"
	ProfileReset = "reset"
	// ProfileFrequency sets the frequency, and leaves the profiler on or off.
	ProfileFrequency = "frequency"
)

// ProfileChange controls the profiler.
type ProfileChange struct {
	Action string `json:"action"`
	// Frequency is for ProfileOn and ProfileFrequency, in ticks a second. The default is the one last used.
	Frequency int `json:"frequency,omitempty"`
}

// The formats of a profile.
const (
	ProfileCSV      = "csv"   // Apama's report, by context
	ProfileTotalCSV = "total" // the same, added up over all contexts
	ProfilePprof    = "pprof"
)

// The formats of the heap beside ProfilePprof, which are Apama's CSV reports.
const (
	HeapOverview  = "overview"  // by monitor
	HeapMonitors  = "monitors"  // by monitor and type
	HeapInstances = "instances" // by instance and type
)

// Link feeds channels of another correlator, the source, to this one.
type Link struct {
	Host string `json:"host,omitempty"` // the default is localhost
	Port int    `json:"port,omitempty"` // the default is DefaultPort
	// Channels are the source's. None, or "", means all.
	Channels []string `json:"channels,omitempty"`
	// Parallel keeps each event's channel. Otherwise all arrive on the default channel.
	Parallel   bool `json:"parallel,omitempty"`
	DropIfSlow bool `json:"dropIfSlow,omitempty"`
	// Token is the source's. The default is the one that a client on the target's machine would use.
	Token string `json:"token,omitempty"`
}

// Logging is the state of a correlator's logs.
type Logging struct {
	Level string `json:"level"`
	File  string `json:"file"`
	Trace bool   `json:"trace"`
	// Applications are the EPL settings that have been made, in order of scope.
	Applications []ApplicationLog `json:"applications"`
}

// ApplicationLog is the log setting of a package, monitor or event, or of all EPL if Scope is empty. An empty
// Level or File is inherited.
type ApplicationLog struct {
	Scope string `json:"scope"`
	Level string `json:"level"`
	File  string `json:"file"`
}

// LoggingChange changes the settings that it names.
type LoggingChange struct {
	Level string `json:"level,omitempty"`
	File  string `json:"file,omitempty"`
	// ApplicationLevel and ApplicationFile are for Scope. An empty one takes the setting away.
	Scope            string  `json:"scope,omitempty"`
	ApplicationLevel *string `json:"applicationLevel,omitempty"`
	ApplicationFile  *string `json:"applicationFile,omitempty"`
	Trace            *bool   `json:"trace,omitempty"`
	Reopen           bool    `json:"reopen,omitempty"`
	Rotate           bool    `json:"rotate,omitempty"`
}

// Stop asks for a clean shutdown.
type Stop struct {
	Reason string `json:"reason,omitempty"`
}
