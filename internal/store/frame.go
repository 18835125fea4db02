package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Every file is a line that gives its kind and format, and then frames. A frame is the length of its payload in
// 8 bytes, the payload's CRC-32 in 4, a CRC-32 of those and of the frame's offset in 4, and the payload. The offset
// keeps an event that holds the bytes of a frame from passing for one.
const (
	formatVersion = 1
	frameHead     = 16
)

// kind is a kind of file.
type kind string

const (
	snapshotKind kind = "snapshot"
	logKind      kind = "log"
	outputKind   kind = "output"

	suffix       = ".weir"
	snapshotName = string(snapshotKind) + suffix
	draftName    = "draft" + suffix
)

func (k kind) title() string { return "weir " + string(k) + " " }
func (k kind) line() string  { return k.title() + strconv.Itoa(formatVersion) + "\n" }

func (k kind) name(number uint64) string { return fmt.Sprintf("%s-%010d%s", k, number, suffix) }

// numbers returns those of the files of this kind, in order.
func (k kind) numbers(names []string) (numbers []uint64) {
	for _, name := range names {
		n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, string(k)+"-"), suffix), 10, 64)
		if err == nil && name == k.name(n) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// damage is a fault in what is stored, as opposed to a failure to read it.
type damage string

func (d damage) Error() string { return string(d) }

func damagef(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }

// frames is an open file. Reading and appending both go on from offset.
type frames struct {
	file
	name         string
	offset, size int64
	payload      []byte
}

func openFrames(d disk, k kind, name string, flags int) (*frames, error) {
	opened, err := d.Open(name, flags)
	if errors.Is(err, os.ErrNotExist) {
		return nil, damagef("%s is missing", name)
	} else if err != nil {
		return nil, err
	}
	f := &frames{file: opened, name: name}
	if err := f.readLine(k); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (f *frames) readLine(k kind) (err error) {
	if f.size, err = f.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	start := make([]byte, min(f.size, 32))
	if _, err := f.ReadAt(start, 0); err != nil {
		return err
	}
	line, _, whole := strings.Cut(string(start), "\n")
	digits, titled := strings.CutPrefix(line, k.title())
	version, err := strconv.Atoi(digits)
	switch {
	case !whole || !titled || err != nil || version < 1:
		return damagef("%s does not start as a %s file does", f.name, k)
	case version > formatVersion:
		return fmt.Errorf("%s has format %d, and this weir reads format %d; use the newer weir that wrote it", f.name, version, formatVersion)
	}
	f.offset = int64(len(line) + 1)
	return nil
}

// createFrames makes a file, with a frame for each payload, that is either all there after a crash or not at all.
func createFrames(d disk, k kind, name string, payloads ...[]byte) error {
	draft, err := d.Open(draftName, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	f := frames{file: draft}
	err = f.write([]byte(k.line()))
	for i := 0; i < len(payloads) && err == nil; i++ {
		err = f.append(payloads[i])
	}
	if err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = d.Remove(draftName) // to give the room back; the next draft replaces it anyway
		return err
	}
	if err := d.Rename(draftName, name); err != nil {
		return err
	}
	return d.Sync()
}

// startFrames creates a numbered file, and opens it for appending.
func startFrames(d disk, k kind, number uint64) (*frames, error) {
	if err := createFrames(d, k, k.name(number)); err != nil {
		return nil, err
	}
	return openFrames(d, k, k.name(number), os.O_RDWR)
}

func (f *frames) write(data []byte) error {
	n, err := f.WriteAt(data, f.offset)
	f.offset += int64(n)
	return err
}

// append writes one frame, whose payload is the parts joined.
func (f *frames) append(parts ...[]byte) error {
	length, sum := 0, uint32(0)
	for _, part := range parts {
		length, sum = length+len(part), crc32.Update(sum, crc32.IEEETable, part)
	}
	head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(f.payload[:0], uint64(length)), sum)
	gathered := binary.LittleEndian.AppendUint32(head, headSum(head, f.offset))
	for _, part := range parts {
		const worthCopying = 16 << 10
		if len(part) <= worthCopying {
			gathered = append(gathered, part...)
			continue
		}
		if err := f.write(gathered); err != nil {
			return err
		}
		if err := f.write(part); err != nil {
			return err
		}
		gathered = gathered[:0]
	}
	f.payload = gathered
	return f.write(gathered)
}

func headSum(head []byte, offset int64) uint32 {
	return crc32.Update(uint32(offset), crc32.IEEETable, head[:frameHead-crc32.Size])
}

func isHead(head []byte, offset int64) bool {
	return headSum(head, offset) == binary.LittleEndian.Uint32(head[frameHead-crc32.Size:])
}

// next returns a payload that lasts until the next call, or io.EOF at size.
func (f *frames) next() ([]byte, error) {
	room := f.size - f.offset - frameHead
	if f.offset == f.size {
		return nil, io.EOF
	} else if room < 0 {
		return nil, f.broken()
	}
	var head [frameHead]byte
	if _, err := f.ReadAt(head[:], f.offset); err != nil {
		return nil, f.unread(err)
	}
	length := binary.LittleEndian.Uint64(head[:])
	if !isHead(head[:], f.offset) || length == 0 || length > uint64(room) {
		return nil, f.broken()
	}
	f.payload = slices.Grow(f.payload[:0], int(length))[:length]
	if _, err := f.ReadAt(f.payload, f.offset+frameHead); err != nil {
		return nil, f.unread(err)
	}
	if crc32.ChecksumIEEE(f.payload) != binary.LittleEndian.Uint32(head[8:]) {
		return nil, f.broken()
	}
	f.offset += frameHead + int64(length)
	return f.payload, nil
}

func (f *frames) broken() error {
	return damagef("the record at byte %d of %s is cut short or fails its checksum", f.offset, f.name)
}

// unread keeps a file that is shorter than it should be from looking as if it had ended well.
func (f *frames) unread(err error) error {
	if errors.Is(err, io.EOF) {
		return f.broken()
	}
	return err
}

// check reads to the end, or to the first frame that is not whole.
func (f *frames) check() error {
	for {
		if _, err := f.next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// torn reports whether the broken frame at offset is the last. A log's frame is begun only once the one before it
// is synced, so a crash can spoil no other.
func (f *frames) torn() (bool, error) {
	rest := make([]byte, f.size-f.offset)
	if _, err := f.ReadAt(rest, f.offset); err != nil {
		return false, err
	}
	if len(rest) >= frameHead && isHead(rest, f.offset) && binary.LittleEndian.Uint64(rest) > 0 {
		return binary.LittleEndian.Uint64(rest) >= uint64(len(rest)-frameHead), nil
	}
	var zeros [8]byte
	for i := 1; i+frameHead <= len(rest); i++ {
		// Few lengths are plausible, which keeps a chance match of the checksum from counting.
		if head := rest[i:]; bytes.Equal(head[4:8], zeros[4:]) && !bytes.Equal(head[:8], zeros[:]) && isHead(head, f.offset+int64(i)) {
			return false, nil
		}
	}
	return true, nil
}
