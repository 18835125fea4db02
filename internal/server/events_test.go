package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/eventio"
	"github.com/weir-epl/weir/internal/server"
)

func deterministic(c *correlator.Config, _ *server.Config) { c.Parallel = false }

// onBothSchedulers runs a test on a parallel correlator and on a deterministic one.
func onBothSchedulers(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("parallel", func(t *testing.T) { test(t, start(t)) })
	t.Run("deterministic", func(t *testing.T) { test(t, start(t, deterministic)) })
}

func TestRejectedLinesAreReportedAndTheRestArrive(t *testing.T) {
	onBothSchedulers(t, func(t *testing.T, r *rig) {
		r.load(echo)
		out := r.receive(client.Subscription{Channels: []string{"out"}, Bare: true})
		text := "\ufeffIn(0,1)\r\n# comment\nNope()\n&TIME(5)\n&TIME(4)\n&WHAT\n" + strings.Repeat("x", eventio.MaxLineSize+1) + "\nIn(0,2)"
		var rejected []string
		result, err := r.Send(r.ctx, "a.evt", strings.NewReader(text), client.SendOptions{Rejected: func(file string, at api.Rejection) {
			rejected = append(rejected, fmt.Sprintf("%s:%d: %s", file, at.Line, at.Cause))
		}})
		require.NoError(t, err)
		assert.Equal(t, api.SendResult{Accepted: 2, Rejected: 4}, result)
		assert.Regexp(t, `^a.evt:3: .*Nope.*\na.evt:5: time cannot go back.*\na.evt:6: .*&TIME.*\na.evt:7: .*16 MiB.*$`, strings.Join(rejected, "\n"))
		out.expect("Out(0,1)", "Out(0,2)")
		r.awaitLog(`^WARN Failed to parse the event "Nope\(\)" from External sender "tester" <.*> due to the error: `)
		status := r.server.Status()
		assert.Equal(t, []any{int64(2), int64(4), 5.0}, []any{status.Received, status.Rejected, status.Time})
	})
}

func TestALiveSourceIsDeliveredLineByLine(t *testing.T) {
	r := start(t)
	r.load(echo)
	out := r.receive(client.Subscription{})
	source, typing := io.Pipe()
	rejected := make(chan int, 1)
	wait := background(func() error {
		_, err := r.Send(r.ctx, "", source, client.SendOptions{Rejected: func(_ string, at api.Rejection) { rejected <- at.Line }})
		return err
	})
	for n := range 3 {
		_, _ = fmt.Fprintf(typing, "In(0,%d)\n", n)
		out.expect(fmt.Sprintf(`"out",Out(0,%d)`, n))
	}
	_, _ = io.WriteString(typing, "In(\n")
	assert.Equal(t, 4, <-rejected)
	require.NoError(t, typing.Close())
	require.NoError(t, wait())
}

func TestChannelsOfSendersAndReceivers(t *testing.T) {
	r := start(t)
	r.load(`event A { string s; }
		monitor M { action onload() {
			monitor.subscribe("in");
			on all A() as a { send a to a.s; emit "two\nlines" to "text"; }
		} }`)
	all, named := r.receive(client.Subscription{Channels: []string{"x", ""}}), r.receive(client.Subscription{Channels: []string{"y", "z"}})
	require.NoError(t, r.SendText(r.ctx, "nobody", "A(\"lost\")\n\"in\",A(\"x\")\n\"\",A(\"y\")"))
	all.expect(`"x",A("x")`, `"text",two\nlines`, `"y",A("y")`)
	named.expect(`"y",A("y")`)
	assert.Equal(t, map[string]int64{"nobody": 1}, r.server.Status().Unheard)
}

func TestFlushingSettlesEveryContextBeforeTheNextEvent(t *testing.T) {
	r := start(t)
	r.load(echo + `monitor Slow {
		action onload() { spawn run() to context("other", true); }
		action run() { on all In() as e { integer i := 0; while i < 20000 { i := i + 1; } send Out(1, e.n) to "out"; } }
	}`)
	out := r.receive(client.Subscription{Bare: true})
	_, err := r.Send(r.ctx, "", io.MultiReader(strings.NewReader("&FLUSHING(1)\n"), &events{count: 20}), client.SendOptions{})
	require.NoError(t, err)
	for i := range 40 {
		line, err := out.ReadString('\n')
		require.NoError(t, err)
		require.Contains(t, line, fmt.Sprintf(",%d)", i/2))
	}
}

