package api

// PathEvents, with a slash and a name after it, is where an HTTP source takes events and an HTTP sink gives them.
const PathEvents = "/v1/events"

// Endpoint describes one of the configured connections.
type Endpoint struct {
	Name      string `json:"name"`
	Role      Role   `json:"role"`
	Transport string `json:"transport"`
	State     State  `json:"state"`
	// Events counts those that are safe, for a source, or confirmed, for a sink. Bytes counts what carried them.
	Events int64 `json:"events"`
	Bytes  int64 `json:"bytes"`
	// Errors counts failures of every kind, and SetAside those that put a message in the dead-letter file.
	Errors   int64 `json:"errors"`
	SetAside int64 `json:"setAside"`
	// Channels are those that the configuration names.
	Channels []string `json:"channels"`
	// LastError is left out of a Status, as it can quote an event.
	LastError string `json:"lastError,omitempty"`
}

// Role says which way a connection's events go.
type Role string

// The roles. A client sends requests and brings their responses in.
const (
	SourceRole Role = "source"
	ClientRole Role = "client"
	SinkRole   Role = "sink"
)

// State says what a connection is doing.
type State string

// The states.
const (
	Waiting    State = "waiting" // for the initialization to end
	Connecting State = "connecting"
	Connected  State = "connected"
	Retrying   State = "retrying"
	Finished   State = "finished"
)
