package store

import (
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"syscall"
)

var errPowerCut = errors.New("the power is off")

// memoryDisk remembers what was synced apart from what was only written.
type memoryDisk struct {
	mu             sync.Mutex
	names, durable map[string]*memoryFile
	// After left more changes, if that is positive, each fails with fault.
	left  int
	fault error
}

type memoryFile struct {
	disk         *memoryDisk
	data, synced []byte
}

func newMemoryDisk() *memoryDisk {
	return &memoryDisk{names: map[string]*memoryFile{}, durable: map[string]*memoryFile{}}
}

// change makes one step, unless the disk has failed. The caller holds no lock.
func (d *memoryDisk) change(step func()) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.left == 1 {
		return d.fault
	}
	d.left = max(d.left-1, 0)
	step()
	return nil
}

// afterProcess is the disk that the next process finds, with what the system has yet to write.
func (d *memoryDisk) afterProcess() *memoryDisk {
	d.left = 0
	return d
}

// afterPowerCut keeps what was synced, and by chance some of the rest, with holes in it.
func (d *memoryDisk) afterPowerCut(random *rand.Rand) *memoryDisk {
	next, names := newMemoryDisk(), d.durable
	if random.IntN(4) == 0 {
		names = d.names
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		f := names[name]
		data := slices.Clone(f.synced)
		if extra := len(f.data) - len(data); extra > 0 && random.IntN(2) == 0 {
			data = append(data, f.data[len(data):len(data)+1+random.IntN(extra)]...)
			if hole := data[len(f.synced)+random.IntN(len(data)-len(f.synced)):]; random.IntN(2) == 0 {
				clear(hole[:min(len(hole), 64)])
			}
		}
		next.names[name] = &memoryFile{next, data, slices.Clone(data)}
	}
	next.durable = maps.Clone(next.names)
	return next
}

func (d *memoryDisk) List() ([]string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.names)), nil
}

func (d *memoryDisk) Open(name string, flags int) (file, error) {
	if flags&os.O_CREATE != 0 {
		f := &memoryFile{disk: d}
		return f, d.change(func() { d.names[name] = f })
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if f := d.names[name]; f != nil {
		return f, nil
	}
	return nil, os.ErrNotExist
}

func (d *memoryDisk) Rename(from, to string) error {
	return d.change(func() {
		d.names[to] = d.names[from]
		delete(d.names, from)
	})
}

func (d *memoryDisk) Remove(name string) error { return d.change(func() { delete(d.names, name) }) }
func (d *memoryDisk) Sync() error              { return d.change(func() { d.durable = maps.Clone(d.names) }) }
func (d *memoryDisk) Close() error             { return nil }

func (f *memoryFile) ReadAt(p []byte, offset int64) (int, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	if n := copy(p, f.data[min(offset, int64(len(f.data))):]); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}

func (f *memoryFile) WriteAt(p []byte, offset int64) (n int, err error) {
	write := func(p []byte) { f.data, n = append(f.data[:offset:offset], p...), len(p) }
	if err = f.disk.change(func() { write(p) }); errors.Is(err, syscall.ENOSPC) {
		f.disk.mu.Lock()
		defer f.disk.mu.Unlock()
		write(p[:len(p)/2])
	}
	return n, err
}

func (f *memoryFile) Seek(int64, int) (int64, error) {
	f.disk.mu.Lock()
	defer f.disk.mu.Unlock()
	return int64(len(f.data)), nil
}

func (f *memoryFile) Truncate(size int64) error {
	return f.disk.change(func() { f.data = f.data[:size] })
}
func (f *memoryFile) Sync() error  { return f.disk.change(func() { f.synced = f.data }) }
func (f *memoryFile) Close() error { return nil }
