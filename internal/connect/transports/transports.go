// Package transports turns a configuration into connections. Importing it links every transport.
package transports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/connect"
	"github.com/weir-epl/weir/internal/connect/file"
	"github.com/weir-epl/weir/internal/connect/httpclient"
	"github.com/weir-epl/weir/internal/connect/mqtt"
	"github.com/weir-epl/weir/internal/connect/nats"
	"github.com/weir-epl/weir/internal/connect/web"
	"github.com/weir-epl/weir/stdlib"
)

type makers struct {
	source func(*config.Source, correlator.Types) (connect.Transport, error)
	sink   func(*config.Sink, correlator.Types) (connect.Transport, error)
}

// Specs checks the files and secrets that the settings name, and returns the sources, the sinks and the HTTP client.
func Specs(settings *config.Connections, loaded correlator.Types, calls *stdlib.HTTPCalls) (specs []connect.Spec, err error) {
	byName := map[string]makers{
		config.File: {file.NewSource, file.NewSink},
		config.HTTP: {web.NewSource, web.NewSink},
		config.MQTT: {mqtt.NewSource, mqtt.NewSink},
		config.NATS: {nats.NewSource, nats.NewSink},
	}
	add := func(spec connect.Spec, transport connect.Transport, failure error) {
		if spec.Transport = transport; failure != nil {
			err = cmp.Or(err, fmt.Errorf("connection %s: %w", spec.Name, failure))
		}
		spec.DeadLetterFile = config.DeadLetterPath(spec.Name, spec.DeadLetterFile)
		specs = append(specs, spec)
	}
	for _, s := range settings.Sources {
		transport, failure := byName[s.Transport].source(&s, loaded)
		add(connect.Spec{Name: s.Name, Kind: s.Transport, Role: api.SourceRole, Channels: channelsOf(&s), DeadLetterFile: s.DeadLetterFile}, transport, failure)
	}
	for _, s := range settings.Sinks {
		transport, failure := byName[s.Transport].sink(&s, loaded)
		add(connect.Spec{Name: s.Name, Kind: s.Transport, Role: api.SinkRole, Channels: s.Channels, DeadLetterFile: s.DeadLetterFile}, transport, failure)
	}
	// A client that allows nothing is still there, to refuse.
	transport, failure := httpclient.New(&settings.HTTPClient, calls)
	add(connect.Spec{Name: config.HTTPClientName, Kind: config.HTTP, Role: api.ClientRole, Unasked: len(settings.HTTPClient.Allow) == 0}, transport, failure)
	return specs, err
}

func channelsOf(s *config.Source) (channels []string) {
	if len(s.Topics) == 0 {
		return []string{s.Channel}
	}
	for _, topic := range s.Topics {
		channels = append(channels, cmp.Or(topic.Channel, s.Channel))
	}
	slices.Sort(channels)
	return slices.Compact(channels)
}
