package review

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/dataprofile"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/vm/value"
)

const eventPackage = "weir.history"

// The events. Their EPL definitions and their text both come from these structs, so the two cannot differ.
type (
	run struct {
		Run, Name, Command, Parent, Relation, Outcome, Error string
		Start, Seconds                                       float64
	}
	source struct{ Run, Name, Sha256 string }
	metric struct {
		Run                                                                         string
		Time, Clock                                                                 float64
		Instances, Contexts, Listeners, Timers, RouteQueue, InputQueue, OutputQueue int64
		Received, Delivered, Routed, Processed, Dropped, Uncaught, HeapBytes        int64
	}
	logLine struct {
		Run                      string
		Time                     float64
		Level, MonitorName, Text string
	}
	node struct {
		Run, Node, Kind, File                              string
		Line, EventsIn, EventsOut, BytesRead, BytesWritten int64
		WallSeconds, CpuSeconds                            float64
	}
	edge struct {
		Run, Sender, Receiver, EventType, Verb, Channel string
		Queue                                           bool
		Sent, Matched                                   int64
	}
	fieldProfile struct {
		Run, Node, EventType, Field string
		Count, Missing, Distinct    int64
		Min, Max                    string
		Median                      float64
	}
	end struct{ Run string }
)

// Event is one event about a run.
type Event struct{ content any }

func typeName(t reflect.Type) string { return strings.ToUpper(t.Name()[:1]) + t.Name()[1:] }

func fieldName(f reflect.StructField) string { return strings.ToLower(f.Name[:1]) + f.Name[1:] }

// Definitions returns the EPL that defines the events.
func Definitions() string {
	eplTypes := map[reflect.Kind]string{reflect.String: "string", reflect.Int64: "integer", reflect.Float64: "float", reflect.Bool: "boolean"}
	text := "// The events of \"weir history events\". Times are in seconds since 1970.\npackage " + eventPackage + ";\n"
	for _, event := range []any{run{}, source{}, metric{}, logLine{}, node{}, edge{}, fieldProfile{}, end{}} {
		t := reflect.TypeOf(event)
		text += "\nevent " + typeName(t) + " {\n"
		for f := range t.Fields() {
			text += fmt.Sprintf("\t%s %s;\n", eplTypes[f.Type.Kind()], fieldName(f))
		}
		text += "}\n"
	}
	return text
}

// String returns the event's text form.
func (e Event) String() string {
	v := reflect.ValueOf(e.content)
	text := []byte(eventPackage + "." + typeName(v.Type()) + "(")
	for _, field := range v.Fields() {
		switch field.Kind() {
		case reflect.String:
			text = value.AppendQuoted(text, field.String())
		case reflect.Float64:
			text = value.AppendFloat(text, field.Float())
		case reflect.Bool:
			text = strconv.AppendBool(text, field.Bool())
		default:
			text = strconv.AppendInt(text, field.Int(), 10)
		}
		text = append(text, ',')
	}
	return string(text[:len(text)-1]) + ")"
}

// Object returns the event's fields by name, and its type under "_type", as a .jsonl file has them.
func (e Event) Object() map[string]any {
	v := reflect.ValueOf(e.content)
	object := map[string]any{"_type": eventPackage + "." + typeName(v.Type())}
	for f, field := range v.Fields() {
		if object[fieldName(f)] = field.Interface(); field.CanFloat() && math.IsNaN(field.Float()) {
			object[fieldName(f)] = "NaN"
		}
	}
	return object
}

func epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// Events returns the run as events, from a Run to an End.
func (r *Record) Events() (events []Event) {
	add := func(content any) { events = append(events, Event{content}) }
	id, parent := r.Run.ID, cmp.Or(r.Run.Parent, &history.Parent{})
	add(run{id, r.Run.Name, r.Run.Command, parent.ID, parent.Relation, r.Run.Outcome, r.Run.Error, epoch(r.Run.Start), r.Run.Duration().Seconds()})
	for _, s := range r.Run.Sources {
		add(source{id, s.Name, s.SHA256})
	}
	for _, m := range r.Metrics {
		add(metric{
			id, epoch(m.At), m.Clock, int64(m.Instances), int64(m.Contexts), int64(m.Listeners), int64(m.Timers),
			int64(m.RouteQueue), int64(m.InputQueue), int64(m.OutputQueue),
			m.Received, m.Delivered, m.Routed, m.Processed, m.Dropped, m.Uncaught, m.HeapBytes,
		})
	}
	for _, line := range r.Log {
		add(logLine{id, epoch(line.At), line.Level, line.Monitor, line.Text})
	}
	for _, n := range r.graph().Nodes {
		add(node{id, n.ID, n.Kind, n.File, int64(n.Line), n.EventsIn, n.EventsOut, n.BytesRead, n.BytesWritten, n.Wall.Seconds(), n.CPU.Seconds()})
	}
	for _, e := range r.graph().Edges {
		add(edge{id, e.From, e.To, e.Event, e.Verb, *cmp.Or(e.Channel, new(string)), e.Queue, e.Sent, e.Matched})
	}
	for _, set := range r.sets() {
		for _, f := range set.Fields {
			distinct, median := cmp.Or(f.Distinct, &dataprofile.Distinct{}).Count, cmp.Or(f.Quantiles, &dataprofile.Quantiles{P50: math.NaN()}).P50
			add(fieldProfile{id, set.Node, set.Type, f.Name, set.Count, f.Missing, int64(distinct), valueOf(f.Min), valueOf(f.Max), median})
		}
	}
	add(end{id})
	return events
}
