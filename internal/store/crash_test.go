package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
)

const sender = "till"

func shopOptions(t testing.TB) Options {
	text, err := os.ReadFile("testdata/app.mon")
	require.NoError(t, err)
	return Options{Path: "data", Engine: correlator.Config{Seed: 7}, Sources: []correlator.Source{{Name: "app.mon", Data: text}}}
}

// boot does what a server does before it takes clients.
func boot(s *Store) error {
	err := s.Recover()
	if err == nil {
		err = s.Reconcile()
	}
	if err == nil && !s.Resumed() {
		err = s.Engine().Inject(s.options.Sources...)
	}
	if err == nil {
		err = s.Start()
	}
	return err
}

// step gives the shop its nth input.
func step(s *Store, n uint64) error {
	return s.Apply(sender, n-1, n, func() error {
		switch n % 4 {
		case 0:
			return s.Engine().AdvanceTime(float64(n) / 8)
		case 3:
			return s.Engine().SendText("", fmt.Sprintf("Paid(%d)", n-1))
		}
		return s.Engine().SendText("", fmt.Sprintf(`Order(%d,"item%d")`, n, n%3))
	})
}

// collect appends output until ctx has ended and there is no more, or the store has.
func collect(ctx context.Context, r *Reader, lines []string) []string {
	defer r.Close()
	for {
		outputs, err := r.Next(ctx)
		if err != nil {
			return lines
		}
		for _, o := range outputs {
			lines = append(lines, fmt.Sprintf("%d %s %s", o.Sequence, o.Channel, o.Text))
		}
	}
}

func outputFrom(t testing.TB, s *Store, from uint64) []string {
	require.NoError(t, s.Sync(t.Context()))
	r, err := s.Read(from)
	require.NoError(t, err)
	ended, end := context.WithCancel(t.Context())
	end()
	return collect(ended, r, nil)
}

func withoutStamps(lines []string) (masked []string) {
	stamp := regexp.MustCompile(`(Stamp\(\d+),.*`)
	for _, line := range lines {
		masked = append(masked, stamp.ReplaceAllString(line, "$1"))
	}
	return masked
}

func uninterrupted(t testing.TB, steps uint64) []string {
	s, err := open(newMemoryDisk(), shopOptions(t))
	require.NoError(t, err)
	defer func() { require.NoError(t, s.Close()) }()
	require.NoError(t, boot(s))
	for n := range steps {
		require.NoError(t, step(s, n+1))
	}
	return withoutStamps(outputFrom(t, s, 1))
}

// client is what the world outside remembers over crashes.
type client struct {
	acknowledged uint64
	received     []string
}

// live runs one process until its disk fails or the input ends.
func (c *client) live(t *testing.T, d disk, random *rand.Rand, steps uint64) (err error) {
	options := shopOptions(t)
	options.RetainOutput = 64 << 10 // enough for all, in several files
	s, err := open(d, options)
	if err != nil {
		return err
	}
	var receiving sync.WaitGroup
	defer receiving.Wait()
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := boot(s); err != nil {
		return err
	}
	require.GreaterOrEqual(t, s.Taken(sender), c.acknowledged, "acknowledged input was lost")
	if len(c.received) > 0 {
		all := outputFrom(t, s, 1)
		require.GreaterOrEqual(t, len(all), len(c.received), "received output was lost")
		require.Equal(t, c.received, all[:len(c.received)], "received output has changed")
	}
	r, err := s.Read(uint64(len(c.received) + 1))
	require.NoError(t, err)
	receiving.Go(func() { c.received = collect(context.Background(), r, c.received) })
	for n := s.Taken(sender) + 1; n <= steps && err == nil; n++ {
		if err = step(s, n); err == nil && random.IntN(40) == 0 {
			err = s.Snapshot()
		} else if err == nil && (random.IntN(4) == 0 || n == steps) {
			if err = s.Flush(t.Context()); err == nil {
				c.acknowledged = n
			}
		}
	}
	return err
}

func TestPowerCutsAndFullDisksLoseNothing(t *testing.T) {
	const steps = 400
	want, failures := uninterrupted(t, steps), 0
	for _, part := range []string{`"paid"`, `"late"`, `"window"`, `"item2"`, "alive", "Stamp"} {
		require.Contains(t, fmt.Sprint(want), part)
	}
	for seed := range uint64(5) {
		random, d, c := rand.New(rand.NewPCG(seed, 1)), newMemoryDisk(), &client{}
		for {
			d.left, d.fault = 1+random.IntN(80), []error{errPowerCut, errPowerCut, syscall.ENOSPC}[random.IntN(3)]
			err := c.live(t, d, random, steps)
			if err == nil {
				break
			}
			require.ErrorIs(t, err, d.fault, "seed %d", seed)
			if failures++; errors.Is(d.fault, errPowerCut) {
				d = d.afterPowerCut(random)
			} else {
				d = d.afterProcess()
			}
		}
		require.Equal(t, want, withoutStamps(c.received), "seed %d", seed)
	}
	require.Greater(t, failures, 50)
	t.Logf("%d failures", failures)
}

// gatedDisk holds up the syncs of the log.
type gatedDisk struct {
	disk
	entered, proceed chan struct{}
}

type gatedFile struct {
	file
	*gatedDisk
}

func (d *gatedDisk) Open(name string, flags int) (file, error) {
	f, err := d.disk.Open(name, flags)
	if len(logKind.numbers([]string{name})) > 0 {
		return gatedFile{f, d}, err
	}
	return f, err
}

func (f gatedFile) Close() error { return f.file.Close() }

func (f gatedFile) Sync() error {
	f.entered <- struct{}{}
	<-f.proceed
	return f.file.Sync()
}

func TestNothingIsReleasedDuringTheSync(t *testing.T) {
	d := &gatedDisk{newMemoryDisk(), make(chan struct{}, 100), make(chan struct{})}
	s, err := open(d, shopOptions(t))
	require.NoError(t, err)
	require.NoError(t, boot(s))
	r, err := s.Read(0)
	require.NoError(t, err)
	safe := make(chan error, 1)
	require.NoError(t, step(s, 1))
	s.WhenSafe(func(err error) { safe <- err })
	select {
	case <-d.entered:
	case err := <-safe:
		require.Fail(t, "the input was answered without a sync", "error: %v", err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	require.Empty(t, collect(ended, r, nil))
	require.Empty(t, safe)
	close(d.proceed)
	require.NoError(t, <-safe)
	require.NotEmpty(t, outputFrom(t, s, 1))
	require.NoError(t, s.Close())
}
