package stdlib

import (
	"embed"
	"path"
	"slices"
	"strings"

	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

//go:embed epl/*.mon
var sources embed.FS

// file is one EPL file of the library.
type file struct {
	name    string
	pkg     string
	defines string // the names of its events and monitors, with spaces between
}

func (f file) names() (full []string) {
	for name := range strings.FieldsSeq(f.defines) {
		full = append(full, f.pkg+"."+name)
	}
	return full
}

// File returns the EPL file that defines the event or monitor with this full name.
func File(typeName string) (name string, source []byte, ok bool) {
	for _, f := range files {
		if strings.HasPrefix(typeName, f.pkg) && slices.Contains(f.names(), typeName) {
			source, err := sources.ReadFile("epl/" + f.name)
			return f.name, source, err == nil
		}
	}
	return "", nil, false
}

// Names lists the full names of the library's events and monitors, in order.
func Names() (all []string) {
	for _, f := range files {
		all = append(all, f.names()...)
	}
	slices.Sort(all)
	return all
}

// VendorFile takes the path of a file under ${APAMA_HOME}/monitors, and returns the names whose loading stands
// for injecting it. There may be none. Only the last element of the path counts.
func VendorFile(vendorPath string) (typeNames []string, ok bool) {
	ours, ok := vendorFiles[strings.ToLower(path.Base(strings.ReplaceAll(vendorPath, `\`, "/")))]
	for _, f := range files {
		if f.name == ours {
			typeNames = f.names()
		}
	}
	return typeNames, ok
}

// Plugin returns the library's plug-in with this name, or nil.
func Plugin(name string) *plugin.Plugin {
	if define := plugins[name]; define != nil {
		return define(plugin.New(name))
	}
	return nil
}

// onChunk makes a raw method whose first argument is a chunk. run gets the arguments after it.
func onChunk[T plugin.Chunk](run func(plugin.Call, T, []value.Value) (value.Value, error)) plugin.RawFunc {
	return func(call plugin.Call, args []value.Value) (value.Value, error) {
		data, err := plugin.ChunkOf[T](args[0])
		if err != nil {
			return value.Value{}, err
		}
		return run(call, data, args[1:])
	}
}
