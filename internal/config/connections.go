package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/mapping"
)

// Connections are the ways in and out of a server, which docs/connections.md describes.
type Connections struct {
	Sources    []Source   `yaml:"sources"`
	Sinks      []Sink     `yaml:"sinks"`
	HTTPClient HTTPClient `yaml:"httpClient"`
}

// The transports.
const (
	File = "file"
	HTTP = "http"
	MQTT = "mqtt"
	NATS = "nats"
)

// HTTPClientName is the name of the connection that carries the requests of EPL.
const HTTPClientName = "httpClient"

// Source brings events in. A for tag lists the transports that take a key, and a needed tag those that need it.
type Source struct {
	Name      string `yaml:"name"`
	Transport string `yaml:"transport" oneof:"file http mqtt nats"`
	Channel   string `yaml:"channel"`

	Format      mapping.Format      `yaml:"format" for:"file mqtt nats"`
	Type        string              `yaml:"type"`
	DecimalMark mapping.DecimalMark `yaml:"decimalMark"`
	DateOrder   mapping.DateOrder   `yaml:"dateOrder"`
	TimeZone    mapping.Zone        `yaml:"timeZone"`

	Path  string `yaml:"path" for:"file" needed:"file"`
	Reply Reply  `yaml:"reply" for:"http"`

	Broker            Broker  `yaml:"broker" for:"mqtt nats" needed:"mqtt nats"`
	Topics            []Topic `yaml:"topics" for:"mqtt nats" needed:"mqtt nats"`
	TopicField        string  `yaml:"topicField" for:"mqtt nats"`
	DeadLetterFile    string  `yaml:"deadLetterFile" for:"mqtt nats"`
	ClientID          string  `yaml:"clientId" for:"mqtt"`
	SessionExpirySecs int     `yaml:"sessionExpirySecs" for:"mqtt" range:"1 2147483647"`
	Stream            string  `yaml:"stream" for:"nats" needed:"nats"`
	Consumer          string  `yaml:"consumer" for:"nats"`
}

// Topic says where the messages that match a filter go. Channel and Type default to the source's.
type Topic struct {
	Filter  string `yaml:"filter" needed:"*"`
	Channel string `yaml:"channel"`
	Type    string `yaml:"type"`
}

// Reply makes an HTTP source wait for an event on Channel whose IDField equals the request's.
type Reply struct {
	Channel     string  `yaml:"channel" needed:"*"`
	IDField     string  `yaml:"idField" needed:"*"`
	TimeoutSecs float64 `yaml:"timeoutSecs" range:"0.001 3600"`
}

// Sink takes the output of some channels away. Its tags are as in Source.
type Sink struct {
	Name           string         `yaml:"name"`
	Transport      string         `yaml:"transport" oneof:"file http mqtt nats"`
	Channels       []string       `yaml:"channels" needed:"*"`
	Format         mapping.Format `yaml:"format" for:"file mqtt nats"`
	DeadLetterFile string         `yaml:"deadLetterFile" for:"file mqtt nats"`

	Path     string `yaml:"path" for:"file" needed:"file"`
	Broker   Broker `yaml:"broker" for:"mqtt nats" needed:"mqtt nats"`
	Topic    string `yaml:"topic" for:"mqtt nats" needed:"mqtt nats"`
	ClientID string `yaml:"clientId" for:"mqtt"`
	Retain   bool   `yaml:"retain" for:"mqtt"`
}

// Broker says how to reach an MQTT broker or a NATS server.
type Broker struct {
	URL             string    `yaml:"url" needed:"*"`
	Username        string    `yaml:"username"`
	Password        Secret    `yaml:"password"`
	Token           Secret    `yaml:"token" for:"nats"`
	CredentialsFile string    `yaml:"credentialsFile" for:"nats"`
	TLS             ClientTLS `yaml:"tls"`
}

// HTTPClient says what programs may reach. Allow lists origins, such as https://example.com:8443.
type HTTPClient struct {
	Allow         []string  `yaml:"allow"`
	TimeoutSecs   float64   `yaml:"timeoutSecs" range:"0.001 3600"`
	MaxResponseKB int       `yaml:"maxResponseKB" range:"1 4096"`
	TLS           ClientTLS `yaml:"tls"`
}

// DeadLetterPath returns the file for what a connection sets aside, given its name and its deadLetterFile.
func DeadLetterPath(name, given string) string { return cmp.Or(given, name+".dead.jsonl") }

