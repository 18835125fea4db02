package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/history"
)

// The lines of the shipments example's second stage that look at every open order.
const scanningLoop = `for order in byOrder\.keys\(\)|if byOrder\[order\]\.parcel = parcel`

func TestInABrowser(t *testing.T) {
	browser, shipmentRuns := startBrowser(t), t.TempDir()
	if t.Run("live", func(t *testing.T) { liveShipments(t, browser, shipmentRuns) }) {
		t.Run("past", func(t *testing.T) { pastShipments(t, browser, shipmentRuns) })
	}
	t.Run("markup", func(t *testing.T) { markup(t, browser) })
	t.Run("large", func(t *testing.T) { largeByKeyboard(t, browser) })
}

func liveShipments(t *testing.T, browser context.Context, folder string) {
	t.Chdir("../../examples/shipments")
	s := serveLive(t, folder, io.Discard, "events.mon", "2-scan.mon")
	p := openTab(t, browser, s, s.link)
	p.await(".node", "shipments.Orders")
	assert.NotContains(t, p.eval("location.href"), s.code)
	require.NoError(t, s.SendText(t.Context(), "", readFile(t, "day.evt")))
	require.NoError(t, s.Flush(t.Context(), api.Flush{}))

	p.click(".node.hot", "shipments.Orders")
	p.await(".hot-lines tbody tr:first-child", "withLabel")
	p.picture("Graph")
	p.click(".hot-lines a", "2-scan.mon:")
	p.await(".listing [aria-current]", "byOrder")
	assert.Regexp(t, scanningLoop, p.eval(`document.querySelector(".listing [aria-current]").textContent`))
	p.picture("Source")

	p.see("Flame graph", "#stack-chart", "withLabel")
	p.click(".switch a", "Source")
	p.await("#content pre", "for order in byOrder.keys()")
	p.picture("Listing")
	p.see("Time by node", "tbody tr:first-child", "shipments.Orders")
	p.see("Doctor", "h2", "Bottleneck")
	p.see("DataViews", ".empty", "No DataViews")
	p.see("Status", ".tiles", "11,000")
	s.stop()
	p.await("#banner", "Disconnected")
	p.picture("Disconnected")
}

func pastShipments(t *testing.T, browser context.Context, folder string) {
	from, runs := openHistory(t, folder)
	require.Len(t, runs, 1)
	child, parent := runs[0], runs[0]
	parent.ID = "20270101-090000-parent"
	child.Parent = &history.Parent{ID: parent.ID, Relation: history.RestartOf}
	for _, run := range []history.Run{parent, child} {
		text, err := json.Marshal(run)
		require.NoError(t, err)
		require.NoError(t, from.Write(t.Context(), run.ID, history.RunPart, text))
	}
	s := servePast(t, from)
	p := openTab(t, browser, s, s.link)
	p.await("td a", parent.ID)
	p.picture("Runs")
	p.click("td a", parent.ID)
	p.await("h2", "Child runs")
	p.picture("Info")
	p.click("td a", child.ID)
	p.await("#crumbs", child.ID)

	p.see("Data", ".list", "shipments.Booked")
	p.click(".list a", "shipments.Booked")
	firstEvent, _, _ := strings.Cut(readFile(t, "../../examples/shipments/day.evt"), "\n")
	p.await(".samples li", firstEvent)
	p.picture("Data")
	p.see("Log", "td", "Added monitor shipments.Orders")
	p.see("Metrics", ".u-legend", "Received")
	p.see("Graph", ".node.hot", "shipments.Orders")
	p.see("Flame graph", "#stack-chart", "withLabel")

	p.see("Profile", "h2", "Contexts")
	p.click("td a", "main")
	p.await("#crumbs", "main")
	p.click("td a", "shipments.Orders")
	p.await("#crumbs", "shipments.Orders")
	p.click("td a", "2-scan.mon:")
	p.await(".listing [aria-current]", "byOrder")
	p.do(chromedp.Reload())
	p.await(".listing [aria-current]", "byOrder")
	assert.Regexp(t, scanningLoop, p.eval(`document.querySelector(".listing [aria-current]").textContent`))
	assert.Regexp(t, fmt.Sprintf(`^Runs,%s,%s,Profile,main \(1\),shipments.Orders,2-scan.mon:\d+$`, parent.ID, child.ID),
		p.eval(`[...document.querySelectorAll("#crumbs a")].map(a => a.textContent)`))
	p.click("#crumbs a", parent.ID)
	p.await("h2", "Child runs")
}

