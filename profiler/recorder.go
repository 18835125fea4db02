package profiler

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
)

// keptAtEachEnd is how many inner and outer frames of a deep stack are kept in full.
const keptAtEachEnd = 64

// maxStacks is how many stacks are kept apart by context. A program can make a
// context for every event, so further ones are charged to Engine.
const maxStacks = 100_000

// Recorder adds up samples. Its memory grows with the number of distinct
// stacks, not of samples. It is safe for concurrent use.
type Recorder struct {
	mu        sync.Mutex
	frequency int
	ticks     int64
	samplings int64
	inputs    int64
	frames    []Frame // append-only until Reset, so snapshots share it
	frameIDs  map[Frame]uint32
	stacks    []stack
	stackIDs  map[stackKey]int
	paths     map[string]callPath // lets Add find a known path without allocating

	// Scratch space for Add.
	path   []byte
	middle []Frame
}

// stackKey is everything that tells samples apart.
type stackKey struct {
	contextID            int64
	contextName, monitor string
	state                State
	path                 callPath
}

type stack struct {
	stackKey
	ticks int64
}

// callPath holds the ids of one or more frames, innermost first, in a form that can be a map key.
type callPath string

const frameIDSize = 4

func (p callPath) frameIDs() []uint32 {
	ids := make([]uint32, 0, len(p)/frameIDSize)
	for id := range slices.Chunk([]byte(p), frameIDSize) {
		ids = append(ids, binary.LittleEndian.Uint32(id))
	}
	return ids
}

// NewRecorder returns an empty recorder for ticks of the given frequency in
// hertz, which is taken to be at least 1.
func NewRecorder(frequency int) *Recorder {
	r := &Recorder{frequency: max(frequency, 1)}
	r.Reset()
	return r
}

// Reset discards everything recorded so far.
func (r *Recorder) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ticks, r.samplings, r.inputs, r.frames, r.stacks = 0, 0, 0, nil, nil
	r.frameIDs, r.stackIDs, r.paths = map[Frame]uint32{}, map[stackKey]int{}, map[string]callPath{}
}

// Retime changes the frequency, and converts the ticks so far.
func (r *Recorder) Retime(frequency int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from, to := int64(r.frequency), int64(max(frequency, 1))
	convert := func(ticks *int64) { *ticks = (*ticks*to + from/2) / from }
	convert(&r.ticks)
	for i := range r.stacks {
		convert(&r.stacks[i].ticks)
	}
	r.frequency = int(to)
}

// Elapse records one wake-up of the sampler, the given number of ticks after the last.
func (r *Recorder) Elapse(ticks int64) {
	if ticks <= 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ticks += ticks
	r.samplings++
}

// AddInputs counts events that arrived from outside.
func (r *Recorder) AddInputs(n int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs += n
}

// Add charges ticks to a sample. It ignores the Idle and Empty states, whose
// ticks Snapshot works out.
func (r *Recorder) Add(s Sample, ticks int64) {
	if ticks <= 0 || !s.State.hasWork() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := stackKey{s.ContextID, s.ContextName, s.Monitor, s.State, r.pathOf(s)}
	id, known := r.stackIDs[key]
	if !known && (len(r.stacks) >= maxStacks || s.ContextID == Engine && s.ContextName == "") {
		key.contextID, key.contextName = Engine, engineName
		id, known = r.stackIDs[key]
	}
	if !known {
		id = len(r.stacks)
		r.stackIDs[key] = id
		r.stacks = append(r.stacks, stack{stackKey: key})
	}
	r.stacks[id].ticks += ticks
}

func (r *Recorder) pathOf(s Sample) callPath {
	r.path = r.path[:0]
	switch outer := len(s.Stack) - keptAtEachEnd; {
	case len(s.Stack) == 0:
		r.extendPath(Frame{Action: cmp.Or(s.Activity, s.State.String())})
	case outer <= keptAtEachEnd:
		r.extendPath(s.Stack...)
	default:
		r.extendPath(s.Stack[:keptAtEachEnd]...)
		r.extendPath(r.oneFramePerAction(s.Stack[keptAtEachEnd:outer])...)
		r.extendPath(s.Stack[outer:]...)
	}
	path, known := r.paths[string(r.path)]
	if !known {
		path = callPath(r.path)
		r.paths[string(path)] = path
	}
	return path
}

func (r *Recorder) extendPath(frames ...Frame) {
	for _, frame := range frames {
		id, known := r.frameIDs[frame]
		if !known {
			id = uint32(len(r.frames))
			r.frameIDs[frame] = id
			r.frames = append(r.frames, frame)
		}
		r.path = binary.LittleEndian.AppendUint32(r.path, id)
	}
}

// oneFramePerAction shortens the middle of a deep stack without changing any
// action's cumulative time. Depth comes from recursion among a few actions, so
// a linear search beats hashing each frame.
func (r *Recorder) oneFramePerAction(frames []Frame) []Frame {
	r.middle = r.middle[:0]
	for _, frame := range frames {
		sameAction := func(kept Frame) bool { return kept.StartLine == frame.StartLine && kept.action() == frame.action() }
		if !slices.ContainsFunc(r.middle, sameAction) {
			r.middle = append(r.middle, frame)
		}
	}
	return r.middle
}

// Snapshot returns what has been recorded so far. A context that was sampled
// but is not among contexts has ended, and counts as empty.
func (r *Recorder) Snapshot(contexts []ContextInfo) *Profile {
	r.mu.Lock()
	p := &Profile{
		frequency: r.frequency,
		ticks:     r.ticks,
		samplings: r.samplings,
		inputs:    r.inputs,
		frames:    r.frames,
		stacks:    slices.Clone(r.stacks),
	}
	r.mu.Unlock()
	p.groupByContext(contexts)
	return p
}
