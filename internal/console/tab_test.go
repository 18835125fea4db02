package console_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each view, in light and dark")

// patience is how long a page has to show something that should take a second or two.
const patience = 30 * time.Second

// startBrowser returns a headless Chromium that makes no requests of its own.
func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not on the PATH")
	}
	require.NoError(t, err)
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, feature := range []string{"quic", "background-networking", "component-update", "sync", "dev-shm-usage"} {
		options = append(options, chromedp.Flag("disable-"+feature, true))
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	require.NoError(t, chromedp.Do(browser))
	return browser
}

// tab is a page of one site. Its test fails if it throws, breaks the content policy or asks another origin for anything.
type tab struct {
	t   *testing.T
	ctx context.Context
	*site
}

func openTab(t *testing.T, browser context.Context, s *site, address string) *tab {
	ctx, closeTab := chromedp.NewContext(browser)
	require.NoError(t, chromedp.Do(ctx)) // the tab lasts as long as the context of its first use
	p := &tab{t, ctx, s}
	p.do(chromedp.EmulateViewport(1280, 720))
	var mu sync.Mutex
	var faults []string
	requests := 0
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			requests++
			if to := e.Request.URL; !strings.HasPrefix(to, s.origin+"/") && !strings.HasPrefix(to, "data:") {
				faults = append(faults, "request to "+to)
			}
			if sent := fmt.Sprint(e.Request.URL, e.Request.Headers["Referer"]); strings.Contains(sent, s.code) || strings.Contains(sent, token) {
				faults = append(faults, "secret in "+sent)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("exception: %+v", e.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				faults = append(faults, e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, faults)
		assert.NotZero(t, requests)
	})
	p.do(chromedp.Navigate(address))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	require.NoError(p.t, chromedp.Do(ctx, steps...))
}

// eval returns the value of an expression, as text.
func (p *tab) eval(format string, args ...any) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+fmt.Sprintf(format, args...)+")"))
	require.NoError(p.t, err)
	return text
}

// await waits for an element, of the page or its frame, that has some text.
func (p *tab) await(selector, text string) {
	p.t.Helper()
	const found = `[document, frames[0]?.document].some(d => [...d?.querySelectorAll(%q) ?? []].some(e => e.textContent.includes(%q)))`
	for deadline := time.Now().Add(patience); p.eval(found, selector, text) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("no %s has %q at %s", selector, text, p.eval(`location.hash + "\n" + document.body.innerText`))
		}
	}
}

// click points the mouse at the first element that has some text.
func (p *tab) click(selector, text string) {
	p.t.Helper()
	p.await(selector, text)
	var x, y float64
	_, err := fmt.Sscan(p.eval(`(e => { e.scrollIntoView({block: "nearest"}); const r = e.getClientRects()[0]; return [r.x + r.width / 2, r.y + r.height / 2].join(" ") })(
		[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)))`, selector, text), &x, &y)
	require.NoError(p.t, err)
	p.do(chromedp.MouseClickXY(x, y))
}

func (p *tab) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// tabTo presses the tab key until an element with some text has the focus.
func (p *tab) tabTo(selector, text string) {
	p.t.Helper()
	for presses := 0; p.eval(`document.activeElement.matches(%q) && document.activeElement.textContent.includes(%q)`, selector, text) != "true"; presses++ {
		require.Less(p.t, presses, 80, "the tab key does not reach %s", selector)
		p.press("\t")
	}
}

// see opens a tab of the console, and checks what it shows.
func (p *tab) see(name, selector, text string) {
	p.t.Helper()
	p.click("#tabs a", name)
	p.await("#tabs [aria-current]", name)
	p.await(selector, text)
	p.picture(name)
}

func (p *tab) picture(name string) {
	if *screenshots == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		require.NoError(p.t, err)
		image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		require.NoError(p.t, err)
		file := strings.Join([]string{scheme, filepath.Base(p.t.Name()), name}, "-") + ".png"
		require.NoError(p.t, os.WriteFile(filepath.Join(*screenshots, file), image, 0o600))
	}
}
