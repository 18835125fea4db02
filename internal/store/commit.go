package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
)

// minLogLimit is the size of log that asks for a snapshot, unless the snapshot is larger.
const minLogLimit = 64 << 20

// A commit is one frame of the log: the sizes of its inputs and outputs in 4 bytes each, the inputs as an input log
// has them, the outputs as an output file does, and any marks as JSON. Output files are synced only for a snapshot,
// and recovery fills them again from the log. So what a receiver saw does not depend on how the replay goes.
const commitHead = 8

type commit struct {
	inputs, outputs []byte
	marks           marks
}

func parseCommit(payload []byte) (c commit, ok bool) {
	if len(payload) < commitHead {
		return c, false
	}
	inputs, outputs := int64(binary.LittleEndian.Uint32(payload)), int64(binary.LittleEndian.Uint32(payload[4:]))
	if payload = payload[commitHead:]; inputs+outputs > int64(len(payload)) {
		return c, false
	}
	c.inputs, c.outputs, payload = payload[:inputs], payload[inputs:inputs+outputs], payload[inputs+outputs:]
	return c, len(payload) == 0 || json.Unmarshal(payload, &c.marks) == nil
}

// writer has the files that are being appended to.
type writer struct {
	log, output         *frames // the log is nil until the first snapshot
	lastLog, lastOutput uint64  // the highest numbers in the folder
	first, next         uint64  // the sequence numbers of the output file's first output, and of the one to come
	number              uint64  // of the output file
}

func (w *writer) close() (err error) {
	for _, f := range []*frames{w.log, w.output} {
		if f != nil {
			err = errors.Join(err, f.Close())
		}
	}
	return err
}

func (w *writer) appendOutputs(outputs []byte, count uint64) error {
	if count == 0 {
		return nil
	}
	first := binary.LittleEndian.AppendUint64(nil, w.next)
	w.next += count
	return w.output.append(first, outputs)
}

func (w *writer) startOutput(d disk) error {
	f, err := startFrames(d, outputKind, w.lastOutput+1)
	if err == nil {
		w.lastOutput++
		w.output, w.number, w.first = f, w.lastOutput, w.next
	}
	return err
}

func (w *writer) outputFile() outputFile {
	return outputFile{Number: w.number, First: w.first, Size: w.output.offset}
}

// commitAll writes one batch after another. All that settles during a sync shares the next one.
func (s *Store) commitAll() {
	defer close(s.committed)
	defer s.abandon()
	defer s.end(ErrClosed)
	for b := s.nextBatch(); b != nil; b = s.nextBatch() {
		if err := s.commit(b); err != nil {
			_ = s.fail(err) // Done tells the owner
			return
		}
		s.finish(b)
	}
}

func (s *Store) nextBatch() *batch {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) == 0 && s.phase != sealed {
		s.changed.Wait()
	}
	if len(s.queue) == 0 || s.Err() != nil {
		return nil
	}
	s.queue[0].closed = true
	return s.queue[0]
}

func (s *Store) commit(b *batch) error {
	w := &s.writer
	if w.log != nil && (b.size() > 0 || b.marks.Senders != nil) {
		head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(len(b.inputs))), uint32(len(b.outputs)))
		var marks []byte
		if b.marks.Senders != nil {
			marks, _ = json.Marshal(b.marks) // strings and whole numbers cannot fail
		}
		if err := w.log.append(head, b.inputs, b.outputs, marks); err != nil {
			return err
		}
		if err := w.log.Sync(); err != nil {
			return err
		}
	}
	if err := w.appendOutputs(b.outputs, b.count); err != nil || b.cut == nil {
		return err
	}
	return s.turnOver(b.cut)
}

// finish releases a batch's output, and tells those who wait for it.
func (s *Store) finish(b *batch) {
	w := &s.writer
	s.mu.Lock()
	if w.log != nil {
		s.outputs.release(w.outputFile(), w.next)
		s.snapshots.LogSize = w.log.offset - int64(len(logKind.line()))
	}
	if s.snapshots.LogSize > max(minLogLimit, s.snapshots.Size) {
		select {
		case s.logIsLong <- struct{}{}:
		default:
		}
	}
	waiters := b.waiters
	b.reset()
	s.queue, s.spare = s.queue[1:], b
	s.changed.Broadcast()
	s.mu.Unlock()
	for _, fn := range waiters {
		fn(nil)
	}
}
