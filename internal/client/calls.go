package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/wait"
)

// Ping returns once the correlator answers, which is after its initialization.
func (c *Client) Ping(ctx context.Context) error {
	_, err := c.read(ctx, http.MethodGet, api.PathPing, nil, nil)
	return err
}

// DeepPing returns once every context has worked through its queue. It does not while one is stuck.
func (c *Client) DeepPing(ctx context.Context) error {
	_, err := c.read(ctx, http.MethodGet, api.PathDeepPing, nil, nil)
	return err
}

// retryInterval is the pause between attempts to reach a correlator that is not there yet.
const retryInterval = 50 * time.Millisecond

// Wait pings until the correlator answers. If ctx ends first, the error is that of the last attempt.
func (c *Client) Wait(ctx context.Context) error {
	var last error
	for {
		err := c.Ping(ctx)
		if last != nil && err != nil && ctx.Err() != nil {
			return last
		}
		if last = err; !IsConnectionError(err) || wait.For(ctx, retryInterval) != nil {
			return err
		}
	}
}

// Info identifies the correlator.
func (c *Client) Info(ctx context.Context) (api.Info, error) {
	return get[api.Info](ctx, c, api.PathInfo)
}

// Arguments returns the correlator's command line.
func (c *Client) Arguments(ctx context.Context) ([]string, error) {
	return get[[]string](ctx, c, api.PathArguments)
}

// Status takes one reading.
func (c *Client) Status(ctx context.Context) (api.Status, error) {
	return get[api.Status](ctx, c, api.PathStatus)
}

// Inspect lists what the correlator holds.
func (c *Client) Inspect(ctx context.Context) (api.Inventory, error) {
	return get[api.Inventory](ctx, c, api.PathInspect)
}

// Connections lists the senders, receivers and links.
func (c *Client) Connections(ctx context.Context) (api.Connections, error) {
	return get[api.Connections](ctx, c, api.PathConnections)
}

// Inject loads all the sources or none, and returns when every onload has run.
func (c *Client) Inject(ctx context.Context, sources ...correlator.Source) error {
	return c.inject(ctx, api.Injection{}, sources)
}

// Replace is like Inject, but swaps the monitors that are already loaded, with no event missed.
func (c *Client) Replace(ctx context.Context, sources ...correlator.Source) error {
	return c.inject(ctx, api.Injection{Replace: true}, sources)
}

// Check reports what Inject would find wrong, and loads nothing.
func (c *Client) Check(ctx context.Context, sources ...correlator.Source) error {
	return c.inject(ctx, api.Injection{Check: true}, sources)
}

func (c *Client) inject(ctx context.Context, injection api.Injection, sources []correlator.Source) error {
	for _, s := range sources {
		injection.Sources = append(injection.Sources, api.Source{Name: s.Name, Data: s.Data, Library: s.Library})
	}
	return c.post(ctx, api.PathInject, injection)
}

// Delete unloads monitors and types. On an error it has deleted nothing.
func (c *Client) Delete(ctx context.Context, d api.Deletion) error {
	return c.post(ctx, api.PathDelete, d)
}

// Flush returns when the work that is queued has been done, and its output written to the receivers.
func (c *Client) Flush(ctx context.Context, f api.Flush) error { return c.post(ctx, api.PathFlush, f) }

// ChangeProfile switches the profiler on or off, or discards its samples.
func (c *Client) ChangeProfile(ctx context.Context, change api.ProfileChange) error {
	return c.post(ctx, api.PathProfile, change)
}

// Profile returns the samples so far, as api.ProfileCSV, api.ProfileTotalCSV or api.ProfilePprof.
func (c *Client) Profile(ctx context.Context, format string) ([]byte, error) {
	return c.read(ctx, http.MethodGet, api.PathProfile, url.Values{"format": {format}}, nil)
}

// Heap measures the program's memory. api.HeapMonitors and api.HeapInstances take a monitor, or "" for all.
func (c *Client) Heap(ctx context.Context, format, monitor string) ([]byte, error) {
	return c.read(ctx, http.MethodGet, api.PathHeap, url.Values{"format": {format}, "monitor": {monitor}}, nil)
}

// Connect makes this correlator receive from another, which must be running. The link re-establishes itself.
func (c *Client) Connect(ctx context.Context, link api.Link) error {
	return c.post(ctx, api.PathConnect, link)
}

// Disconnect drops the link's channels, or every channel of its source if it names none.
func (c *Client) Disconnect(ctx context.Context, link api.Link) error {
	return c.post(ctx, api.PathDisconnect, link)
}

// Logging returns the log settings.
func (c *Client) Logging(ctx context.Context) (api.Logging, error) {
	return get[api.Logging](ctx, c, api.PathLogging)
}

// ChangeLogging changes log settings, or reopens or rotates the files.
func (c *Client) ChangeLogging(ctx context.Context, change api.LoggingChange) error {
	return c.post(ctx, api.PathLogging, change)
}

// Stop shuts the correlator down. It returns when the queues have drained and the port is free.
func (c *Client) Stop(ctx context.Context, reason string) error {
	return c.post(ctx, api.PathStop, api.Stop{Reason: reason})
}
