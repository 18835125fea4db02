package correlator_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

func TestSendersKeepTheirOrderThroughFullQueues(t *testing.T) {
	const senders, each = 4, 3000
	h := start(t, correlator.Config{Parallel: true, Workers: 2, InputQueueSize: 16}, `
		event N { integer origin; integer n; }
		monitor Chain {
			action onload() {
				context last := context("last");
				spawn check() to last;
				on all N() as e { send e to last; }
			}
			action check() {
				dictionary<integer, integer> next := {};
				on all N() as e {
					if e.n != next.getOrDefault(e.origin) { print "out of order"; }
					next[e.origin] := e.n + 1;
					if e.n = 2999 { print "done"; }
				}
			}
		}`)
	var wg sync.WaitGroup
	for from := range senders {
		wg.Go(func() {
			for n := range each {
				assert.NoError(t, h.SendText("", fmt.Sprintf("N(%d,%d)", from, n)))
			}
		})
	}
	wg.Wait()
	require.NoError(t, h.Flush(t.Context()))
	assert.Equal(t, []string{"done", "done", "done", "done"}, h.printed())
	assert.EqualValues(t, 2*senders*each, h.Status().Processed)
}

func TestContextsThatFloodEachOtherDoNotDeadlock(t *testing.T) {
	for _, size := range []int{1, 2, 3} {
		t.Run(fmt.Sprint("a ring of ", size), func(t *testing.T) {
			h := start(t, correlator.Config{Parallel: true, Workers: 1, InputQueueSize: 8, LogLevel: correlator.Warn}, fmt.Sprintf(`
				event Go {} event N {}
				monitor Ring {
					action onload() {
						sequence<context> ring := [];
						while ring.size() < %d { ring.append(context("c", true)); }
						integer i := 0;
						while i < ring.size() { spawn flood(ring[(i + 1) %% ring.size()]) to ring[i]; i := i + 1; }
					}
					action flood(context next) {
						sequence<integer> got := [0];
						on all N() { got[0] := got[0] + 1; if got[0] = 500 { print "all"; } }
						on Go() { integer i := 0; while i < 500 { send N() to next; i := i + 1; } }
					}
				}`, size))
			h.send("Go()")
			assert.Len(t, h.printed(), size)
			if size == 1 {
				require.Len(t, h.log(), 1)
				assert.Contains(t, h.log()[0], "would deadlock")
			}
		})
	}
}

const stuck = `
	event Spin {} event Storm {} event Ping {}
	monitor Stuck {
		action onload() {
			on Spin() { print "spinning"; while true { try { integer n := 1; } catch (com.apama.exceptions.Exception e) {} } }
			on Storm() { print "storming"; route Storm(); on all Storm() { route Storm(); } }
			on all Ping() { print "stuck heard"; }
		}
		action ondie() { print "ondie"; }
	}
	monitor Healthy { action onload() { on all Ping() { print "pong"; } } }`

func TestAStuckProgramCanBeReadAndKilled(t *testing.T) {
	for event, line := range map[string]string{"Spin()": "spinning", "Storm()": "storming"} {
		t.Run(line, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, config correlator.Config) {
				h := start(t, config, stuck)
				done := h.sendInBackground(event)
				h.awaitPrinted(line)
				assert.Equal(t, 2, h.Status().Instances)
				assert.Len(t, h.Inspect().Monitors, 2)
				require.NoError(t, h.Delete(correlator.Deletion{Names: []string{"Stuck"}, Kill: true}))
				require.NoError(t, <-done)
				h.send("Ping()")
				assert.Equal(t, []string{line, "pong"}, h.printed())
				assert.Equal(t, 1, h.Status().Monitors)
			})
		})
	}
}

func TestCloseStopsAStuckProgram(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, stuck)
		done := h.sendInBackground("Spin()")
		h.awaitPrinted("spinning")
		h.Close()
		if err := <-done; err != nil {
			assert.ErrorIs(t, err, correlator.ErrClosed)
		}
		assert.ErrorIs(t, h.SendText("", "Ping()"), correlator.ErrClosed)
		assert.Equal(t, []string{"spinning"}, h.printed())
	})
}

func TestSpinningContextsDoNotStarveOthers(t *testing.T) {
	h := start(t, correlator.Config{Parallel: true, Workers: 1}, `
		event Go {} event Ping {}
		monitor M {
			action onload() { on Go() { spawn spin() to context("a"); spawn spin() to context("b"); } on Ping() { print "pong"; } }
			action spin() { print context.current().getName(); while true {} }
		}`)
	require.NoError(t, h.SendText("", "Go()"))
	h.awaitPrinted("a")
	h.awaitPrinted("b")
	require.NoError(t, h.SendText("", "Ping()"))
	h.awaitPrinted("pong")
}

