package history

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// MaxPartSize is the most that one part of a run can hold.
const MaxPartSize = 64 << 20

// ErrNotFound is returned for a run or part that a location does not have.
var ErrNotFound = errors.New("not found")

// Location stores runs. Its methods refuse an id or name that CheckNames does, and are safe for concurrent use.
type Location interface {
	// Runs returns the RunPart of each run, in any order. List makes sense of them.
	Runs(ctx context.Context) ([]json.RawMessage, error)
	Read(ctx context.Context, id, part string) ([]byte, error)
	// Write replaces a part in one step, so a reader gets the old text or the new. The RunPart comes first.
	Write(ctx context.Context, id, part string, text []byte) error
	// Delete removes a run, if there is one, and nothing that is not a part of it.
	Delete(ctx context.Context, id string) error
	// String names the location, without any password.
	String() string
}

var (
	idPattern   = regexp.MustCompile(`^[0-9]{8}-[0-9]{6}-[a-z2-7]{6}$`)
	partPattern = regexp.MustCompile(`^((run|graph|profile|data)\.json|(metrics|log)\.jsonl|source-[0-9a-f]{16}\.txt)$`)
)

func newID(start time.Time) string {
	return start.UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// CheckNames refuses all but a run's id and the names of its parts, none of which can lead to another folder.
func CheckNames(id string, parts ...string) error {
	if !idPattern.MatchString(id) {
		return fmt.Errorf("%.100q is not the id of a run, which looks like 20270102-150405-k3x7qa", id)
	}
	for _, part := range parts {
		if !partPattern.MatchString(part) {
			return fmt.Errorf("%.100q is not the name of a part of a run, such as %s", part, RunPart)
		}
	}
	return nil
}

// ParseRun reads a RunPart of any version, and reports whether that is what it was.
func ParseRun(text []byte) (run Run, ok bool) {
	if err := json.Unmarshal(text, &run); err != nil && run.Version <= Version {
		return run, false
	}
	return run, run.Format == Format && CheckNames(run.ID) == nil
}

// List returns a location's runs, newest first.
func List(ctx context.Context, from Location) ([]Run, error) {
	texts, err := from.Runs(ctx)
	if err != nil {
		return nil, err
	}
	runs := []Run{}
	for _, text := range texts {
		if run, ok := ParseRun(text); ok {
			run.noticeInterruption()
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(b.ID, a.ID)) })
	return runs, nil
}

func (r *Run) noticeInterruption() {
	if r.Outcome != Running {
		return
	}
	gone := false
	if host, err := os.Hostname(); err == nil && host == r.Host {
		exists, err := process.PidExists(int32(r.PID))
		gone = err == nil && !exists
	}
	if gone || time.Now().After(r.Expires) {
		r.Outcome = Interrupted
	}
}

// Duration is how long the run took, or had taken when it was last written.
func (r *Run) Duration() time.Duration { return cmp.Or(r.End, r.Updated).Sub(r.Start) }

// ReadJSON decodes a part. One that the run does not have gives nil.
func ReadJSON[T any](ctx context.Context, from Location, id, part string) (*T, error) {
	values, err := ReadLines[T](ctx, from, id, part)
	if len(values) == 0 {
		return nil, err
	}
	return &values[0], err
}

// ReadLines decodes a part that has a value on each line. One that the run does not have gives none.
func ReadLines[T any](ctx context.Context, from Location, id, part string) ([]T, error) {
	values := []T{}
	text, err := from.Read(ctx, id, part)
	if errors.Is(err, ErrNotFound) {
		return values, nil
	} else if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("%s of run %s is damaged: %w", part, id, err)
		}
		values = append(values, value)
	}
	return values, nil
}
