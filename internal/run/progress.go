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

// ShowProgress makes the reading of some files move a bar. It returns the writer for lines to go above the bar, and
// the function that takes it away.
func ShowProgress(stderr io.Writer, files []*sources.EventFile) (above io.Writer, end func()) {
	p := newProgress(stderr, files)
	if p != nil {
		p.follow(files)
	}
	return p.above(stderr), p.end
}

func (p *progress) follow(files []*sources.EventFile) {
	for _, file := range files {
		if open := file.Open; !file.Stream {
			file.Open = func() (io.ReadCloser, error) {
				source, err := open()
				return followed{source, p}, err
			}
		}
	}
}

type followed struct {
	io.ReadCloser
	progress *progress
}

func (f followed) Read(buf []byte) (int, error) {
	n, err := f.ReadCloser.Read(buf)
	f.progress.add(n)
	return n, err
}
