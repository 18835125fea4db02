package client

import (
	"context"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/doctor"
)

// Diagnose says what holds the correlator back. It takes a little over a second.
func (c *Client) Diagnose(ctx context.Context) (doctor.Diagnosis, error) {
	return get[doctor.Diagnosis](ctx, c, api.PathDoctor)
}