func TestConnectionsAreLoggedOnceInApamasForm(t *testing.T) {
	r := start(t)
	r.load(echo)
	out := r.receive(client.Subscription{Channels: []string{"a", "b\nc"}})
	r.send("In(0,0)")
	r.send("In(0,1)")
	connections, err := r.Connections(r.ctx)
	require.NoError(t, err)
	assert.Equal(t, [2]int{1, 1}, [2]int{len(connections.Senders), len(connections.Receivers)})
	require.NoError(t, out.Close())
	r.Close()
	const who = `"tester" <client \d+, connection \d+, address 127.0.0.1:\d+> `
	r.awaitLog(`^INFO External receiver ` + who + `connected: from 127.0.0.1:\d+$`)
	r.awaitLog(`^INFO External receiver ` + who + `added subscriptions: to \[a, b c\]$`)
	r.awaitLog(`^INFO External receiver ` + who + `disconnected cleanly: .*; final channel subscriptions: \[a, b c\]$`)
	r.awaitLog(`^INFO External sender ` + who + `disconnected cleanly: `)
	assert.Equal(t, 2, strings.Count(r.logged(), "External sender"))
}

func TestSendersAndReceiversLoseAndReorderNothing(t *testing.T) {
	const senders, each = 4, 25_000
	r := start(t)
	r.load(echo + `event Wide { string s; }
		monitor Pad { action onload() { on all In() { send Wide("` + strings.Repeat("w", 150) + `") to "wide"; } } }`)
	check := func(out output) error {
		var next [senders]int
		for got := 0; got < senders*each; {
			line, err := out.ReadSlice('\n')
			if err != nil {
				return err
			} else if line[0] == 'W' {
				continue
			}
			from := int(line[len("Out(")] - '0')
			if want := fmt.Sprintf("Out(%d,%d)\n", from, next[from]); string(line) != want {
				return fmt.Errorf("got %s in place of %s", line, want)
			}
			next[from]++
			got++
		}
		return nil
	}
	fast, slow := r.receive(client.Subscription{Channels: []string{"out"}, Bare: true}), r.receive(client.Subscription{Bare: true})
	waits := []func() error{background(func() error { return check(fast) })}
	for from := range senders {
		waits = append(waits, background(func() error {
			_, err := r.Send(r.ctx, "", &events{from: from, count: each}, client.SendOptions{})
			return err
		}))
	}

	r.awaitLog(`^WARN Receiver tester .* is slow `)
	// The socket can take some more after the queue has filled, and senders are let go only when it is half empty.
	r.await(func(s api.Status) bool { return s.SlowestReceiverQueue > correlator.OutputQueueSize/2 })
	held := r.server.Status()
	assert.Equal(t, "tester", held.SlowestReceiver)
	assert.Less(t, held.InputQueue, correlator.DefaultInputQueueSize+senders*2000)
	assert.Less(t, held.Received, int64(senders*each))

	require.NoError(t, check(slow))
	for _, wait := range waits {
		require.NoError(t, wait())
	}
	assert.EqualValues(t, senders*each, r.server.Status().Received)
}

func TestAReceiverThatAskedIsDroppedAndTold(t *testing.T) {
	r := start(t)
	r.load(echo)
	out := r.receive(client.Subscription{DropIfSlow: true})
	ctx, enough := context.WithCancel(r.ctx)
	wait := background(func() error {
		_, err := r.Send(ctx, "", &events{count: -1}, client.SendOptions{})
		return err
	})
	r.await(func(s api.Status) bool { return s.Receivers == 0 })
	enough()
	assert.ErrorIs(t, wait(), context.Canceled)
	_, err := io.Copy(io.Discard, out)
	assert.EqualError(t, err, correlator.ErrTooSlow.Error())
	r.awaitLog(`^WARN External receiver .* disconnected uncleanly: the receiver fell behind`)
}

