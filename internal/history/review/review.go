// Package review presents past runs: as tables, as the differences between two, and as events.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/dataprofile"
	"github.com/weir-epl/weir/internal/history"
)

// Record is a whole run. A part that it does not have is nil or empty.
type Record struct {
	Run      history.Run         `json:"run"`
	Children []string            `json:"children,omitempty"`
	Metrics  []history.Metric    `json:"metrics"`
	Log      []history.LogLine   `json:"log"`
	Graph    *correlator.Graph   `json:"graph,omitempty"`
	Profile  *history.Profile    `json:"profile,omitempty"`
	Data     *dataprofile.Report `json:"data,omitempty"`
}

// The words for the newest run and the one before it.
const (
	Latest   = "latest"
	Previous = "previous"
)

// Load reads the run that has this id, or this start or end of one, or that Latest or Previous stands for. runs
// are those of history.List.
func Load(ctx context.Context, from history.Location, runs []history.Run, name string) (*Record, error) {
	run, err := find(runs, name)
	if err != nil {
		return nil, fmt.Errorf("%s %w", from, err)
	}
	if run.Version > history.Version {
		return nil, fmt.Errorf("run %s is in version %d of the format, and this weir reads up to %d; use a newer one", run.ID, run.Version, history.Version)
	}
	r := &Record{Run: run}
	for _, other := range runs {
		if other.Parent != nil && other.Parent.ID == run.ID {
			r.Children = append(r.Children, other.ID)
		}
	}
	var errs [5]error
	r.Metrics, errs[0] = history.ReadLines[history.Metric](ctx, from, run.ID, history.MetricsPart)
	r.Log, errs[1] = history.ReadLines[history.LogLine](ctx, from, run.ID, history.LogPart)
	r.Graph, errs[2] = history.ReadJSON[correlator.Graph](ctx, from, run.ID, history.GraphPart)
	r.Profile, errs[3] = history.ReadJSON[history.Profile](ctx, from, run.ID, history.ProfilePart)
	r.Data, errs[4] = history.ReadJSON[dataprofile.Report](ctx, from, run.ID, history.DataPart)
	return r, cmp.Or(errs[:]...)
}

func find(runs []history.Run, name string) (history.Run, error) {
	if i := slices.Index([]string{Latest, Previous}, name); i >= 0 && i < len(runs) {
		return runs[i], nil
	}
	found := slices.DeleteFunc(slices.Clone(runs), func(r history.Run) bool {
		return name == "" || !strings.HasPrefix(r.ID, name) && !strings.HasSuffix(r.ID, name)
	})
	switch len(found) {
	case 0:
		return history.Run{}, fmt.Errorf(`has no run %.100q; "weir history list" shows those that it has`, name)
	case 1:
		return found[0], nil
	}
	return history.Run{}, fmt.Errorf("has %d runs that fit %.100q; give more of the id", len(found), name)
}

func (r *Record) graph() *correlator.Graph { return cmp.Or(r.Graph, &correlator.Graph{}) }
func (r *Record) sets() []dataprofile.Set  { return cmp.Or(r.Data, &dataprofile.Report{}).Sets }
