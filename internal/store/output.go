package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// Output is something that a program sent to a channel, or emitted.
type Output struct {
	// Sequence counts all output of the folder's history, on whatever channel, from 1.
	Sequence uint64
	Channel  string
	// Text is an event's text form, or if IsString is set, a string that was emitted.
	Text     []byte
	IsString bool
	// Heard is set if a context subscribed to the channel.
	Heard bool
}

// A frame of an output file is the first sequence number in 8 bytes, and then for each output a byte of flags, the
// sizes of the channel and the text in 4 bytes each, and those two.
const (
	outputHead            = 9
	stringFlag, heardFlag = 1, 2
)

func appendOutput(buf []byte, o correlator.Output) []byte {
	var head [outputHead]byte
	if o.Event == (correlator.Event{}) {
		head[0] |= stringFlag
	}
	if o.Heard {
		head[0] |= heardFlag
	}
	start := len(buf)
	buf = o.AppendText(append(append(buf, head[:]...), o.Channel...))
	binary.LittleEndian.PutUint32(buf[start+1:], uint32(len(o.Channel)))
	binary.LittleEndian.PutUint32(buf[start+5:], uint32(len(buf)-start-outputHead-len(o.Channel)))
	return buf
}

// parseOutputs appends to a list, and numbers from first.
func parseOutputs(list []Output, data []byte, first uint64) ([]Output, error) {
	for channel := ""; len(data) > 0; first++ {
		if len(data) < outputHead {
			return nil, damagef("output %d is cut short", first)
		}
		text := outputHead + int64(binary.LittleEndian.Uint32(data[1:]))
		end := text + int64(binary.LittleEndian.Uint32(data[5:]))
		if end > int64(len(data)) {
			return nil, damagef("output %d is cut short", first)
		}
		if name := data[outputHead:text]; string(name) != channel {
			channel = string(name)
		}
		list = append(list, Output{first, channel, data[text:end:end], data[0]&stringFlag != 0, data[0]&heardFlag != 0})
		data = data[end:]
	}
	return list, nil
}

type outputFile struct {
	Number uint64 `json:"number"`
	First  uint64 `json:"first"`
	Size   int64  `json:"size"`
}

// withLatest brings a list up to date with the file that is being appended to.
func withLatest(files []outputFile, latest outputFile) []outputFile {
	if n := len(files); n > 0 && files[n-1].Number == latest.Number {
		files = files[:n-1]
	}
	return append(files, latest)
}

// retained returns the fewest newest files that hold so many bytes.
func retained(files []outputFile, size int64) []outputFile {
	for i, f := range slices.Backward(files) {
		if size -= f.Size - int64(len(outputKind.line())); size <= 0 {
			return files[i:]
		}
	}
	return files
}

// outputs is what readers may see.
type outputs struct {
	files []outputFile
	next  uint64
	more  chan struct{} // closed when next moves on
}

func (o *outputs) release(latest outputFile, next uint64) {
	if o.files = withLatest(o.files, latest); next != o.next {
		close(o.more)
		o.next, o.more = next, make(chan struct{})
	}
}

// GapError says that output was asked for which is no longer retained.
type GapError struct{ From, Through uint64 }

func (e *GapError) Error() string {
	return fmt.Sprintf("outputs %d to %d are no longer retained; the oldest that is left is %d", e.From, e.Through, e.Through+1)
}

// Reader returns output in order, each only once it is safe. It never holds the correlator back.
type Reader struct {
	s        *Store
	next     uint64
	file     *frames
	number   uint64
	list     []Output
	finished atomic.Uint64 // the consumer is done with all before this
}

