package eventio

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// The bounds on what channelNames remembers.
const (
	maxChannelNames    = 4096
	maxChannelSpelling = 256
)

var errNoEventAfterChannel = errors.New(`expected a comma and an event after the channel, as in "orders",Order(1)`)

// channelNames remembers the names of channels by their quoted spelling, so that a line needs no allocation.
type channelNames struct{ known map[string]string }

// cut splits "channel",Event(...) in two.
func (c *channelNames) cut(text []byte) (channel string, event []byte, err error) {
	quoted := text[:quotedLength(text)]
	channel, known := c.known[string(quoted)]
	if !known {
		if channel, err = c.learn(string(quoted)); err != nil {
			return "", nil, err
		}
	}
	event, found := bytes.CutPrefix(bytes.TrimSpace(text[len(quoted):]), []byte(","))
	if event = bytes.TrimSpace(event); !found || len(event) == 0 {
		return "", nil, errNoEventAfterChannel
	}
	return channel, event, nil
}

func (c *channelNames) learn(quoted string) (string, error) {
	var parser value.Parser
	name, err := parser.Parse(types.String, quoted)
	if err != nil {
		return "", fmt.Errorf("bad channel name: %w", err)
	}
	if c.known == nil || len(c.known) == maxChannelNames {
		c.known = map[string]string{}
	}
	if len(quoted) <= maxChannelSpelling {
		c.known[quoted] = name.Str()
	}
	return name.Str(), nil
}
