package connect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/internal/mapping"
)

// BatchSize is the most messages that a source makes safe at once.
const BatchSize = 512

// MappingOptions returns how a source's values are read.
func MappingOptions(s *config.Source) mapping.Options {
	return mapping.Options{Type: s.Type, DecimalMark: s.DecimalMark, DateOrder: s.DateOrder, TimeZone: s.TimeZone}
}

// CheckType reports why a source's type, if it names one, cannot be read now. Its messages are then better left with
// their sender than set aside.
func CheckType(loaded correlator.Types, name string) error {
	return mapping.NewDecoder(loaded, mapping.Options{Type: name}).CheckType()
}

// Decoder reads messages from parties who may send only what the configuration expects. It is for one goroutine.
type Decoder struct {
	codec    mapping.Codec
	typeName string
	buf      []byte
}

// NewDecoder returns a decoder of JSON, unless the format is another. If the options name a type, it takes no other.
func NewDecoder(format mapping.Format, loaded correlator.Types, options mapping.Options) (*Decoder, error) {
	codec, err := mapping.NewCodec(cmp.Or(format, mapping.JSON), loaded, options)
	return &Decoder{codec: codec, typeName: options.Type}, err
}

// Decode reads an event, which lasts until the next call. A field that is named is given the text, and must not be
// in the message.
func (d *Decoder) Decode(message []byte, field, text string) (correlator.Event, error) {
	if len(message) > mapping.MaxSize {
		return correlator.Event{}, errors.New("the message is larger than 16 MiB, the limit for one event")
	}
	if field != "" {
		message = d.withMember(message, field, text)
	}
	record, err := d.codec.Decode(message)
	if err != nil {
		return correlator.Event{}, err
	}
	if name := record.Event.TypeName(); d.typeName != "" && name != d.typeName && !strings.HasSuffix(name, "."+d.typeName) {
		return correlator.Event{}, fmt.Errorf("the event is a %s, and this connection takes only %s", name, d.typeName)
	}
	if field != "" {
		if got, _ := fieldText(correlator.Output{Event: record.Event}, field); got != text {
			return correlator.Event{}, fmt.Errorf("%s needs a string field %s, which the message must leave out", record.Event.TypeName(), field)
		}
	}
	return record.Event, nil
}

// withMember adds a member at the end of a JSON object, so that errors still point to the right byte. It leaves
// anything else for the codec to refuse.
func (d *Decoder) withMember(object []byte, key, text string) []byte {
	members, isObject := bytes.CutSuffix(bytes.TrimSpace(object), []byte("}"))
	if !isObject {
		return object
	}
	if d.buf = append(d.buf[:0], members...); !bytes.HasSuffix(bytes.TrimSpace(members), []byte("{")) {
		d.buf = append(d.buf, ',')
	}
	// Bytes that are not UTF-8 are replaced, and Decode then finds that the field differs.
	d.buf, _ = jsontext.AppendQuote(d.buf, key)
	d.buf, _ = jsontext.AppendQuote(append(d.buf, ':'), text)
	d.buf = append(d.buf, '}')
	return d.buf
}

// Message is what a broker delivers. Position is its place in the broker's stream, or 0 if it has none.
type Message struct {
	Topic    string
	Payload  []byte
	Position uint64
}

// Router turns a broker's messages into input. It is for one goroutine at a time.
type Router struct {
	syntax     Syntax
	topicField string
	routes     []route
}

type route struct {
	filter, channel string
	decoder         *Decoder
}

// NewRouter checks a source's topics and credentials, and returns their router.
func NewRouter(s *config.Source, syntax Syntax, loaded correlator.Types) (*Router, error) {
	r := &Router{syntax: syntax, topicField: s.TopicField}
	for _, topic := range s.Topics {
		options := MappingOptions(s)
		options.Type = cmp.Or(topic.Type, s.Type)
		decoder, err := NewDecoder(s.Format, loaded, options)
		if err := cmp.Or(err, syntax.checkFilter(topic.Filter)); err != nil {
			return nil, err
		}
		r.routes = append(r.routes, route{topic.Filter, cmp.Or(topic.Channel, s.Channel), decoder})
	}
	_, err := s.Broker.Credentials()
	return r, err
}

// Ready reports whether the source's types are loaded.
func (r *Router) Ready(l *Link) (err error) {
	for _, route := range r.routes {
		err = cmp.Or(err, CheckType(l.Engine().Types(), route.decoder.typeName))
	}
	return err
}

// Take returns nil once each message is safe or has been set aside, so that all can be acknowledged. Their
// positions are in the named stream.
func (r *Router) Take(l *Link, stream string, messages []Message) error {
	if err := r.Ready(l); err != nil {
		return err
	}
	var letters []deadLetter
	batch, size, began := l.NewBatch(stream), 0, time.Now()
	for _, m := range messages {
		if channel, event, err := r.decode(m); err != nil {
			letter := newDeadLetter(err, m.Payload)
			letter.Topic = m.Topic
			letters = append(letters, letter)
		} else {
			batch.Add(channel, event, m.Position)
			size += len(m.Payload)
		}
	}
	l.Worked(began)
	if err := l.putAside(letters); err != nil {
		return err
	}
	if err := batch.Commit(l.Alive()); err != nil {
		return err
	}
	l.Count(len(messages)-len(letters), size)
	return nil
}

func (r *Router) decode(m Message) (channel string, event correlator.Event, err error) {
	for _, route := range r.routes {
		if r.syntax.matches(route.filter, m.Topic) {
			event, err = route.decoder.Decode(m.Payload, r.topicField, m.Topic)
			return route.channel, event, err
		}
	}
	return "", event, errors.New("its topic matches no filter; it may be from a subscription that an earlier configuration made")
}

// Gather returns the first item with those that are waiting behind it, up to BatchSize.
func Gather[T any](first T, waiting <-chan T) []T {
	items := []T{first}
	for range min(len(waiting), BatchSize-1) {
		items = append(items, <-waiting)
	}
	return items
}
