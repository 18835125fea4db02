package api

// Info identifies a correlator. Its keys are those of Apama's /info.
type Info struct {
	Name             string `json:"name"`
	Type             string `json:"type"`
	ComponentVersion string `json:"componentVersion"`
	ProductVersion   string `json:"productVersion"`
	BuildNumber      string `json:"buildNumber"`
	BuildPlatform    string `json:"buildPlatform"`
	Hostname         string `json:"hostname"`
	Username         string `json:"username"`
	PID              int    `json:"pid"`
	Port             int    `json:"port"`
	PhysicalID       uint64 `json:"physicalId,string"`
	LogicalID        uint64 `json:"logicalId,string"`
	CurrentDirectory string `json:"currentDirectory"`
	Uptime           int64  `json:"uptime"` // in milliseconds
	ExternalClock    bool   `json:"externalClock"`
	ProfileFrequency int    `json:"profileFrequency"`
}

// Inventory is what a correlator holds. Its lists are in order of name or id.
type Inventory struct {
	Monitors   []Monitor   `json:"monitors"`
	EventTypes []EventType `json:"eventTypes"`
	Aggregates []string    `json:"aggregates"`
	Contexts   []Context   `json:"contexts"`
	Receivers  []Receiver  `json:"receivers"`
	Listeners  []Listener  `json:"listeners"`
	Timers     Timers      `json:"timers"`
	// Connections are the sources and sinks of the configuration.
	Connections []Endpoint `json:"connections,omitempty"`
}

// Monitor describes a loaded monitor.
type Monitor struct {
	Name      string `json:"name"`
	File      string `json:"file"`
	Instances int    `json:"instances"`
}

// EventType describes a loaded event type.
type EventType struct {
	Name      string  `json:"name"`
	File      string  `json:"file"`
	Fields    []Field `json:"fields"`
	Templates int     `json:"templates"` // active, in all contexts
}

// Field describes a field of an event.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Context describes a running context.
type Context struct {
	ID        int64    `json:"id"`
	Name      string   `json:"name"`
	Public    bool     `json:"public"`
	Instances int      `json:"instances"`
	Queue     int      `json:"queue"`
	Channels  []string `json:"channels"`
}

// Receiver describes a connected receiver.
type Receiver struct {
	ID         int64    `json:"id"`
	Name       string   `json:"name"`
	Address    string   `json:"address"`
	Channels   []string `json:"channels"` // none means all
	Queue      int      `json:"queue"`
	Slow       bool     `json:"slow"`
	DropIfSlow bool     `json:"dropIfSlow"`
}

// Listener describes what an on statement has done in one context.
type Listener struct {
	Context int64  `json:"context"`
	Owner   string `json:"owner"`
	Action  string `json:"action"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Alive   int    `json:"alive"`
	Created int64  `json:"created"`
	Fired   int64  `json:"fired"`
}

// Timers counts the pending timers by kind.
type Timers struct {
	Wait   int `json:"wait"`
	Within int `json:"within"`
	At     int `json:"at"`
	Stream int `json:"stream"`
}

// Connections lists who is connected to a correlator, and whom it receives from.
type Connections struct {
	Senders   []Sender     `json:"senders"`
	Receivers []Receiver   `json:"receivers"`
	Links     []LinkStatus `json:"links"`
}

// Sender describes a connection that has sent events.
type Sender struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Address string `json:"address"`
}

// LinkStatus describes a link, without its token. One that is not connected keeps trying.
type LinkStatus struct {
	Link
	Connected bool `json:"connected"`
}
