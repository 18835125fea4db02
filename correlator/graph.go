package correlator

import "time"

// The limits of a Graph. What they leave out is counted, and is still part of every total.
const (
	maxGraphEdges     = 20_000
	maxGraphContexts  = 64     // of a node: the busiest
	maxGraphInstances = 16     // of a node in one context: the newest
	maxGraphListeners = 10_000 // counted in one instance
)

// The kinds of GraphNode.
const (
	SourceNode  = "source"
	MonitorNode = "monitor"
	QueryNode   = "query"
	SinkNode    = "sink"
)

// The states of a GraphNode or GraphContext.
const (
	StateCompiled = "compiled" // known from the code alone
	StateIdle     = "idle"
	StateRunning  = "running"
	StateBlocked  = "blocked" // it waits for room in a queue
	StateEnded    = "ended"
	StateOpen     = "open" // a source or sink
)

// The verbs of a GraphEdge, beside route, send, emit and enqueue.
const (
	VerbInput  = "input"  // from a source
	VerbStream = "stream" // from a query
)

// InputNode is the ID of the source that stands for all input that comes through no Port.
const InputNode = SourceNode + ":input"

// Graph says who sends what to whom. Its shape comes from the compiled code, and its figures are totals since the
// start. Times are in nanoseconds.
type Graph struct {
	// Live is false for a graph of sources that have not run.
	Live   bool          `json:"live"`
	Uptime time.Duration `json:"uptime"`
	// Timed is how long the times of monitors and queries have been sampled for; see TimeGraph.
	Timed time.Duration `json:"timed"`
	// EngineCPU went to matching, timers, queues and garbage collection, and so to no node.
	EngineCPU time.Duration `json:"engineCpu"`

	Nodes        []GraphNode `json:"nodes"` // sources, then each monitor with its queries, then sinks
	Edges        []GraphEdge `json:"edges"`
	EdgesLeftOut int         `json:"edgesLeftOut,omitempty"`
}

// GraphWork is what a node has done, in all or in one context.
type GraphWork struct {
	State string `json:"state"`
	// Wall is CPU and the time spent held up, or for a source or sink how long it has been open.
	Wall time.Duration `json:"wall"`
	CPU  time.Duration `json:"cpu"`
	// EventsIn and EventsOut add up the counts of the inputs and the outputs.
	EventsIn  int64 `json:"eventsIn"`
	EventsOut int64 `json:"eventsOut"`
	Instances int   `json:"instances"`
	Listeners int   `json:"listeners"`
}

// GraphNode is a source, a monitor, a stream query or a sink.
type GraphNode struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Detail is the kind of a source or sink, such as "Event file". Parent is the ID of a query's monitor.
	Detail string `json:"detail,omitempty"`
	Parent string `json:"parent,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`

	GraphWork
	BytesRead    int64 `json:"bytesRead"`
	BytesWritten int64 `json:"bytesWritten"`

	Inputs  []GraphFlow `json:"inputs,omitempty"`
	Outputs []GraphFlow `json:"outputs,omitempty"`
	// Channels are those that it subscribes to by a constant name, or that a sink is limited to.
	Channels        []string       `json:"channels,omitempty"`
	Contexts        []GraphContext `json:"contexts,omitempty"`
	ContextsLeftOut int            `json:"contextsLeftOut,omitempty"`
}

// GraphFlow is one input or output of a node: a statement, or a type of event that a source has read.
type GraphFlow struct {
	// Verb is on, all (a stream source) or from for an input, and otherwise as in GraphEdge.
	Verb   string   `json:"verb"`
	Events []string `json:"events"` // the types
	// Channel is the name that an output goes to, if that is a constant.
	Channel *string `json:"channel,omitempty"`
	File    string  `json:"file,omitempty"`
	Line    int     `json:"line,omitempty"`
	// Count is the events sent, or the matches. A stream's items count once for each activation that has any.
	Count int64 `json:"count"`
}

// GraphContext is a node's part in one context. ID is EndedContexts for all that have ended.
type GraphContext struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	Queue int    `json:"queue"` // of the whole context
	GraphWork
	Members          []GraphInstance `json:"members,omitempty"`
	InstancesLeftOut int             `json:"instancesLeftOut,omitempty"`
}

// GraphInstance is one instance of a monitor.
type GraphInstance struct {
	ID int64 `json:"id"`
	// Listeners stops at 10,000, and then MoreListeners is set.
	Listeners     int      `json:"listeners"`
	MoreListeners bool     `json:"moreListeners,omitempty"`
	Channels      []string `json:"channels,omitempty"`
}

// GraphEdge is a way that events of one type can take from one node to another.
type GraphEdge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Event string `json:"event"`
	Verb  string `json:"verb"`
	// Channel is missing if the events go to a context, or to a name that the program works out.
	Channel *string `json:"channel,omitempty"`
	// Queue is set if they cross an input or output queue.
	Queue bool `json:"queue"`
	// Sent is how many From has sent this way. Each edge that they can take has the whole number.
	Sent int64 `json:"sent"`
	// Matched adds up the inputs of To that name the type, whoever sent the events. It is 0 for a sink.
	Matched int64 `json:"matched"`
}

// Graph reads the correlator. It answers promptly even while a program is stuck in a loop.
func (c *Correlator) Graph() *Graph {
	b := newGraphBuilder()
	b.graph.Live, b.graph.Uptime = true, time.Since(c.started)
	for _, name := range c.catalog.names() {
		if m := c.catalog.monitor(name); m != nil {
			b.addCode(m.Code)
		}
	}
	for _, s := range c.Statements() {
		b.addCounts(&s)
	}
	c.visitAll(b.addContext)
	b.addPorts(c)
	b.addTimes(c)
	return b.finish()
}

// GraphOf is like Check, but returns the graph of the sources' code.
func (c *Correlator) GraphOf(sources ...Source) (*Graph, error) {
	units, err := c.compile(sources)
	if err != nil {
		return nil, err
	}
	b := newGraphBuilder()
	for _, unit := range units {
		for _, m := range unit.Monitors {
			b.addCode(m)
		}
	}
	return b.finish(), nil
}

// SourceText returns the text of a file that declares a loaded monitor or type.
func (c *Correlator) SourceText(file string) (text string, found bool) {
	c.catalog.mu.RLock()
	defer c.catalog.mu.RUnlock()
	var newest uint64
	for _, t := range c.catalog.types {
		if source := t.Declaration.Source; source.Name == file && t.Serial >= newest {
			text, found, newest = source.Text, true, t.Serial
		}
	}
	return text, found
}
