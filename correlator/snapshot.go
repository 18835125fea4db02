package correlator

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/weir-epl/weir/vm/value"
)

// A snapshot is the mark, the version, the state and a checksum; see docs/snapshot-format.md.
const (
	snapshotMark    = "weirsnap"
	snapshotVersion = 1
	snapshotHead    = len(snapshotMark) + 4
)

var errParallelSnapshot = errors.New("a snapshot needs a deterministic correlator")

// Snapshot returns the whole state of a deterministic correlator, between two inputs. during, which may be nil,
// runs while input is still held, so that the caller can note how far its Journal has got. Like any callback, it
// must not call the correlator. It does not run if there is an error.
func (c *Correlator) Snapshot(during func()) ([]byte, error) {
	codec := value.NewEncoder(binary.LittleEndian.AppendUint32([]byte(snapshotMark), snapshotVersion))
	if err := c.encode(codec, during); err != nil {
		return nil, err
	}
	data := codec.Data()
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

func (c *Correlator) encode(codec *value.Codec, during func()) (err error) {
	if c.serial == nil {
		return errParallelSnapshot
	}
	c.serial.begin()
	defer c.serial.end()
	if c.stopped.Load() { // perhaps in the middle of an input
		return ErrClosed
	}
	a := newArchive(c, codec)
	c.main.charging(snapshotActivity, func() {
		if err = a.Run(a.correlator); err != nil {
			err = fmt.Errorf("cannot take a snapshot: %w", err)
		} else if during != nil {
			during()
		}
	})
	return err
}

// Restore returns a deterministic correlator in the state of a snapshot, which also sets its Seed and its time. No
// EPL runs. Replay can then bring it up to date, and Recover must follow a snapshot that was PersistentOnly. With a
// real clock, set Paused too, or timers fire before anything can subscribe to their output.
func Restore(config Config, snapshot io.Reader) (*Correlator, error) {
	state, err := readSnapshot(snapshot)
	if err != nil {
		return nil, fmt.Errorf("cannot restore the snapshot: %w", err)
	}
	paused := config.Paused
	config.Parallel, config.Paused = false, true
	c := New(config)
	a := newArchive(c, value.NewDecoder(state))
	err = a.Run(func() {
		a.correlator()
		a.Require(len(a.Data()) == 0, "its end")
	})
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("cannot restore the snapshot: %w", err)
	}
	if !paused {
		c.Start()
	}
	return c, nil
}

func readSnapshot(r io.Reader) (state []byte, err error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	switch {
	case !strings.HasPrefix(snapshotMark, string(data[:min(len(data), len(snapshotMark))])):
		return nil, errors.New("it is not a weir snapshot")
	case end < snapshotHead || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, errors.New("it is damaged or cut short: its checksum is wrong")
	}
	if version := binary.LittleEndian.Uint32(data[len(snapshotMark):]); version != snapshotVersion {
		return nil, fmt.Errorf("it has format %d, and this version of weir reads format %d; use a newer weir", version, snapshotVersion)
	}
	return data[snapshotHead:end], nil
}
