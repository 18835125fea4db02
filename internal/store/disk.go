package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// disk is the folder that a store has to itself. Tests put one here that loses what was not synced.
type disk interface {
	List() ([]string, error)
	// Open takes the flags of os.OpenFile.
	Open(name string, flags int) (file, error)
	Rename(from, to string) error
	Remove(name string) error
	// Sync makes the folder's entries last.
	Sync() error
	Close() error
}

type file interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	io.Seeker // for its size
	Truncate(size int64) error
	Sync() error
}

const lockName = "lock"

// folder is a disk in the file system. The system drops its lock when the process ends, however it does.
type folder struct {
	path string
	lock *flock.Flock
}

func openFolder(path string) (*folder, error) {
	if err := makeFolder(path); err != nil {
		return nil, fmt.Errorf("cannot create the data folder: %w", err)
	}
	f := &folder{path, flock.New(filepath.Join(path, lockName), flock.SetPermissions(0o600))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another correlator is using the data folder %s; stop it, or name another folder", path)
	}
	return f, nil
}

// makeFolder is os.MkdirAll with each new entry synced.
func makeFolder(path string) error {
	parent := filepath.Dir(filepath.Clean(path))
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return syncFolder(parent)
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" { // it has no such call, and NTFS journals its entries
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (f *folder) List() (names []string, err error) {
	entries, err := os.ReadDir(f.path)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (f *folder) Open(name string, flags int) (file, error) {
	return os.OpenFile(filepath.Join(f.path, name), flags, 0o600)
}

func (f *folder) Rename(from, to string) error {
	return os.Rename(filepath.Join(f.path, from), filepath.Join(f.path, to))
}

func (f *folder) Remove(name string) error { return os.Remove(filepath.Join(f.path, name)) }
func (f *folder) Sync() error              { return syncFolder(f.path) }
func (f *folder) Close() error             { return f.lock.Close() }
