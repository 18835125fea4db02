package client

import (
	"context"
	"io"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
)

// Graph reads who sends what to whom.
func (c *Client) Graph(ctx context.Context) (*correlator.Graph, error) {
	graph, err := get[correlator.Graph](ctx, c, api.PathGraph)
	return &graph, err
}

// History makes a request of the history that the correlator keeps. path follows api.PathHistory.
func (c *Client) History(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	return c.read(ctx, method, api.PathHistory+path, nil, body)
}
