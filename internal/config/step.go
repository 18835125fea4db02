package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/stdlib"
)

// Step is one entry of the initialization list.
type Step struct {
	// Path is a source file, an event file or a folder, unless the step is Vendor.
	Path string
	// Vendor marks a file under ${APAMA_HOME}/monitors. Library is what the standard library loads in its place,
	// and can be empty.
	Vendor  bool
	Library []string
}

func (d *decoder) step(path string) (Step, error) {
	if ext := extension(path); ext == ".jar" || ext == ".cdp" {
		return Step{}, fmt.Errorf("%s cannot be loaded: weir runs EPL source, not %s files", path, ext)
	}
	home, err := d.properties.lookup("APAMA_HOME", d.file)
	if err != nil {
		return Step{}, err
	}
	if strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(home, `\`, "/")+"/monitors/") {
		if names, ok := stdlib.VendorFile(path); ok {
			return Step{Path: path, Vendor: true, Library: names}, nil
		}
	}
	if strings.Contains(path, unsetHome) {
		return Step{}, errNoStandIn(path)
	}
	if _, err := os.Stat(path); err != nil {
		return Step{}, sources.FileError("read", path, err)
	}
	return Step{Path: path}, nil
}

func errNoStandIn(path string) error {
	return fmt.Errorf("APAMA_HOME is not set, and weir has no stand-in for %s", path)
}

// Plan reads the files of the initialization list and then the given paths, as sources.Load does. The library's
// stand-ins for vendor files come first.
func (c *Config) Plan(paths, exclude []string, stdin *os.File) (*sources.Plan, error) {
	var listed []string
	var library []correlator.Source
	for _, step := range c.Correlator.Initialization.List {
		if step.Vendor {
			library = append(library, correlator.Source{Name: step.Path, Library: step.Library})
		} else {
			listed = append(listed, step.Path)
		}
	}
	plan, err := sources.Load(append(listed, paths...), exclude, stdin)
	if err == nil && library != nil {
		plan.Steps = slices.Insert(plan.Steps, 0, sources.Step{Sources: library})
	}
	return plan, err
}
