package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/config"
	"github.com/weir-epl/weir/stdlib"
)

// inFolder moves to a new folder with the given names and contents, and returns its path.
func inFolder(t *testing.T, files ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("APAMA_HOME", "")
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(files[i]), 0o700))
		require.NoError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o600))
	}
	dir, err := os.Getwd()
	require.NoError(t, err)
	return dir
}

func load(t *testing.T, paths ...string) *config.Config {
	t.Helper()
	c, err := config.Load(config.Sources{Paths: paths})
	require.NoError(t, err)
	return c
}

func TestFolderWithIncludesAndProperties(t *testing.T) {
	t.Setenv("SITE", "north")
	dir := inFolder(t, "app/types.mon", "", "app/orders.mon", "",
		"app/a.yaml", `
includes: ["${PARENT_DIR}/${shared}/common.yaml"]
server: {port: "${port}", name: "${name}"}
correlator:
  logFile: ${logs}/${$}{PID}_${ID}.log
  logLevel: warn
  logQueueSizePeriod: 0.5
  externalClock: false
  randomSeed: 18446744073709551615
  initialization:
    list:
      - ${PARENT_DIR}/orders.mon
    encoding: UTF8
eplLogging:
  .root: {level: OFF}
---
engineConnect:
  - {sourcePort: 1, channels: &both [a, 2]}
  - {sourcePort: 2, channels: *both, mode: legacy}
`,
		"app/sub/common.yaml", `
includes: ["${PARENT_DIR}/../a.yaml"]
correlator: {initialization: {list: [app/types.mon]}}
eplLogging:
  .root: {file: app.log}
`,
		"app/z.properties", "port = 016000 \nshared=sub\nname=orders-${env.SITE}\nlogs=${PARENT_DIR}\nodd=${missing}\n",
		"app/notes.txt", "not: read")
	c := load(t, "app")

	assert.Equal(t, 16000, *c.Server.Port)
	assert.Equal(t, "orders-north", c.Server.Name)
	assert.Equal(t, dir+"/app/${PID}_${ID}.log", c.Correlator.LogFile)
	assert.Equal(t, correlator.Warn, c.Correlator.LogLevel.Or(correlator.Info))
	assert.Equal(t, new(0.5), c.Correlator.LogQueueSizePeriod)
	assert.Equal(t, new(false), c.Correlator.ExternalClock)
	assert.Equal(t, uint64(1<<64-1), *c.Correlator.RandomSeed)
	assert.Equal(t, []config.Step{{Path: "app/types.mon"}, {Path: dir + "/app/orders.mon"}}, c.Correlator.Initialization.List)
	assert.Equal(t, "app.log", c.EPLLogging[".root"].File)
	assert.Equal(t, correlator.Off, c.EPLLogging[".root"].Level.Or(correlator.Info))
	assert.Equal(t, []config.Connection{
		{SourcePort: 1, Channels: []string{"a", "2"}},
		{SourcePort: 2, Channels: []string{"a", "2"}, Mode: "legacy"},
	}, c.EngineConnect)
	assert.Equal(t, "orders-north", c.Properties["name"])
	assert.Equal(t, "${missing}", c.Properties["odd"])
}

func TestPrecedence(t *testing.T) {
	inFolder(t, "1.properties", "a=first\nb=file", "2.properties", "a=second",
		"1.yaml", "server:\n  name: ${a}-${b}\n  port: 1\n", "2.yaml", "server:\n  name: other\ncorrelator: {logFile: x}")
	from := config.Sources{Paths: []string{"."}, Properties: map[string]string{"b": "flag"}}
	from.Overrides.Server.Port = new(0)
	from.Overrides.Correlator.Workers = 3
	c, err := config.Load(from)
	require.NoError(t, err)
	assert.Equal(t, config.Server{Name: "first-flag", Port: new(0)}, c.Server)
	assert.Equal(t, config.Correlator{LogFile: "x", Workers: 3}, c.Correlator)
	assert.Equal(t, []string{"correlator.logFile", "server.name", "server.port"}, c.Keys())
	assert.Equal(t, []string{
		`Reading configuration file "1.properties"`,
		`Property b: overridden on the command line`,
		`Reading configuration file "2.properties"`,
		`Property a: ignoring the value in "2.properties", as "1.properties" defines it first`,
		`Reading configuration file "1.yaml"`,
		`Reading configuration file "2.yaml"`,
		`Option server.name: ignoring the value at 2.yaml:2, as 1.yaml:2 sets it first`,
		`Option port: overridden on the command line`,
	}, c.Notes)

	from.Overrides.Server.Port = new(70000)
	_, err = config.Load(from)
	assert.EqualError(t, err, "option port: 70000 is out of range: use 0 to 65535")
}

func TestAValueCannotAddKeys(t *testing.T) {
	inFolder(t, "c.yaml", "server:\n  name: ${n}\n", "c.properties", `n=x\n  port: 1 # y`)
	assert.Equal(t, config.Server{Name: "x\n  port: 1 # y"}, load(t, ".").Server)
}

func TestVendorFiles(t *testing.T) {
	names, _ := stdlib.VendorFile("MemoryStore.mon")
	require.NotEmpty(t, names)
	for _, home := range []string{"", "/opt/apama", `C:\Apama`} {
		inFolder(t, "app.mon", "event A {}", "c.yaml",
			"correlator:\n initialization:\n  list:\n  - app.mon\n  - ${APAMA_HOME}/monitors/data_storage/MemoryStore.mon")
		t.Setenv("APAMA_HOME", home)
		plan, err := load(t, "c.yaml").Plan(nil, nil, nil)
		require.NoError(t, err)
		all := plan.Sources()
		require.Len(t, all, 2)
		assert.Equal(t, names, all[0].Library)
		assert.Equal(t, "app.mon", all[1].Name)
	}
}

