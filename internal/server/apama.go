package server

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/weir-epl/weir/internal/api"
)

// tree is a reply on one of Apama's REST paths. Its values are strings, trees and []any of those.
type tree map[string]any

// apama serves a tree as XML, or as JSON to a client that accepts that.
func apama(read func() tree) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if strings.Contains(r.Header.Get("Accept"), "application/json") {
			writeJSON(w, http.StatusOK, read())
			return nil
		}
		body, err := xml.MarshalIndent(elementOf("apama-response", read()), "", "  ")
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/xml; charset=utf-8")
		_, _ = fmt.Fprintf(w, "%s%s\n", xml.Header, body)
		return nil
	}
}

// element is a map, list or prop of Apama's XML.
type element struct {
	XMLName  xml.Name
	Name     string    `xml:"name,attr,omitempty"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func elementOf(name string, value any) element {
	e := element{Name: name}
	switch value := value.(type) {
	case tree:
		e.XMLName.Local = "map"
		e.Children = convert(slices.Sorted(maps.Keys(value)), func(key string) element { return elementOf(key, value[key]) })
	case []any:
		e.XMLName.Local = "list"
		e.Children = convert(value, func(item any) element { return elementOf("", item) })
	default:
		e.XMLName.Local, e.Text = "prop", value.(string)
	}
	return e
}

func texts(list []string) []any { return convert(list, func(text string) any { return text }) }

func (s *Server) apamaInfo() tree {
	i := s.info()
	return tree{
		"name": i.Name, "type": i.Type, "componentVersion": i.ComponentVersion, "productVersion": i.ProductVersion,
		"buildNumber": i.BuildNumber, "buildPlatform": i.BuildPlatform, "hostname": i.Hostname, "username": i.Username,
		"pid": strconv.Itoa(i.PID), "port": strconv.Itoa(i.Port), "uptime": fmt.Sprint(i.Uptime),
		"physicalId": fmt.Sprint(i.PhysicalID), "logicalId": fmt.Sprint(i.LogicalID), "currentDirectory": i.CurrentDirectory,
	}
}

func (s *Server) apamaArguments() tree { return tree{"argv": texts(s.arguments())} }

func (s *Server) apamaStatus() tree {
	status, reply := s.Status(), tree{}
	for key, value := range status.Values() {
		reply[key] = value
	}
	for key, value := range status.User {
		reply["user-"+key] = value
	}
	return reply
}

func (s *Server) apamaInventory() tree {
	held := s.inspect()
	return tree{
		"monitors": convert(held.Monitors, func(m api.Monitor) any {
			return named(m.Name, tree{"subMonitors": strconv.Itoa(m.Instances)})
		}),
		"eventTypes": convert(held.EventTypes, apamaType),
		"aggregates": convert(held.Aggregates, func(name string) any { return named(name, tree{}) }),
		"contexts": convert(held.Contexts, func(c api.Context) any {
			return tree{
				"id": fmt.Sprint(c.ID), "name": c.Name, "subMonitors": strconv.Itoa(c.Instances),
				"queueSize": strconv.Itoa(c.Queue), "channels": texts(c.Channels),
			}
		}),
		"timers": tree{
			"wait": strconv.Itoa(held.Timers.Wait), "within": strconv.Itoa(held.Timers.Within),
			"at": strconv.Itoa(held.Timers.At), "stream": strconv.Itoa(held.Timers.Stream),
		},
		"receivers": convert(held.Receivers, apamaReceiver),
	}
}

// named adds the two parts of a full name to a tree.
func named(full string, t tree) tree {
	dot := strings.LastIndexByte(full, '.')
	t["nameSpace"], t["name"] = full[:max(dot, 0)], full[dot+1:]
	return t
}

func (s *Server) apamaTypes() tree {
	return tree{"eventTypes": convert(s.inspect().EventTypes, apamaType)}
}

func apamaType(t api.EventType) any {
	fields := convert(t.Fields, func(f api.Field) any { return tree{"name": f.Name, "type": f.Type} })
	return named(t.Name, tree{"eventTemplates": strconv.Itoa(t.Templates), "fields": fields})
}

func apamaReceiver(r api.Receiver) any {
	return tree{
		"id": fmt.Sprint(r.ID), "name": r.Name, "address": r.Address, "channels": texts(r.Channels),
		"queueSize": strconv.Itoa(r.Queue), "slow": strconv.FormatBool(r.Slow), "disconnectIfSlow": strconv.FormatBool(r.DropIfSlow),
	}
}

func (s *Server) apamaConnections() tree {
	c := s.connections()
	return tree{
		"senders": convert(c.Senders, func(from api.Sender) any {
			return tree{"id": fmt.Sprint(from.ID), "name": from.Name, "address": from.Address}
		}),
		"receivers": convert(c.Receivers, apamaReceiver),
	}
}

func (s *Server) apamaLogLevel() tree { return tree{"logLevel": s.config.Control.Logging().Level} }

func (s *Server) setApamaLogLevel(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCommandSize))
	if err != nil {
		return err
	}
	var request struct {
		Level string `json:"logLevel"`
	}
	if root := (element{}); !bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		err = decodeJSON(body, &request)
	} else if err = xml.Unmarshal(body, &root); err == nil {
		if i := slices.IndexFunc(root.Children, func(e element) bool { return e.Name == "logLevel" }); i >= 0 {
			request.Level = strings.TrimSpace(root.Children[i].Text)
		}
	}
	if err != nil {
		return err
	}
	if request.Level == "" {
		return errors.New("the request has no property logLevel")
	}
	if err := s.config.Control.SetLogLevel(request.Level); err != nil {
		return err
	}
	return apama(s.apamaLogLevel)(w, r)
}
