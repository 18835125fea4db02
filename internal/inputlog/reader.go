package inputlog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/correlator"
)

// Reader reads a log from its start.
type Reader struct {
	Header Header

	name       string
	zone       *time.Location
	in         *bufio.Reader
	payload    bytes.Buffer
	line, next int // where the latest record starts, and the one after it
	cutShort   bool
}

// NewRecordReader reads what Append wrote, with no header. Only Next can be used.
func NewRecordReader(name string, in io.Reader) *Reader {
	return &Reader{name: name, in: bufio.NewReaderSize(in, flushSize), next: 1}
}

// NewReader reads the header of a log. name is for errors.
func NewReader(name string, in io.Reader) (*Reader, error) {
	r := NewRecordReader(name, in)
	if _, err := r.in.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	version, err := r.expect(tagVersion)
	if err != nil || !bytes.HasPrefix(version, []byte(formatName)) {
		return nil, fmt.Errorf("%s is not an input log of weir: record one with weir serve --input-log", name)
	}
	if string(version) != format {
		return nil, fmt.Errorf("%s is a %q, and this weir reads a %q: replay it with the weir that wrote it", name, version, format)
	}
	header, err := r.expect(tagHeader)
	if err == nil {
		err = json.Unmarshal(header, &r.Header)
	}
	if err != nil {
		return nil, r.damaged(err)
	}
	if r.zone, err = r.Header.Zone.Location(); err != nil {
		return nil, fmt.Errorf("%s: cannot load the time zone of the recorded run: %w", name, err)
	}
	return r, nil
}

// Configure sets up a correlator to repeat the run.
func (r *Reader) Configure(config *correlator.Config) {
	h := r.Header
	config.Parallel, config.RealClock = false, false
	config.Seed, config.StartTime, config.Zone, config.Unoptimised = h.Seed, h.StartTime, r.zone, h.Unoptimised
}

// Replay repeats the run in a new correlator that Configure has set up. If the log stops without a
// shutdown, as that of a killed or still running correlator does, the notice says so.
func (r *Reader) Replay(c *correlator.Correlator) (notice string, err error) {
	var readErr error
	latest, current := 0, 0 // the correlator reads one input ahead
	err = c.Replay(func() (in *correlator.Input, err error) {
		in, readErr = r.Next()
		if readErr != nil || in.Kind != correlator.InputReading && in.Progress == nil {
			current, latest = latest, r.line
		}
		return in, readErr
	})
	switch {
	case errors.Is(err, correlator.ErrClosed):
		return "", err
	case r.cutShort:
		notice = fmt.Sprintf("%s:%d: the log ends without a shutdown, so its correlator was killed or is still running", r.name, r.line)
		if err != nil { // the readings of the last input may be among what was lost
			notice += "; the last input may have run differently: " + err.Error()
		}
		return notice, nil
	case err != nil && !errors.Is(err, readErr):
		return "", fmt.Errorf("%s:%d: %w", r.name, current, err)
	}
	return "", err
}

// Next returns the next input, or io.EOF after the last whole one.
func (r *Reader) Next() (*correlator.Input, error) {
	tag, payload, err := r.record()
	if err == nil && tag == tagStop {
		return nil, io.EOF
	}
	var in *correlator.Input
	if err == nil {
		in, err = r.parse(tag, payload)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.cutShort = true
		return nil, io.EOF
	} else if err != nil {
		return nil, r.damaged(err)
	}
	return in, nil
}

func (r *Reader) damaged(cause error) error {
	return fmt.Errorf("%s:%d: the input log is damaged: %w", r.name, r.line, cause)
}

func (r *Reader) parse(tag string, payload []byte) (in *correlator.Input, err error) {
	in = &correlator.Input{}
	switch tag {
	case tagEvent:
		in.Kind = correlator.InputEvent
		in.Channel, in.Text, err = cutQuoted(string(payload), ",")
	case tagReading:
		in.Kind = correlator.InputReading
		in.What, in.Text, err = cutQuoted(string(payload), " ")
	case tagTick, tagSetTime:
		if in.Kind = correlator.InputTick; tag == tagSetTime {
			in.Kind = correlator.InputSetTime
		}
		if in.Time, err = strconv.ParseFloat(string(payload), 64); err != nil {
			err = errors.New("the time is not a number")
		}
	case tagInject, tagReplace:
		if in.Kind = correlator.InputInject; tag == tagReplace {
			in.Kind = correlator.InputReplace
		}
		in.Sources, err = r.sources(payload)
	case tagDelete, tagKill:
		var what removal
		err = json.Unmarshal(payload, &what)
		if in.Kind, in.Names = correlator.InputDelete, what.Names; tag == tagKill {
			in.Kind, in.Progress = correlator.InputKill, what.Progress
		}
	default:
		err = fmt.Errorf("a record of kind %q is out of place", tag)
	}
	return in, err
}

func cutQuoted(text, separator string) (name, rest string, err error) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		if rest, ok := strings.CutPrefix(text[len(quoted):], separator); ok {
			name, err = strconv.Unquote(quoted)
			return name, rest, err
		}
	}
	return "", "", fmt.Errorf("the record must start with a quoted name and %q", separator)
}

func (r *Reader) sources(listing []byte) (sources []correlator.Source, err error) {
	var list []listedSource
	if err := json.Unmarshal(listing, &list); err != nil {
		return nil, err
	}
	start := r.line
	for _, s := range list {
		data, err := r.expect(tagSource)
		if err != nil {
			return nil, err
		}
		sources = append(sources, correlator.Source{Name: s.Name, Data: bytes.Clone(data), Library: s.Library})
	}
	r.line = start
	return sources, nil
}

func (r *Reader) expect(want string) ([]byte, error) {
	tag, payload, err := r.record()
	if err == nil && tag != want {
		err = fmt.Errorf("a record of kind %s is missing", want)
	}
	return payload, err
}

// record returns the next record. The payload lasts until the next call.
func (r *Reader) record() (tag string, payload []byte, err error) {
	r.line = r.next
	var prefix [prefixSize]byte
	if _, err := io.ReadFull(r.in, prefix[:]); err != nil {
		return "", nil, err
	}
	tag, digits, _ := strings.Cut(string(prefix[:]), " ")
	length, err := strconv.ParseUint(strings.TrimSuffix(digits, " "), 16, 32)
	if err != nil || len(tag) != len(tagEvent) {
		return "", nil, errors.New("the line does not start with a tag and a length")
	}
	// The buffer grows with what is really there, whatever length a damaged record claims.
	r.payload.Reset()
	if _, err := io.CopyN(&r.payload, r.in, int64(length)+1); err != nil {
		return "", nil, err
	}
	payload, ended := bytes.CutSuffix(r.payload.Bytes(), []byte("\n"))
	if !ended {
		return "", nil, errors.New("the record is not as long as it says; were its line ends converted?")
	}
	r.next += 1 + bytes.Count(payload, []byte("\n"))
	return tag, payload, nil
}
