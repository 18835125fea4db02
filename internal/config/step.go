package config

import (
	"fmt"
	"os"
	"strings"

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
	// At is where it is listed. It is zero for a path from the command line.
	At Position
}

func (d *decoder) step(path string, at Position) (Step, error) {
	if ext := extension(path); ext == ".jar" || ext == ".cdp" {
		return Step{}, fmt.Errorf("%s cannot be loaded: weir runs EPL source, not %s files", path, ext)
	}
	home, err := d.properties.lookup("APAMA_HOME", d.file)
	if err != nil {
		return Step{}, err
	}
	if strings.HasPrefix(strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(home, `\`, "/")+"/monitors/") {
		if names, ok := stdlib.VendorFile(path); ok {
			return Step{Path: path, Vendor: true, Library: names, At: at}, nil
		}
	}
	if strings.Contains(path, unsetHome) {
		return Step{}, errNoStandIn(path)
	}
	if _, err := os.Stat(path); err != nil {
		return Step{}, err
	}
	return Step{Path: path, At: at}, nil
}

func errNoStandIn(path string) error {
	return fmt.Errorf("APAMA_HOME is not set, and weir has no stand-in for %s", path)
}
