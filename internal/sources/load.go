package sources

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/weir-epl/weir/parser"
)

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// UsageError is a path or a pattern that is wrong in itself, whatever the files hold.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Load reads the sources that the paths name, and finds the event files. A path is a .mon file, a folder of
// them, a file or a pipe of events, or "-" for stdin. Files in folders that match an exclude pattern are
// skipped, as Walk describes.
func Load(paths, exclude []string, stdin *os.File) (*Plan, error) {
	l := loader{exclude: exclude, stdin: stdin}
	for _, path := range paths {
		if err := l.add(path); err != nil {
			return nil, err
		}
	}
	l.plan.LeftOut = slices.DeleteFunc(l.plan.LeftOut, l.plan.Reads)
	return &l.plan, nil
}

type loader struct {
	plan    Plan
	exclude []string
	stdin   *os.File        // nil once it has been named
	inStep  map[string]bool // the real paths of the latest step's sources
}

func (l *loader) add(path string) error {
	if path == "-" {
		return l.addStdin()
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return FileError("read", path, err)
	case info.IsDir():
		return l.addFolder(path)
	case Ext(path) == SourceExt:
		return l.addSource(path)
	case FormatOf(path) == "" && info.Mode().IsRegular():
		return UsageError(path + ": unknown kind of file; EPL source must end in .mon, and events in .evt, .jsonl, .csv or .tsv")
	}
	file := EventFile{Name: path, Stream: !info.Mode().IsRegular()}
	file.Open = func() (io.ReadCloser, error) { return os.Open(path) }
	if !file.Stream {
		file.Size = info.Size()
	}
	l.remember(info)
	l.plan.addEventFile(file)
	return nil
}

func (l *loader) remember(info fs.FileInfo) {
	if info.Mode().IsRegular() {
		l.plan.files = append(l.plan.files, info)
	}
}

func (l *loader) addStdin() error {
	stdin := l.stdin
	if stdin == nil {
		return UsageError(`"-" can be given only once`)
	}
	l.stdin = nil
	info, err := stdin.Stat()
	if err != nil {
		return FileError("read", StdinName, err)
	}
	l.remember(info)
	open := func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }
	l.plan.addEventFile(EventFile{Name: StdinName, Open: open, Stream: true, Stdin: true})
	return nil
}

func (l *loader) addFolder(folder string) error {
	paths, err := Walk(folder, l.exclude)
	if err != nil {
		return err
	}
	found := false
	for _, path := range paths {
		switch ext := Ext(path); {
		case ext == SourceExt:
			found = true
			if err := l.addSource(path); err != nil {
				return err
			}
		case FormatOf(path) != "" && ext != ".json": // which is more often a project's settings
			l.plan.LeftOut = append(l.plan.LeftOut, path)
		}
	}
	if !found {
		return fmt.Errorf("%s: the folder has no .mon files to load", folder)
	}
	return nil
}

// addSource leaves out a file that is already among its neighbours, as when it is named before its folder.
func (l *loader) addSource(path string) error {
	if !l.plan.endsInSources() {
		l.inStep = map[string]bool{}
	}
	target, err := filepath.Abs(path)
	if err == nil {
		target, err = filepath.EvalSymlinks(target)
	}
	if err != nil {
		return FileError("read", path, err)
	}
	if l.inStep[target] {
		return nil
	}
	l.inStep[target] = true
	data, err := l.readSource(path)
	if err != nil {
		return FileError("read", path, err)
	}
	l.plan.AddSource(path, data)
	return nil
}

// readSource reads no more than the parser needs to refuse a file that is too large.
func (l *loader) readSource(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	l.remember(info)
	return io.ReadAll(io.LimitReader(file, parser.MaxSourceSize+1))
}

// FileError words a failure to read or write a file, without the name of the system call.
func FileError(verb, name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}