// Read returns a reader whose first output has a sequence number, or with 0 is the next to be released. The error
// is a *GapError if that output is gone. Call it after Start, and close the reader when done.
func (s *Store) Read(from uint64) (*Reader, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &Reader{s: s, next: from}
	switch {
	case len(s.outputs.files) == 0:
		return nil, errors.New("the correlator keeps no output")
	case from == 0:
		r.next = s.outputs.next
	case from > s.outputs.next:
		return nil, fmt.Errorf("there is no output %d yet; the next will be %d", from, s.outputs.next)
	}
	if err := r.locate(); err != nil {
		return nil, err
	}
	if r.next == s.outputs.next {
		r.file.offset = r.file.size
	}
	r.finished.Store(r.next)
	s.readers[r] = true
	return r, nil
}

// locate opens the file that has the next output, as far as that is released. The caller holds the store's lock.
func (r *Reader) locate() error {
	files := r.s.outputs.files
	if r.next < files[0].First {
		return &GapError{r.next, files[0].First - 1}
	}
	at := files[0]
	for _, f := range files {
		if f.First <= r.next {
			at = f
		}
	}
	if r.number != at.Number {
		opened, err := openFrames(r.s.disk, outputKind, outputKind.name(at.Number), os.O_RDONLY)
		if err != nil {
			return r.s.explain(err)
		}
		r.closeFile()
		r.file, r.number = opened, at.Number
	}
	r.file.size = at.Size
	return nil
}

// Position returns the sequence number of the output that Next will start with.
func (r *Reader) Position() uint64 { return r.next }

// Next waits for output and returns some, which lasts until the next call. Output that is there already is returned
// even if ctx has ended. The error is a *GapError if the reader has fallen behind what is retained, and io.EOF
// after the last output of a closed store. One goroutine at a time may call it.
func (r *Reader) Next(ctx context.Context) ([]Output, error) {
	r.finished.Store(r.next)
	if err := r.await(ctx); err != nil {
		return nil, err
	}
	for {
		payload, err := r.file.next()
		if errors.Is(err, io.EOF) || err == nil && (len(payload) < 8 || binary.LittleEndian.Uint64(payload) > r.next) {
			err = damagef("%s lacks output %d", r.file.name, r.next)
		}
		if err == nil {
			r.list, err = parseOutputs(r.list[:0], payload[8:], binary.LittleEndian.Uint64(payload))
		}
		if err != nil {
			return nil, r.s.explain(err)
		}
		if seen := r.next - binary.LittleEndian.Uint64(payload); seen < uint64(len(r.list)) {
			r.next += uint64(len(r.list)) - seen
			return r.list[seen:], nil
		}
	}
}

func (r *Reader) await(ctx context.Context) (ended error) {
	s := r.s
	s.mu.Lock()
	defer s.mu.Unlock()
	for r.next >= s.outputs.next {
		if ended != nil {
			return ended
		}
		more := s.outputs.more
		s.mu.Unlock()
		select {
		case <-more:
		case <-ctx.Done():
			ended = ctx.Err()
		case <-s.Done():
			if ended = s.Err(); errors.Is(ended, ErrClosed) {
				ended = io.EOF
			}
		}
		s.mu.Lock()
	}
	return r.locate()
}

func (r *Reader) closeFile() {
	if r.file != nil {
		_ = r.file.Close() // it was only read
	}
}

// Close ends the reading.
func (r *Reader) Close() {
	r.closeFile()
	r.s.mu.Lock()
	defer r.s.mu.Unlock()
	delete(r.s.readers, r)
}

// Flush is Sync, and then waits until each Reader has finished with the output so far.
func (s *Store) Flush(ctx context.Context) error {
	if err := s.Sync(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	target := s.outputs.next
	s.mu.Unlock()
	for s.backlog(target) > 0 {
		select {
		case <-time.After(time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Backlog returns how many released outputs the slowest Reader has yet to finish with.
func (s *Store) Backlog() int { return s.backlog(^uint64(0)) }

func (s *Store) backlog(before uint64) (most int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.readers {
		most = max(most, int(min(before, s.outputs.next))-int(r.finished.Load()))
	}
	return most
}
