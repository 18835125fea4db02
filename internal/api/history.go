package api

// The paths of the graph and of the history that a server keeps.
const (
	PathGraph   = "/v1/graph"
	PathSource  = "/v1/source"
	PathHistory = "/v1/history" // then /ID, and /ID/PART
)
