package config

// Data is the folder in which every monitor's state, the input and the output are kept.
type Data struct {
	Folder string `yaml:"folder"`
	// IfChanged is what to do if the sources that are named differ from the stored ones.
	IfChanged            string  `yaml:"ifChanged" oneof:"keep replace clear"`
	SnapshotIntervalSecs float64 `yaml:"snapshotIntervalSecs" range:"0.001 86400"`
	RetainOutputMB       float64 `yaml:"retainOutputMB" range:"0.001 100000000"`
}

// Persistence is Apama's, in which only persistent monitors are kept.
type Persistence struct {
	Enabled                *bool  `yaml:"enabled"`
	SnapshotIntervalMillis int    `yaml:"snapshotIntervalMillis" range:"1 86400000"`
	AdjustSnapshot         *bool  `yaml:"adjustSnapshot"`
	StoreLocation          string `yaml:"storeLocation"`
	StoreName              string `yaml:"storeName"`
	Clear                  *bool  `yaml:"clear"`
}

// On reports whether persistence is enabled.
func (p *Persistence) On() bool { return p.Enabled != nil && *p.Enabled }