func TestReplacementMissesNoEvent(t *testing.T) {
	const count = 100_000
	r := start(t)
	r.load(echo)
	out := r.receive(client.Subscription{Bare: true})
	sent := background(func() error {
		_, err := r.Send(r.ctx, "", &events{count: count}, client.SendOptions{})
		return err
	})
	var replaced func() error
	for n := range count {
		if n == 10 {
			replaced = background(func() error { return r.Replace(r.ctx, correlator.Source{Name: "new.mon", Data: []byte(echo)}) })
		}
		if line, _ := out.ReadString('\n'); line != fmt.Sprintf("Out(0,%d)\n", n) {
			require.Failf(t, "wrong output", "event %d is %q", n, line)
		}
	}
	require.NoError(t, sent())
	require.NoError(t, replaced())
	assert.Contains(t, r.logged(), "Injected MonitorScript from file new.mon")
}

// rawRequest starts a request, and leaves the connection for the test to break.
func (r *rig) rawRequest(line, rest string) net.Conn {
	conn, err := net.Dial("tcp", r.server.Address())
	require.NoError(r.t, err)
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s", line, r.token, rest)
	require.NoError(r.t, err)
	return conn
}

func TestClientsThatVanishLeaveNothing(t *testing.T) {
	r := start(t)
	r.load(echo + spin)
	r.send("Go()")
	r.awaitLog("^stuck$")
	r.Close()
	r.awaitLog("External sender .* disconnected cleanly")
	before := goleak.IgnoreCurrent()

	conns := []net.Conn{
		r.rawRequest("GET /v1/receive", "\r\n"),
		r.rawRequest("GET /v1/follow?events", "\r\n"),
		r.rawRequest("GET /deepPing", "\r\n"),
		r.rawRequest("GET /debug/pprof/profile?seconds=1000", "\r\n"),
		r.rawRequest("POST /v1/flush", "Content-Length: 2\r\n\r\n{}"),
		r.rawRequest("POST /v1/inject", "Content-Length: 100\r\n\r\nmonitor"),
	}
	ctx, vanish := context.WithCancel(r.ctx)
	heldBack := background(func() error {
		_, err := r.Send(ctx, "", &events{count: -1}, client.SendOptions{})
		return err
	})
	r.await(func(s api.Status) bool { return s.Receivers == 2 && s.InputQueue >= correlator.DefaultInputQueueSize })
	vanish()
	for _, conn := range conns {
		require.NoError(t, conn.Close())
	}
	assert.ErrorIs(t, heldBack(), context.Canceled)
	r.awaitLog("^WARN External sender .* disconnected uncleanly")
	r.await(func(s api.Status) bool { return s.Receivers == 0 })
	goleak.VerifyNone(t, before)
}

func TestALineThatIsBrokenOffIsNotTaken(t *testing.T) {
	r := start(t)
	r.load(echo)
	conn := r.rawRequest("POST /v1/send", "Content-Length: 100\r\n\r\nIn(0,1)\nIn(0,2)")
	r.await(func(s api.Status) bool { return s.Received > 0 })
	require.NoError(t, conn.Close())
	r.awaitLog("disconnected uncleanly")
	assert.EqualValues(t, 1, r.server.Status().Received)
}

func TestAStuckProgramLeavesTheServerAnswering(t *testing.T) {
	const storm = `event Go {} monitor Spin { action onload() { on Go() { print "stuck"; } on all Go() { route Go(); } } }`
	for name, program := range map[string]string{"loop": spin, "route storm": storm} {
		t.Run(name, func(t *testing.T) {
			onBothSchedulers(t, func(t *testing.T, r *rig) {
				r.load(echo + program)
				require.NoError(t, r.ChangeProfile(r.ctx, api.ProfileChange{Action: api.ProfileOn}))
				sent := background(func() error { return r.SendText(r.ctx, "", "Go()\nIn(0,1)") })
				r.awaitLog("^stuck$")

				status, err := r.Status(r.ctx)
				require.NoError(t, err)
				assert.Equal(t, 2, status.Instances)
				held, err := r.Inspect(r.ctx)
				require.NoError(t, err)
				assert.Len(t, held.Monitors, 2)
				require.Eventually(t, func() bool { return strings.Contains(r.get("/v1/profile"), "Spin") }, patience, time.Millisecond)
				assert.Contains(t, r.get("/metrics"), "\nsag_apama_correlator_monitor_instances_total 2\n")

				out := r.receive(client.Subscription{})
				require.NoError(t, r.Delete(r.ctx, api.Deletion{Names: []string{"Spin"}, Kill: true}))
				out.expect(`"out",Out(0,1)`)
				require.NoError(t, sent())
			})
		})
	}
}

