package location

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/sources"
)

// folder has a folder for each run, with a file for each part. Only its owner can read them.
type folder string

// draftPrefix starts the name of a part that is still being written.
const draftPrefix = ".draft-"

func (f folder) String() string { return string(f) }

// enter opens a run's folder, from which no name or link can lead out. A link is not a run.
func (f folder) enter(id string) (*os.Root, error) {
	path := filepath.Join(string(f), id)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil, errNoRun(id)
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	return root, nil
}

func (f folder) Runs(ctx context.Context) (runs []json.RawMessage, err error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, sources.FileError("read", string(f), err)
	}
	for _, entry := range entries {
		id := entry.Name()
		if history.CheckNames(id) != nil {
			continue
		}
		text, err := f.Read(ctx, id, history.RunPart)
		if err == nil && isRun(id, text) {
			runs = append(runs, text)
		} else if err != nil && !errors.Is(err, history.ErrNotFound) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
	}
	return runs, nil
}

func (f folder) Read(_ context.Context, id, part string) ([]byte, error) {
	root, err := f.enter(id)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Lstat(part); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, history.ErrNotFound
	}
	text, err := root.ReadFile(part)
	if err != nil {
		return nil, sources.FileError("read", filepath.Join(root.Name(), part), err)
	}
	return text, nil
}

func (f folder) Write(_ context.Context, id, part string, text []byte) error {
	if part == history.RunPart {
		if err := os.MkdirAll(filepath.Join(string(f), id), 0o700); err != nil {
			return sources.FileError("write", string(f), err)
		}
	}
	root, err := f.enter(id)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	draft := draftPrefix + rand.Text()
	if err = root.WriteFile(draft, text, 0o600); err == nil {
		err = root.Rename(draft, part)
	}
	if err != nil {
		_ = root.Remove(draft)
		return sources.FileError("write", filepath.Join(root.Name(), part), err)
	}
	return nil
}

// Delete leaves any other file that has been put in the run's folder, and then the folder too.
func (f folder) Delete(ctx context.Context, id string) error {
	text, err := f.Read(ctx, id, history.RunPart)
	if errors.Is(err, history.ErrNotFound) || err == nil && !isRun(id, text) {
		return nil
	} else if err != nil {
		return err
	}
	path := filepath.Join(string(f), id)
	entries, err := os.ReadDir(path)
	remove := func(name string) {
		if failure := os.Remove(filepath.Join(path, name)); err == nil && !errors.Is(failure, fs.ErrNotExist) {
			err = failure
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.Type().IsRegular() && name != history.RunPart && (history.CheckNames(id, name) == nil || strings.HasPrefix(name, draftPrefix)) {
			remove(name)
		}
	}
	if err == nil { // last, so that a run that is half deleted is still found
		remove(history.RunPart)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return sources.FileError("delete", path, err)
	}
	_ = os.Remove(path)
	return nil
}
