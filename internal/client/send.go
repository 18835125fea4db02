package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/sources"
)

// SendOptions say how to send event lines.
type SendOptions struct {
	// Channel is for the lines that name none.
	Channel string
	// Input says how the correlator is to read the files.
	Input sources.InputFlags
	// IgnoreBatches sends at full speed. Otherwise a BATCH line waits until its offset from the file's opening.
	IgnoreBatches bool
	// Loop is how many times SendFiles goes through its files: 0 means once, and less means for ever.
	Loop int
	// Rejected, if set, is told of each line that the correlator does not take, as soon as that is known.
	Rejected func(file string, r api.Rejection)
	Resuming
}

// SendText sends a few lines, which may be &TIME lines too, and returns when they are queued. The error has the
// cause of each line that was rejected.
func (c *Client) SendText(ctx context.Context, channel, lines string) error {
	reply, err := c.open(ctx, http.MethodPost, api.PathSend, url.Values{"channel": {channel}}, strings.NewReader(lines))
	if err != nil {
		return err
	}
	var causes []error
	_, err = c.readSendReply(ctx, reply, func(r api.Rejection) { causes = append(causes, errors.New(r.Cause)) }, nil)
	return errors.Join(append(causes, err)...)
}

// EventFiles finds the files to send, whatever their names end in, unless that shows them to be of another kind.
// "-", or no path at all, means stdin.
func EventFiles(paths []string, stdin io.Reader) (files []*sources.EventFile, err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		file := &sources.EventFile{Name: sources.StdinName, Stream: true, Stdin: true}
		file.Open = func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }
		if path != "-" {
			if file, err = eventFile(path); err != nil {
				return nil, err
			}
		}
		files = append(files, file)
	}
	return files, nil
}

func eventFile(path string) (*sources.EventFile, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, sources.FileError("read", path, err)
	case info.IsDir():
		return nil, sources.UsageError(path + " is a folder; name the event files in it")
	case sources.Ext(path) == sources.SourceExt:
		return nil, sources.UsageError(path + `: only events can be sent; "weir inject" loads EPL source`)
	}
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	return &sources.EventFile{Name: path, Open: open, Size: info.Size(), Stream: !info.Mode().IsRegular()}, nil
}

// SendFiles sends event files in order, and returns when their events are queued. Rejected lines are no error:
// the result counts them.
func (c *Client) SendFiles(ctx context.Context, files []*sources.EventFile, options SendOptions) (total api.SendResult, err error) {
	passes := max(options.Loop, 1)
	if passes > 1 || options.Loop < 0 {
		if files, err = repeatable(files); err != nil {
			return total, err
		}
	}
	for pass := 0; len(files) > 0 && (pass < passes || options.Loop < 0); pass++ {
		for _, file := range files {
			source, err := file.Open()
			if err != nil {
				return total, sources.FileError("read", file.Name, err)
			}
			result, err := c.Send(ctx, file.Name, source, options)
			_ = source.Close()
			total.Accepted += result.Accepted
			total.Rejected += result.Rejected
			for _, notice := range result.Notices {
				if pass == 0 {
					total.Notices = append(total.Notices, file.Name+": "+notice)
				}
			}
			if err != nil {
				return total, err
			}
		}
	}
	return total, nil
}

// repeatable reads into memory the files that can be read only once.
func repeatable(files []*sources.EventFile) ([]*sources.EventFile, error) {
	var held sources.Plan
	all := make([]*sources.EventFile, len(files))
	for i, file := range files {
		if all[i] = file; !file.Stream {
			continue
		}
		source, err := file.Open()
		if err != nil {
			return nil, sources.FileError("read", file.Name, err)
		}
		data, err := io.ReadAll(source)
		if err = errors.Join(err, source.Close()); err != nil {
			return nil, sources.FileError("read", file.Name, err)
		}
		held.AddEvents(file.Name, data)
		all[i] = held.Steps[len(held.Steps)-1].Events
	}
	return all, nil
}

// sendOnce is one connection's part of Send. The source is read for as long as whole lasts.
func (c *Client) sendOnce(whole context.Context, name string, source io.Reader, options SendOptions, box *outbox,
	rejected func(api.Rejection), connected func(),
) (api.SendResult, error) {
	ctx, cancel := context.WithCancelCause(whole)
	defer cancel(nil)
	body, lines := io.Pipe()
	// The transport reports no failure while it waits for more of the body.
	abandon := func() { lines.CloseWithError(io.ErrUnexpectedEOF) }
	context.AfterFunc(ctx, abandon)
	unwatch := func() bool { return false }
	defer func() { unwatch() }()
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		unwatch()
		unwatch = context.AfterFunc(got.Conn.(*connection).open, abandon)
	}})

	query, reading := url.Values{"channel": {options.Channel}}, api.Reading{Format: options.Input.FormatOf(name), Options: options.Input.Options}
	reading.AddTo(query)
	box.addTo(query)
	// The correlator replies at once, so nothing is taken from the source if it refuses.
	reply, err := c.open(traced, http.MethodPost, api.PathSend, query, body)
	if err != nil {
		return api.SendResult{}, err
	}
	connected()
	copyTo := func(ctx context.Context, to io.Writer) error {
		p := newPacer(source, to, !options.IgnoreBatches && !reading.Format.ByName())
		err := p.copy(ctx)
		if p.unreadable != nil {
			box.unreadable <- sources.FileError("read", name, p.unreadable)
		}
		return err
	}
	box.store = reply.Header.Get(api.StoreHeader)
	if c.durable.Store(box.store != ""); box.store == "" {
		go func() { lines.CloseWithError(copyTo(ctx, lines)) }()
	} else {
		if box.fresh == nil {
			box.fill(whole, copyTo)
		}
		var pouring sync.WaitGroup
		pouring.Go(func() { lines.CloseWithError(box.pour(ctx, lines)) })
		defer pouring.Wait()
		defer cancel(nil)
	}
	result, err := c.readSendReply(ctx, reply, rejected, box.confirm)
	select {
	case err = <-box.unreadable:
	default:
	}
	return result, err
}

func (c *Client) readSendReply(ctx context.Context, reply *http.Response, rejected func(api.Rejection), confirmed func(api.Receipt)) (api.SendResult, error) {
	defer func() { _ = reply.Body.Close() }()
	for decoder := json.NewDecoder(reply.Body); ; {
		var line api.SendReply
		if err := decoder.Decode(&line); err != nil {
			return api.SendResult{}, c.broken(ctx, err)
		}
		switch {
		case line.Rejection != nil:
			rejected(*line.Rejection)
		case line.Receipt != nil && confirmed != nil:
			confirmed(*line.Receipt)
		case line.Result == nil:
		case line.Result.Error != "":
			return *line.Result, &ConnectionError{fmt.Sprintf("%s; it took %d events", line.Result.Error, line.Result.Accepted), nil}
		default:
			_, _ = io.Copy(io.Discard, reply.Body) // so that the connection can be used again
			return *line.Result, nil
		}
	}
}

// wholeLines measures the complete lines that data starts with.
func wholeLines(data []byte) int { return bytes.LastIndexAny(data, "\r\n") + 1 }
