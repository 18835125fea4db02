package location

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/sources"
)

// remote is the history that a weir server keeps.
type remote struct{ client *client.Client }

func newRemote(u *url.URL, token string) (history.Location, error) {
	port, err := strconv.ParseUint(cmp.Or(u.Port(), strconv.Itoa(api.DefaultPort)), 10, 16)
	if err != nil || port == 0 || strings.Trim(u.Path, "/") != "" || u.User.Username() != "" {
		return nil, sources.UsageError("a weir server is named as weir://HOST:PORT, with a port from 1 to 65535; its token goes in " + PasswordVariable)
	}
	return remote{client.New(client.Config{Host: u.Hostname(), Port: int(port), Name: api.HistoryClient, Token: token})}, nil
}

func (r remote) String() string { return "weir://" + r.client.Address() }

func (r remote) ask(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	reply, err := r.client.History(ctx, method, path, body)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Status == http.StatusNotFound {
		return nil, fmt.Errorf("%s%s: %w", r, path, history.ErrNotFound)
	}
	return reply, err
}

func (r remote) Runs(ctx context.Context) (runs []json.RawMessage, err error) {
	reply, err := r.ask(ctx, http.MethodGet, "", nil)
	if err == nil && json.Unmarshal(reply, &runs) != nil {
		err = fmt.Errorf("%s did not answer with a list of runs", r)
	}
	return runs, err
}

func (r remote) Read(ctx context.Context, id, part string) ([]byte, error) {
	return r.ask(ctx, http.MethodGet, "/"+id+"/"+part, nil)
}

func (r remote) Write(ctx context.Context, id, part string, text []byte) error {
	_, err := r.ask(ctx, http.MethodPut, "/"+id+"/"+part, bytes.NewReader(text))
	return err
}

func (r remote) Delete(ctx context.Context, id string) error {
	_, err := r.ask(ctx, http.MethodDelete, "/"+id, nil)
	return err
}
