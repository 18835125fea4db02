// Package sources turns the paths of a command line into EPL sources and event files, in the order to handle them.
package sources

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
)

// The endings of file names, in lower case.
const (
	SourceExt = ".mon"
	EventsExt = ".evt"
)

// Ext returns the ending of a file's name, in lower case.
func Ext(name string) string { return strings.ToLower(filepath.Ext(name)) }

// Plan is what a list of paths holds.
type Plan struct {
	Steps []Step
	// LeftOut lists the event files that were found in folders, and not named themselves.
	LeftOut []string

	files []fs.FileInfo // the regular files that it reads
}

// Step is either neighbouring sources, to be injected together, or one event file.
type Step struct {
	Sources []correlator.Source
	Events  *EventFile
}

// EventFile is a file of events that has yet to be read.
type EventFile struct {
	Name string
	Open func() (io.ReadCloser, error)
	// Size is in bytes, or 0 for a stream.
	Size int64
	// Stream is set if it can be read only once, and may make its reader wait. Stdin is one of those.
	Stream, Stdin bool
}

// AddSource appends EPL source.
func (p *Plan) AddSource(name string, data []byte) {
	if !p.endsInSources() {
		p.Steps = append(p.Steps, Step{})
	}
	last := &p.Steps[len(p.Steps)-1]
	last.Sources = append(last.Sources, correlator.Source{Name: name, Data: data})
}

func (p *Plan) endsInSources() bool { return len(p.Steps) > 0 && p.Steps[len(p.Steps)-1].Events == nil }

// AddEvents appends an event file that is held in memory.
func (p *Plan) AddEvents(name string, data []byte) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	p.addEventFile(EventFile{Name: name, Open: open, Size: int64(len(data))})
}

func (p *Plan) addEventFile(file EventFile) { p.Steps = append(p.Steps, Step{Events: &file}) }

// Sources returns the sources of all steps. One that several steps inject is listed once.
func (p *Plan) Sources() []correlator.Source {
	var all []correlator.Source
	seen := map[string]bool{}
	for _, step := range p.Steps {
		for _, source := range step.Sources {
			if !seen[source.Name] {
				seen[source.Name] = true
				all = append(all, source)
			}
		}
	}
	return all
}

// EventFiles returns the event files of all steps.
func (p *Plan) EventFiles() []*EventFile {
	var all []*EventFile
	for _, step := range p.Steps {
		if step.Events != nil {
			all = append(all, step.Events)
		}
	}
	return all
}

// Open opens a file that is read alongside the steps, and that Reads then knows of.
func (p *Plan) Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, FileError("read", path, err)
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		p.files = append(p.files, info)
	}
	return file, nil
}

// Reads reports whether a path leads to one of the plan's files, under whatever name.
func (p *Plan) Reads(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(p.files, func(file fs.FileInfo) bool { return os.SameFile(file, info) })
}