func TestShutdownDrainsToTheReceivers(t *testing.T) {
	onBothSchedulers(t, func(t *testing.T, r *rig) {
		r.load(echo)
		out := r.receive(client.Subscription{})
		idle, typing := io.Pipe()
		defer func() { _ = typing.Close() }()
		var result api.SendResult
		waits := []func() error{
			background(func() (err error) {
				result, err = r.Send(r.ctx, "", &events{count: -1}, client.SendOptions{})
				return err
			}),
			background(func() error {
				_, err := r.Send(r.ctx, "", idle, client.SendOptions{})
				return err
			}),
		}
		r.awaitLog(`External sender(?s:.*)External sender`)
		r.await(func(s api.Status) bool { return s.Received > 10_000 })
		stopped := background(func() error { return r.Stop(r.ctx, "two\nlines") })

		all, err := io.ReadAll(out)
		require.NoError(t, err)
		require.NoError(t, stopped())
		for _, wait := range waits {
			assert.ErrorContains(t, wait(), "the correlator is shutting down")
		}
		assert.EqualValues(t, result.Accepted, strings.Count(string(all), "\n"))
		assert.Regexp(t, `control: stop from 127.0.0.1:\d+: two lines\n`, r.logged())
		assert.NotRegexp(t, "WARN External", r.logged())
		r.Close()
		assert.ErrorContains(t, r.Ping(r.ctx), "no correlator is listening on localhost:")
	})
}

func TestShutdownGivesUpOnAStuckProgramAndSaysSo(t *testing.T) {
	onBothSchedulers(t, func(t *testing.T, r *rig) {
		r.load(spin)
		out := r.receive(client.Subscription{})
		sent := background(func() error { return r.SendText(r.ctx, "", "Go()") })
		r.awaitLog("^stuck$")
		ctx, giveUp := context.WithCancel(r.ctx)
		stopped := background(func() error { return r.server.Shutdown(ctx) })
		require.Eventually(t, func() bool {
			status, _ := r.curl(http.MethodPost, "/v1/send", "")
			return status == http.StatusServiceUnavailable
		}, patience, time.Millisecond)
		r.get("/v1/status")

		giveUp()
		_, err := io.ReadAll(out)
		assert.ErrorContains(t, err, "events may be missing")
		r.engine.Close()
		assert.ErrorContains(t, stopped(), "before its queues had drained")
		_ = sent()
	})
}

func TestFollowersSeeEverythingInOrder(t *testing.T) {
	r := start(t)
	r.load(`event Go {} monitor M { action onload() { on all Go() { print "p"; send Go() to "c"; log "l" at WARN; } } }`)
	r.send("")
	follower, err := r.Follow(r.ctx, true)
	require.NoError(t, err)
	defer func() { _ = follower.Close() }()
	r.send("Go()")
	require.NoError(t, r.Flush(r.ctx, api.Flush{Mark: "here"}))
	for _, want := range []api.Notice{
		{Kind: "print", Text: "p"}, {Kind: "event", Channel: "c", Text: "Go()"},
		{Kind: "log", Level: "WARN", Monitor: "M", Instance: 1, Text: "l"}, {Kind: "mark", Text: "here"},
	} {
		got, err := follower.Next()
		for err == nil && strings.HasPrefix(got.Text, "External") {
			got, err = follower.Next()
		}
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestASlowFollowerHoldsNothingBack(t *testing.T) {
	const count = 1000
	r := start(t, func(c *correlator.Config, s *server.Config) { c.Print = s.Feed.Print })
	r.load(`event In { integer sender; integer n; }
		monitor M { action onload() { on all In() { print "` + strings.Repeat("x", 50_000) + `"; } } }`)
	follower, err := r.Follow(r.ctx, false)
	require.NoError(t, err)
	defer func() { _ = follower.Close() }()
	_, err = r.Send(r.ctx, "", &events{count: count}, client.SendOptions{})
	require.NoError(t, err)
	require.NoError(t, r.Flush(r.ctx, api.Flush{Mark: "end"}))
	var printed, lost int64
	for notice := (api.Notice{}); notice.Kind != api.NoticeMark; {
		notice, err = follower.Next()
		require.NoError(t, err)
		if lost += notice.Lost; notice.Kind == api.NoticePrint {
			printed++
		}
	}
	assert.Positive(t, lost)
	assert.EqualValues(t, count, printed+lost)
}