const burst = `
	event Go { integer n; } event N { integer n; }
	monitor M { action onload() { on all Go() as g { integer i := 0; while i < g.n { send N(i) to "out"; i := i + 1; } } } }`

func TestAFullOutputQueueHoldsTheSenderAndLosesNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		const count = 3 * correlator.OutputQueueSize
		config.SlowAfter = time.Millisecond
		h := start(t, config, burst)
		r := h.Receive(correlator.ReceiverConfig{Name: "snail", Channels: []string{"out"}})
		done := h.sendInBackground(fmt.Sprintf("Go(%d)", count))
		h.eventually(r.Slow)
		assert.Equal(t, correlator.Backlog{Name: "snail", Queue: correlator.OutputQueueSize}, h.Status().SlowestReceiver)
		for next := int64(0); next < count; {
			batch, err := r.Next(t.Context())
			require.NoError(t, err)
			for _, o := range batch {
				require.Equal(t, next, o.Event.Int(0))
				next++
			}
		}
		require.NoError(t, <-done)
		r.Close()
		_, err := r.Next(t.Context())
		assert.ErrorIs(t, err, io.EOF)
		assert.Contains(t, strings.Join(h.log(), "\n"), "Receiver snail (component ID 1/1 [0x00000001]) is slow")
		assert.False(t, r.Slow())
	})
}

func TestOnlyAReceiverThatAsksIsDropped(t *testing.T) {
	h := start(t, correlator.Config{SlowAfter: time.Millisecond}, burst)
	r := h.Receive(correlator.ReceiverConfig{DropIfSlow: true})
	h.send("Go(25000)")
	var err error
	for err == nil {
		_, err = r.Next(t.Context())
	}
	assert.ErrorIs(t, err, correlator.ErrTooSlow)
}

func TestASenderCanGiveUpWaiting(t *testing.T) {
	h := start(t, correlator.Config{Parallel: true, InputQueueSize: 1}, stuck)
	require.NoError(t, h.SendText("", "Spin()"))
	ping, err := h.NewEvent("Ping")
	require.NoError(t, err)
	var b correlator.Batch
	b.Add("", ping)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, h.SendBatch(ctx, &b), context.Canceled)
}

func TestBatchesChangeNoDeterministicResult(t *testing.T) {
	const source = `
		event N { integer n; } event Back { integer n; }
		monitor M {
			action onload() {
				context side := context("side");
				spawn echo(context.current()) to side;
				on all N() as e { print "in " + e.n; send e to side; }
				on all Back() as e { print "back " + e.n; }
			}
			action echo(context home) { on all N() as e { send Back(e.n) to home; } }
		}`
	h := start(t, correlator.Config{}, source)
	event, err := h.NewEvent("N")
	require.NoError(t, err)
	var b correlator.Batch
	for n := range int64(2) {
		event.SetInt(0, n)
		b.Add("", event)
	}
	require.NoError(t, h.SendBatch(t.Context(), &b))
	assert.Equal(t, []string{"in 0", "back 0", "in 1", "back 1"}, h.printed())
}

func TestEveryContextKeepsTime(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `
			event Ask {}
			monitor M {
				action onload() { spawn idle() to context("idle", true); spawn timed() to context("timed"); }
				action idle() { on Ask() { print "idle " + currentTime; } }
				action timed() { on all wait(4.0) { print "timed " + currentTime; } }
			}`)
		for _, now := range []float64{1, 9, 10} {
			require.NoError(t, h.AdvanceTime(now))
		}
		require.NoError(t, h.Settle())
		h.send("Ask()")
		assert.Equal(t, []string{"timed 4", "timed 8", "idle 10"}, h.printed())
		assert.EqualError(t, h.AdvanceTime(9), "time cannot go back from 10 to 9")
		assert.ErrorContains(t, h.AdvanceTime(2e12), "out of range")
	})
}

func TestTheRealClockFiresTimers(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		config.RealClock, config.TickInterval = true, time.Millisecond
		h := start(t, config, `monitor M { action onload() { on wait(0.002) { print "due"; } } }`)
		h.awaitPrinted("due")
		assert.ErrorIs(t, h.AdvanceTime(1), correlator.ErrRealClock)
	})
}

func TestWhatNobodyHearsIsCounted(t *testing.T) {
	inBothModes(t, func(t *testing.T, config correlator.Config) {
		h := start(t, config, `event E {} monitor M { action onload() { send E() to context("empty"); } }`)
		require.NoError(t, h.SendText("nowhere", "E()"))
		status := h.Status()
		assert.EqualValues(t, 1, status.Dropped)
		assert.Equal(t, map[string]int64{"nowhere": 1}, status.Unheard)
	})
}
