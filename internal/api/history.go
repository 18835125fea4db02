package api

// The paths of the graph and of the history that a server keeps.
const (
	PathGraph   = "/v1/graph"
	PathSource  = "/v1/source"
	PathHistory = "/v1/history" // then /ID, and /ID/PART
)

// HistoryClient is the name under which a recorder or reader of a history talks to the server that keeps it.
const HistoryClient = "weir history"
