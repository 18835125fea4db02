package logging

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
)

// RootScope stands for all EPL. So does the empty name.
const RootScope = ".root"

// Scope holds the settings of a package or monitor. Each that is not given comes from the enclosing package,
// then from RootScope, and last from the main log.
type Scope struct {
	Name  string
	File  string
	Level LevelFlag
}

func scopeName(name string) string { return cmp.Or(name, RootScope) }

func (l *Logger) effective(name string) (correlator.Level, string) {
	var found Scope
	for len(l.scopes) > 0 {
		s := l.scopes[name]
		if found.File = cmp.Or(found.File, s.File); !found.Level.given {
			found.Level = s.Level
		}
		if name == RootScope {
			break
		}
		name = scopeName(name[:max(strings.LastIndexByte(name, '.'), 0)])
	}
	return found.Level.Or(l.level), cmp.Or(found.File, l.file)
}

// WatchLevel tells fn the lowest level that any part of the log takes, now and after each change. It suits
// Correlator.SetLogLevel.
func (l *Logger) WatchLevel(fn func(correlator.Level)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watch = fn
	l.announceLevel()
}

func (l *Logger) announceLevel() {
	lowest := l.level
	for _, s := range l.scopes {
		lowest = min(lowest, s.Level.Or(lowest))
	}
	if l.watch != nil {
		l.watch(lowest)
	}
}

// Level returns the level of the main log.
func (l *Logger) Level() correlator.Level {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.level
}

// SetLevel changes the level of the main log.
func (l *Logger) SetLevel(level correlator.Level) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.level = level
	l.announceLevel()
}

// File returns the name of the main log, with its tags filled in.
func (l *Logger) File() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.files[l.file].name
}

// SetLogFile moves the main log to another file.
func (l *Logger) SetLogFile(path string) error {
	if path == "" {
		return errors.New("the name of the log file is empty")
	}
	return l.change(path, func() { l.file = path })
}

// SetApplicationLogFile gives a scope a file of its own, or with an empty path takes it away.
func (l *Logger) SetApplicationLogFile(scope, path string) error {
	return l.change(path, func() { l.editScope(scope, func(s *Scope) { s.File = path }) })
}

// SetApplicationLogLevel gives a scope a level of its own, or with an empty level takes it away.
func (l *Logger) SetApplicationLogLevel(scope, level string) error {
	var parsed LevelFlag
	if level != "" {
		if err := parsed.UnmarshalText([]byte(level)); err != nil {
			return err
		}
	}
	return l.change("", func() { l.editScope(scope, func(s *Scope) { s.Level = parsed }) })
}

func (l *Logger) editScope(name string, edit func(*Scope)) {
	name = scopeName(name)
	s := l.scopes[name]
	s.Name = name
	edit(&s)
	if l.scopes[name] = s; s.File == "" && !s.Level.given {
		delete(l.scopes, name)
	}
}

// change opens the file that an edit needs, makes the edit, and closes the files that are no longer used.
func (l *Logger) change(file string, edit func()) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if file != "" {
		if err := l.need(file, false); err != nil {
			return err
		}
	}
	edit()
	l.announceLevel()
	used := map[string]bool{l.file: true}
	for _, s := range l.scopes {
		used[s.File] = true
	}
	for pattern, d := range l.files {
		if !used[pattern] {
			err = errors.Join(err, d.close())
			delete(l.files, pattern)
		}
	}
	return err
}

// ApplicationLog returns the level and the file that apply to a scope, whether its own or inherited.
func (l *Logger) ApplicationLog(scope string) (correlator.Level, string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	level, file := l.effective(scopeName(scope))
	return level, l.files[file].name
}

// Scopes lists the scopes that have settings of their own, by name.
func (l *Logger) Scopes() []Scope {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.scopes), func(a, b Scope) int { return cmp.Compare(a.Name, b.Name) })
}
