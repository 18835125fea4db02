package store

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
)

// Choice says what to do if the sources that are named at a start differ from the stored ones.
type Choice string

// The choices. Without one, Open returns a *ChangedError.
const (
	Keep    Choice = "keep"    // go on with the stored program
	Replace Choice = "replace" // swap the monitors of the files that differ, and keep the others' state
	Clear   Choice = "clear"   // start afresh
)

// ChangedError says how the named sources differ from the stored ones.
type ChangedError struct{ Differences []string }

func (e *ChangedError) Error() string {
	return "the sources differ from those that it was started with: " + strings.Join(e.Differences, ", ")
}

// sourceNote identifies a source by its content, so that it can move.
type sourceNote struct {
	Name string `json:"name"`
	Sum  string `json:"sha256"`
}

func noteSources(sources []correlator.Source) (notes []sourceNote) {
	for _, source := range sources {
		sum := sha256.Sum256(append([]byte(strings.Join(source.Library, " ")), source.Data...))
		notes = append(notes, sourceNote{source.Name, fmt.Sprintf("%x", sum)})
	}
	return notes
}

// change is the way from the stored sources to the named ones.
type change struct {
	added []correlator.Source
	gone  []string     // names
	notes []sourceNote // afterwards
	ChangedError
}

func (s *Store) compareSources() error {
	f, c := &s.found, &s.found.change
	if f.resumed = true; len(s.options.Sources) == 0 {
		return nil
	}
	for i, named := range noteSources(s.options.Sources) {
		if at := slices.IndexFunc(f.Sources, func(old sourceNote) bool { return old.Sum == named.Sum }); at >= 0 {
			c.notes = append(c.notes, f.Sources[at])
			continue
		}
		how := " is new"
		if slices.ContainsFunc(f.Sources, func(old sourceNote) bool { return old.Name == named.Name }) {
			how = " has changed"
		}
		c.added, c.notes, c.Differences = append(c.added, s.options.Sources[i]), append(c.notes, named), append(c.Differences, named.Name+how)
	}
	for _, old := range f.Sources {
		if slices.ContainsFunc(c.notes, func(kept sourceNote) bool { return kept.Sum == old.Sum }) {
			continue
		}
		if c.gone = append(c.gone, old.Name); !slices.Contains(c.Differences, old.Name+" has changed") {
			c.Differences = append(c.Differences, old.Name+" is no longer named")
		}
	}
	if len(c.Differences) > 0 && s.options.IfChanged == "" {
		return &c.ChangedError
	}
	f.resumed = len(c.Differences) == 0 || s.options.IfChanged != Clear
	return nil
}

// Reconcile carries out Options.IfChanged. Call it between Recover and Start. A replacement starts the Engine's clock.
func (s *Store) Reconcile() error {
	c := &s.found.change
	if len(c.Differences) == 0 {
		return nil
	}
	s.logf(correlator.Warn, "Data folder %s: %v; as asked: %s", s.options.Path, &c.ChangedError, s.options.IfChanged)
	if s.options.IfChanged != Replace {
		return nil
	}
	var old []string
	for _, m := range s.engine.Inspect().Monitors {
		if slices.Contains(c.gone, m.File) {
			old = append(old, m.Name)
		}
	}
	if err := s.engine.Delete(correlator.Deletion{Names: old, Force: true}); err != nil {
		return err
	}
	s.engine.Start() // or the new monitors would set their timers from before the outage
	if len(c.added) > 0 && s.engine.Replace(c.added...) != nil {
		// An event type can change only if all that uses it is replaced with it.
		if err := s.engine.Replace(s.options.Sources...); err != nil {
			return err
		}
		s.logf(correlator.Warn, "An event type has changed, so the monitors of all named sources start afresh")
		c.notes = noteSources(s.options.Sources)
	}
	s.found.Sources = c.notes
	return nil
}
