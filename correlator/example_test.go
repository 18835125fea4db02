package correlator_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/plugin"
)

const thermostat = `
event Reading { string room; float celsius; }
event TooWarm { string room; }
monitor Thermostat {
	action onload() {
		on all Reading(celsius > 25.0) as r { send TooWarm(r.room) to "alerts"; }
	}
}`

func Example() {
	c := correlator.New(correlator.Config{})
	defer c.Close()
	if err := c.Inject(correlator.Source{Name: "thermostat.mon", Data: []byte(thermostat)}); err != nil {
		log.Print(err)
		return
	}
	c.Subscribe(func(o correlator.Output) { fmt.Println(o.Event) }, "alerts")

	// One event can be filled in and sent again and again.
	reading, _ := c.NewEvent("Reading")
	reading.SetStr(0, "kitchen")
	for _, celsius := range []float64{21, 26.5} {
		reading.SetFloat(1, celsius)
		_ = c.Send(correlator.DefaultChannel, reading)
	}
	status := c.Status()
	fmt.Println(status.Received, "received by", status.Listeners, "listener")
	// Output:
	// TooWarm("kitchen")
	// 2 received by 1 listener
}

func ExampleCorrelator_Receive() {
	c := correlator.New(correlator.Config{Parallel: true})
	defer c.Close()
	_ = c.Inject(correlator.Source{Name: "thermostat.mon", Data: []byte(thermostat)})
	alerts := c.Receive(correlator.ReceiverConfig{Name: "pager", Channels: []string{"alerts"}})
	defer alerts.Close()

	_ = c.SendText(correlator.DefaultChannel, `Reading("attic", 31)`)
	batch, _ := alerts.Next(context.Background())
	fmt.Println(batch[0].Event.Str(0))
	// Output: attic
}

func ExampleCorrelator_AdvanceTime() {
	c := correlator.New(correlator.Config{Print: func(line string) { fmt.Println(line) }})
	defer c.Close()
	_ = c.Inject(correlator.Source{Name: "clock.mon", Data: []byte(`
		monitor Clock { action onload() { on all wait(60.0) { print currentTime.toString(); } } }`)})
	_ = c.AdvanceTime(150)
	// Output:
	// 60
	// 120
}

func ExampleConfig_plugins() {
	text := plugin.New("Text").Func("repeat", func(s string, n int64) string { return strings.Repeat(s, int(n)) }, plugin.Pure)
	c := correlator.New(correlator.Config{Plugins: []*plugin.Plugin{text}, Print: func(line string) { fmt.Println(line) }})
	defer c.Close()
	_ = c.Inject(correlator.Source{Name: "app.mon", Data: []byte(`
		monitor App { import "Text" as text; action onload() { print text.repeat("ab", 3); } }`)})
	// Output: ababab
}