func TestFilesFromWindowsEditors(t *testing.T) {
	for _, encoding := range []struct{ encode func(string) (string, error) }{
		{unicode.UTF8BOM.NewEncoder().String},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String},
	} {
		yaml, err := encoding.encode("server:\r\n  name: ${n}\r\n")
		require.NoError(t, err)
		properties, err := encoding.encode("n=caf\\\r\n  é\r\n")
		require.NoError(t, err)
		inFolder(t, "C.YAML", yaml, "C.Properties", properties)
		assert.Equal(t, "café", load(t, ".").Server.Name)
	}
	inFolder(t, "c.yaml", "# caf\xe9\nserver: {name: a}")
	assert.Equal(t, "a", load(t, ".").Server.Name)
}

func TestErrors(t *testing.T) {
	bomb := "p0=xxxxxxxx\nloop=${pool}\npool=${loop}\n"
	for i := range 60 {
		bomb += fmt.Sprintf("p%d=${p%d}${p%[2]d}\n", i+1, i)
	}
	const list = "correlator: {initialization: {list: [%q]}}"
	for text, want := range map[string]string{
		"\ncorelator:":                                    "2: unknown key corelator; did you mean correlator?",
		"server:\n  prot: 1\n  nmae: x":                   "2: unknown key server.prot; did you mean port?\nc.yaml:3: unknown key server.nmae; did you mean name?",
		"eplLogging: {a: {colour: red}}":                  "1: unknown key eplLogging.a.colour: the keys here are file, level",
		"startChains: {}":                                 "1: startChains is not supported: weir does not load Apama's connectivity plug-ins; use connections for files, HTTP, MQTT and NATS",
		"server:\n port: 1\n port: 2":                     "3: server.port is already given on line 2",
		"server: {port: 1.5}":                             `1: server.port: "1.5" is not a whole number`,
		"server: {port: 65536}":                           "1: server.port: 65536 is out of range: use 0 to 65535",
		"server: {port: [1]}":                             "1: server.port needs a single value here",
		"server:\n name:\u00a0x":                          `2: server must be made of key: value lines, not "name:\u00a0x"`,
		"just text":                                       `1: a configuration must be made of key: value lines, not "just text"`,
		"server: {name: '${lop}'}":                        "1: server.name: property lop is not defined; did you mean loop?",
		"server: {name: '${zzz}'}":                        "1: server.name: property zzz is not defined: set it in a .properties file, or with -D zzz=VALUE",
		"server: {name: '${loop}'}":                       "1: server.name: property loop is defined in terms of itself",
		"server: {name: '${p60}'}":                        "1: server.name: substitution makes the value longer than the limit of 1 MiB",
		"server: {name: '${p0'}":                          "1: server.name: a ${ has no closing }: write ${$} for a plain $",
		"server: {name: caf\xe9}":                         "1: server.name: the value is not valid UTF-8: save the file as UTF-8",
		"correlator: {truncateLog: maybe}":                `1: correlator.truncateLog: "maybe" is not true or false`,
		"correlator: {truncateLog: ''}":                   `1: correlator.truncateLog: "" is not true or false`,
		"correlator: {timerFrequency: .nan}":              "1: correlator.timerFrequency: NaN is out of range: use 0.001 to 1000",
		"engineConnect: {sourcePort: 1}":                  "1: engineConnect must be a list, with a dash before each item",
		"engineConnect: [{sourcePort: 1}]":                "1: engineConnect: list at least one channel under channels",
		"engineConnect: [{mode: fast}]":                   `1: engineConnect.mode: "fast" is not supported: use parallel or legacy`,
		"engineConnect: &a [*a]":                          "1: engineConnect must be made of key: value lines, not a list",
		"includes: ['${APAMA_HOME}/c.yaml']":              "1: includes: APAMA_HOME is not set, and weir has no stand-in for ${APAMA_HOME}/c.yaml",
		"server:\n\tport: 1":                              "2: found character that cannot start any token: indent with spaces, not tabs, and quote a value that starts with @, ` or %",
		fmt.Sprintf(list, "a.jar"):                        "1: correlator.initialization.list: a.jar cannot be loaded: weir runs EPL source, not .jar files",
		fmt.Sprintf(list, "a.mon"):                        "1: correlator.initialization.list: cannot read a.mon: no such file or directory",
		fmt.Sprintf(list, "${APAMA_HOME}/monitors/X.mon"): "1: correlator.initialization.list: APAMA_HOME is not set, and weir has no stand-in for ${APAMA_HOME}/monitors/X.mon",
	} {
		t.Run(strings.Fields(text)[0], func(t *testing.T) {
			inFolder(t, "c.yaml", text, "c.properties", bomb)
			_, err := config.Load(config.Sources{Paths: []string{"."}})
			assert.EqualError(t, err, "c.yaml:"+want)
		})
	}
}

func TestMissingFiles(t *testing.T) {
	inFolder(t, "c.yaml", "\nincludes: [gone.yaml]", "empty/x.txt", "")
	_, err := config.Load(config.Sources{Paths: []string{"c.yaml"}})
	require.EqualError(t, err, "cannot read gone.yaml: no such file or directory (included at c.yaml:2)")
	_, err = config.Load(config.Sources{Paths: []string{"empty"}})
	assert.EqualError(t, err, "empty holds no .yaml or .properties file")
}
