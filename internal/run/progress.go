package run

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/weir-epl/weir/internal/sources"
)

// progressDelay is how long a run goes on before it is worth a bar.
const progressDelay = time.Second

// progress shows how much of the event files has been handled. It is nil where there is no terminal to show it
// on, or no size to go by.
type progress struct {
	terminal    io.Writer
	started     time.Time
	total, done int64

	mu      sync.Mutex
	display *mpb.Progress // nil unless the bar is showing
	bar     *mpb.Bar
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newProgress(stderr io.Writer, files []*sources.EventFile) *progress {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	if total == 0 || !isTerminal(stderr) {
		return nil
	}
	return &progress{terminal: stderr, started: time.Now(), total: total}
}

func (p *progress) add(bytes int) {
	if p == nil {
		return
	}
	if p.done += int64(bytes); p.done >= p.total {
		p.end()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.display == nil {
		if time.Since(p.started) < progressDelay {
			return
		}
		p.display = mpb.New(mpb.WithOutput(p.terminal), mpb.WithWidth(40))
		p.bar = p.display.AddBar(p.total, mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Counters(decor.SizeB1024(0), "events: % .1f of % .1f")),
			mpb.AppendDecorators(decor.Percentage()))
	}
	p.bar.SetCurrent(p.done)
}

// end takes the bar away.
func (p *progress) end() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.display != nil {
		p.bar.Abort(true)
		p.display.Wait()
		p.display = nil
	}
}

// above returns a writer whose lines do not run into the bar.
func (p *progress) above(w io.Writer) io.Writer {
	if p == nil || !isTerminal(w) {
		return w
	}
	return aboveBar{p, w}
}

type aboveBar struct {
	progress *progress
	direct   io.Writer
}

func (a aboveBar) Write(lines []byte) (int, error) {
	p := a.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.display != nil {
		return p.display.Write(lines)
	}
	return a.direct.Write(lines)
}
