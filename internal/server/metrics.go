package server

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// apamaPrefix starts the names that Apama's dashboards expect. Levels as well as counts end in _total there.
const apamaPrefix = "sag_apama_correlator_"

func (s *Server) metrics() handler {
	serve := sync.OnceValue(func() http.Handler {
		registry := prometheus.NewRegistry()
		registry.MustRegister(collector{s, regexp.MustCompile(`^\w+$`)})
		// Two user values can come to the same name. The first is served.
		return promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	})
	return func(w http.ResponseWriter, r *http.Request) error {
		serve().ServeHTTP(w, r)
		return nil
	}
}

type collector struct {
	s         *Server
	validName *regexp.Regexp
}

// Describe names no metric, since programs add their own as they run.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	add := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		if metric, err := prometheus.NewConstMetric(prometheus.NewDesc(name, help, nil, labels), kind, value); err == nil {
			out <- metric
		}
	}
	level := func(name, help string, value float64) { add(prometheus.GaugeValue, apamaPrefix+name, help, value, nil) }
	count := func(name, help string, value int64) { add(prometheus.CounterValue, name, help, float64(value), nil) }

	s, id := c.s.Status(), c.s.config.Identity
	level("uptime_seconds", "Time since the correlator started.", float64(s.Uptime)/1000)
	level("contexts_total", "Contexts, the main one included.", float64(s.Contexts))
	level("monitors_total", "Monitors that are loaded.", float64(s.Monitors))
	level("monitor_instances_total", "Monitor instances in all contexts.", float64(s.Instances))
	level("event_types_total", "Event types that are loaded.", float64(s.EventTypes))
	level("listeners_total", "Listeners in all contexts.", float64(s.Listeners))
	level("sub_listeners_total", "Sub-listeners in all contexts.", float64(s.SubListeners))
	level("consumers_total", "Connected receivers.", float64(s.Receivers))
	level("queued_input_total", "Entries on all input queues.", float64(s.InputQueue))
	level("queued_input_public_total", "Entries on the input queues of public contexts.", float64(s.PublicInputQueue))
	level("queued_route_total", "Routed events that are waiting.", float64(s.RouteQueue))
	level("queued_output_total", "Events that are waiting for receivers.", float64(s.OutputQueue))
	level("slowest_input_queue_size_total", "Entries on the queue of the slowest context.", float64(s.SlowestContextQueue))
	level("slowest_input_queue_latency_seconds", "How far the slowest context is behind.", s.SlowestContextLag)
	level("slowest_output_queue_size_total", "Events that are waiting for the slowest receiver.", float64(s.SlowestReceiverQueue))
	level("physical_memory_bytes", "Resident memory of the process.", float64(s.ResidentKB*1024))
	level("virtual_memory_bytes", "Virtual memory of the process.", float64(s.VirtualKB*1024))
	level("swap_pages_read_hertz", "Pages that the machine reads from swap each second.", s.SwapIn)
	level("swap_pages_write_hertz", "Pages that the machine writes to swap each second.", s.SwapOut)
	count(apamaPrefix+"input_total", "Events received from outside.", s.Received)
	count(apamaPrefix+"route_total", "Events routed.", s.Routed)
	count(apamaPrefix+"processed_total", "Events handled by a context.", s.Processed)
	count(apamaPrefix+"created_output_total", "Events sent to a channel that has receivers.", s.Published)
	count(apamaPrefix+"output_total", "Events delivered to receivers.", s.Delivered)
	count("weir_rejected_lines_total", "Lines of input that were rejected.", s.Rejected)
	count("weir_dropped_events_total", "Events sent to a context without monitor instances.", s.Dropped)
	count("weir_uncaught_exceptions_total", "Exceptions that ended a monitor instance.", s.Uncaught)
	add(prometheus.GaugeValue, apamaPrefix+"metadata", "Facts about the correlator, as labels.", 0,
		prometheus.Labels{"name": id.Name, "version": id.Version})

	collectEndpoints(s.Connections, add)
	for _, key := range slices.Sorted(maps.Keys(s.User)) {
		name, labels, valid := c.userMetric(key)
		if value, err := strconv.ParseFloat(s.User[key], 64); err == nil && valid {
			add(prometheus.GaugeValue, apamaPrefix+"user_"+name, "A status value that a program has set.", value, labels)
		}
	}
}

// userMetric reads a key such as orders.open or orders{region=north,kind=buy}.
func (c collector) userMetric(key string) (name string, labels prometheus.Labels, valid bool) {
	underscores := strings.NewReplacer(",", "_", ".", "_", "-", "_")
	name, rest, labelled := strings.Cut(key, "{")
	name = underscores.Replace(name)
	if !labelled {
		return name, nil, c.validName.MatchString(name)
	}
	rest, valid = strings.CutSuffix(rest, "}")
	labels = prometheus.Labels{}
	for pair := range strings.SplitSeq(rest, ",") {
		label, value, found := strings.Cut(pair, "=")
		label = underscores.Replace(strings.TrimSpace(label))
		labels[label] = strings.Trim(value, `"`)
		valid = valid && found && c.validName.MatchString(label) && label[0] > '9'
	}
	return name, labels, valid && c.validName.MatchString(name)
}