// Outputs lists the files that the connections can write.
func (c *Connections) Outputs() (paths []string) {
	for _, s := range c.Sources {
		paths = append(paths, DeadLetterPath(s.Name, s.DeadLetterFile))
	}
	for _, s := range c.Sinks {
		paths = append(paths, s.Path, DeadLetterPath(s.Name, s.DeadLetterFile))
	}
	return paths
}

func (c *Connections) check() error {
	names := []string{HTTPClientName}
	for _, s := range c.Sources {
		names = append(names, s.Name)
		if s.Path != "" && slices.ContainsFunc(c.Outputs(), func(out string) bool { return absolute(out) == absolute(s.Path) }) {
			return fmt.Errorf("%s is both read and written; write to another file", s.Path)
		}
	}
	for _, s := range c.Sinks {
		names = append(names, s.Name)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the name %s is taken; give each source and sink its own", name)
		}
	}
	return nil
}

func (s *Source) check() error {
	if s.TopicField != "" && s.Format == mapping.Text {
		return errors.New("topicField needs the format json")
	}
	return checkConnection(s.Name, s.Transport, s.Format, &s.Broker, s)
}

func (s *Sink) check() error {
	if slices.Contains(s.Channels, "") {
		return errors.New("a channel's name cannot be empty")
	}
	return checkConnection(s.Name, s.Transport, s.Format, &s.Broker, s)
}

func checkConnection(name, transport string, format mapping.Format, broker *Broker, whole any) error {
	// The name becomes part of paths, file names and client ids.
	if valid, _ := regexp.MatchString(`^\w[\w-]{0,63}$`, name); !valid {
		return errors.New("give it a name of up to 64 letters, digits, hyphens and underscores")
	}
	if transport == "" {
		return fmt.Errorf("%s needs a transport: file, http, mqtt or nats", name)
	}
	if err := checkKeys(reflect.ValueOf(whole).Elem(), transport, ""); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if format.IsTable() && transport != File {
		return fmt.Errorf("%s: a message cannot be in the format %s; use json or evt", name, format)
	}
	switch transport {
	case MQTT:
		return broker.checkURLs([]string{broker.URL}, "mqtt", "mqtts")
	case NATS:
		return broker.checkURLs(strings.Split(broker.URL, ","), "nats", "tls")
	}
	return nil
}

// checkKeys holds a section, and those in it, to its for and needed tags.
func checkKeys(section reflect.Value, transport, prefix string) (err error) {
	for member, v := range section.Fields() {
		key := prefix + member.Tag.Get("yaml")
		takers, needers := member.Tag.Get("for"), member.Tag.Get("needed")
		switch {
		case v.IsZero() && (needers == "*" || strings.Contains(needers, transport)):
			return fmt.Errorf("the key %s is missing", key)
		case v.IsZero():
		case takers != "" && !strings.Contains(takers, transport):
			return fmt.Errorf("the transport %s takes no %s", transport, key)
		case isSection(v):
			err = cmp.Or(err, checkKeys(v, transport, key+"."))
		case v.Kind() == reflect.Slice && isSection(v.Index(0)):
			for _, item := range v.Seq2() {
				err = cmp.Or(err, checkKeys(item, transport, key+"."))
			}
		}
	}
	return err
}

func (b *Broker) checkURLs(urls []string, plain, secure string) error {
	for _, text := range urls {
		u, err := ParseOrigin(text, plain, secure)
		if err != nil {
			return fmt.Errorf("broker.url: %w", err)
		}
		if u.Scheme != secure && b.TLS != (ClientTLS{}) {
			return fmt.Errorf("broker.tls is given, so broker.url must start with %s://", secure)
		}
	}
	return nil
}

func (c *HTTPClient) check() error {
	for _, text := range c.Allow {
		if _, err := ParseOrigin(text, "http", "https"); err != nil {
			return fmt.Errorf("allow: %w", err)
		}
	}
	return nil
}

// ParseOrigin reads a URL that has one of two schemes, a host and perhaps a port. The error leaves the text out,
// as it may hold a password.
func ParseOrigin(text, plain, secure string) (*url.URL, error) {
	if strings.Contains(text, "@") {
		return nil, errors.New("a URL cannot hold credentials")
	}
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != plain && u.Scheme != secure || u.Hostname() == "" || strings.Contains(u.Host, "*") ||
		strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, fmt.Errorf("write %s://HOST:PORT or %s://HOST:PORT, with no path and no wildcard", plain, secure)
	}
	return u, nil
}
