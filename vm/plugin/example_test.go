package plugin_test

import (
	"fmt"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/vm/plugin"
)

func Example() {
	words := plugin.New("Words").Func("split", strings.Fields, plugin.Pure)

	c := correlator.New(correlator.Config{
		Plugins: []*plugin.Plugin{words},
		Print:   func(line string) { fmt.Println(line) },
	})
	defer c.Close()
	err := c.Inject(correlator.Source{Name: "demo.mon", Data: []byte(`
		monitor Demo {
			import "Words" as words;
			action onload() { print words.split("to be").toString(); }
		}`)})
	if err != nil {
		fmt.Println(err)
	}
	// Output: ["to","be"]
}