func markup(t *testing.T, browser context.Context) {
	const text = "<img src=x id=planted>"
	s := serveLive(t, t.TempDir(), io.Discard, "testdata/markup.mon")
	require.NoError(t, s.SendText(t.Context(), "", `Note("`+text+`")`+"\n"))
	p := openTab(t, browser, s, s.origin+"/#/live/graph")
	p.await("h1", "Sign in")
	assert.NotContains(t, p.eval("document.documentElement.outerHTML"), "Echo")
	p.press("wrong\r")
	p.await(".problem", "not this server's token")
	p.picture("Sign in")
	p.press(strings.Repeat(kb.Backspace, len("wrong")) + token + "\r")

	asText := func(selector string) {
		t.Helper()
		p.await(selector, text)
		assert.Equal(t, "null", p.eval(`document.querySelector("#planted")`))
	}
	p.click(".node", "Echo")
	p.click("summary", text)
	asText("details[open] td")
	p.picture("Contexts")
	p.click("aside a", "markup.mon:")
	asText(".listing")
	p.see("DataViews", "th", text)
	asText("td")
	p.see("Tail", "td", text+"out")
	asText("td code")
	p.click("#sections a", "History")
	p.click("td a", "-")
	p.see("Log", "td", "Echo")
	asText("td code")
	p.see("Data", ".list", "Note")
	p.click(".list a", "Note")
	asText(".samples")
}

func largeByKeyboard(t *testing.T, browser context.Context) {
	program := "event Step0 {}\n"
	for i := range 200 { // a tree, with four monitors below each
		program += fmt.Sprintf("event Step%d {}\nmonitor Stage%03d { action onload() { on all Step%d() { route Step%[1]d(); } } }\n", i+1, i, i/4)
	}
	s := serveLive(t, t.TempDir(), io.Discard)
	p := openTab(t, browser, s, s.link)
	p.await(".empty", "No monitors")
	require.NoError(t, s.Inject(t.Context(), correlator.Source{Name: "tree.mon", Data: []byte(program)}))
	require.NoError(t, s.SendText(t.Context(), "", "Step0()\n"))
	p.await(".toolbar", "of 20")
	p.picture("Busiest")
	p.tabTo("button", "Show all")
	p.press("\r")
	p.await(".node", "Stage199")
	assert.Equal(t, "200", p.eval(`document.querySelectorAll(".node.monitor").length`))
	p.picture("All")

	p.press("/" + kb.Backspace + "stage150") // chromedp types a character even if its key was handled
	p.await(".toolbar", "2 of 20")
	p.tabTo(".node", "Stage150")
	p.press("\r")
	p.await("aside h2", "Stage150")
	const view = `document.querySelector(".canvas > svg > g").getAttribute("transform")`
	fitted := p.eval(view)
	for _, key := range []string{kb.ArrowLeft, "+"} {
		p.press(key)
		assert.NotEqual(t, fitted, p.eval(view))
		p.press("0")
		assert.Equal(t, fitted, p.eval(view))
	}
	p.tabTo("summary", "main")
	p.press("\r")
	p.await("details[open]", "Instance")
	p.tabTo("aside a", "tree.mon:")
	p.press("\r")
	p.await(".listing [aria-current]", "monitor Stage150")
}
