package console

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"

	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/profiler"
)

// IsPprofView reports whether a page of pprof's is served. The others need Graphviz or a binary, or write settings.
func IsPprofView(view string) bool {
	return slices.Contains([]string{"flamegraph", "top", "peek", "source"}, view)
}

// Pprof shows profiles in pprof's own pages. The zero value is ready.
type Pprof struct {
	mu sync.Mutex // the driver keeps its settings in globals
}

// Serve writes one view of a profile, and returns an error only if it has written nothing. text gives the source that
// was loaded under a file's name.
func (p *Pprof) Serve(w http.ResponseWriter, r *http.Request, view string, from history.Profile, text func(file string) (string, bool)) error {
	samples, renames := toPprof(from), []string{"</head>", `<link rel="stylesheet" href="/console/web/pprof.css"></head>`}
	if view == "source" {
		folder, err := os.MkdirTemp("", "weir-source-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		names, err := lendSources(samples, folder, text)
		if err != nil {
			return err
		}
		renames = append(renames, names...)
	}
	page := httptest.NewRecorder()
	if err := p.render(page, r, view, samples); err != nil {
		return fmt.Errorf("pprof cannot show the profile: %w", err)
	}
	maps.Copy(w.Header(), page.Header())
	w.Header().Add("Content-Security-Policy", "frame-ancestors 'self'")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(page.Code)
	_, _ = strings.NewReplacer(renames...).WriteString(w, page.Body.String()) // it fails only if the client has gone
	return nil
}

func (p *Pprof) render(w http.ResponseWriter, r *http.Request, view string, samples *profile.Profile) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	host := pprofHost{samples}
	return driver.PProf(&driver.Options{
		Flagset: pprofFlags{}, Fetch: host, Sym: host, Obj: host, UI: host,
		HTTPServer: func(args *driver.HTTPServerArgs) error {
			args.Handlers["/"+view].ServeHTTP(w, r)
			return nil
		},
	})
}

// lendSources points the profile at copies of the loaded texts. pprof reads source only from files, and the name of
// an injection must never choose one. The result has each copy's path followed by the HTML to show for it.
func lendSources(samples *profile.Profile, folder string, text func(string) (string, bool)) (renames []string, err error) {
	copies := map[string]string{"": ""}
	for _, function := range samples.Function {
		name := function.Filename
		if _, made := copies[name]; !made {
			copies[name] = filepath.Join(folder, strconv.Itoa(len(copies))+".mon")
			renames = append(renames, copies[name], html.EscapeString(name))
			source, _ := text(name)
			if err := os.WriteFile(copies[name], []byte(source), 0o600); err != nil {
				return nil, err
			}
		}
		function.Filename = copies[name]
	}
	return renames, nil
}

// withoutTypeArguments shortens a method's name, which pprof would cut at a dot between the angle brackets.
func withoutTypeArguments(name string) string {
	if open, end := strings.Index(name, "<"), strings.LastIndex(name, ">"); 0 <= open && open < end {
		return name[:open] + name[end+1:]
	}
	return name
}

// toPprof keeps the stacks that used the processor.
func toPprof(from history.Profile) *profile.Profile {
	mapping := &profile.Mapping{ID: 1, File: "EPL", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}, PeriodType: &profile.ValueType{},
		DurationNanos: int64(from.Elapsed), Mapping: []*profile.Mapping{mapping},
	}
	functions, locations := map[history.Frame]*profile.Function{}, map[history.Frame]*profile.Location{}
	for _, stack := range from.Stacks {
		if stack.State != profiler.Running.String() && stack.State != profiler.Plugin.String() {
			continue
		}
		sample := &profile.Sample{Value: []int64{int64(stack.Time)}}
		for _, frame := range stack.Frames {
			action := history.Frame{Name: frame.Name, File: frame.File}
			if functions[action] == nil {
				functions[action] = &profile.Function{ID: uint64(len(functions) + 1), Name: withoutTypeArguments(frame.Name), Filename: frame.File}
				out.Function = append(out.Function, functions[action])
			}
			if locations[frame] == nil {
				line := profile.Line{Function: functions[action], Line: int64(frame.Line)}
				locations[frame] = &profile.Location{ID: uint64(len(locations) + 1), Mapping: mapping, Line: []profile.Line{line}}
				out.Location = append(out.Location, locations[frame])
			}
			sample.Location = append(sample.Location, locations[frame])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out
}
