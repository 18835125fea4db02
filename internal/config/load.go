package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weir-epl/weir/internal/sources"
)

// maxFileSize is the limit on one configuration file.
const maxFileSize = 16 << 20

// Sources says where a configuration comes from.
type Sources struct {
	// Paths are YAML files, .properties files, and folders of both.
	Paths []string
	// Properties come from the command line, and beat those of files.
	Properties map[string]string
	// Overrides come from the command line, and beat the settings of files. Their lists are added at the end.
	Overrides Settings
}

// Load reads and merges a configuration. Lists are joined; of two values for one key or property, the first
// wins. The error lists every key that is wrong, each with its file and line.
func Load(from Sources) (*Config, error) {
	c := &Config{origins: map[string]position{}}
	l := loader{config: c, properties: newProperties(from.Properties), seen: map[string]bool{}}
	if err := l.read(from.Paths); err != nil {
		return nil, err
	}
	var errs []error
	for _, doc := range l.documents {
		d := l.decoder(doc.file)
		d.decode(doc.root, reflect.ValueOf(&c.Settings).Elem(), field{})
		errs = append(errs, d.errs...)
	}
	errs = append(errs, c.override(reflect.ValueOf(&c.Settings).Elem(), reflect.ValueOf(from.Overrides), field{}))
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	c.Properties = l.properties.all()
	return c, nil
}

// loader gathers all properties and documents before any setting is decoded, so that their order does not
// decide which properties a file can use.
type loader struct {
	config     *Config
	properties *properties
	documents  []document
	seen       map[string]bool // by real path
}

type document struct {
	file string
	root *yaml.Node
}

func (l *loader) decoder(file string) *decoder {
	return &decoder{config: l.config, properties: l.properties, file: file}
}

// read takes the properties among the paths first, as an includes list may use them.
func (l *loader) read(paths []string) error {
	var propertyFiles, yamlFiles []string
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return err
		}
		for _, file := range files {
			if extension(file) == ".properties" {
				propertyFiles = append(propertyFiles, file)
			} else {
				yamlFiles = append(yamlFiles, file)
			}
		}
	}
	if err := l.readEach(propertyFiles, l.readProperties); err != nil {
		return err
	}
	return l.readEach(yamlFiles, l.readYAML)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// filesAt returns a file itself, or the configuration files directly in a folder, by name.
func filesAt(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	for _, e := range entries {
		if ext := extension(e.Name()); !e.IsDir() && e.Name()[0] != '.' && (ext == ".yaml" || ext == ".yml" || ext == ".properties") {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%s holds no .yaml or .properties file", path)
	}
	return files, nil
}

// readEach skips files that it has met before, which also ends a cycle of includes.
func (l *loader) readEach(files []string, parse func(file string, text []byte) error) error {
	for _, file := range files {
		identity := absolute(file)
		if target, err := filepath.EvalSymlinks(identity); err == nil {
			identity = target
		}
		if l.seen[identity] {
			continue
		}
		l.seen[identity] = true
		l.config.notef(`Reading configuration file "%s"`, file)
		text, err := readText(file)
		if err != nil {
			return err
		}
		if err := parse(file, text); err != nil {
			return err
		}
	}
	return nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func readText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, sources.FileError("read", path, err)
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileSize+1))
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than 16 MiB, the limit for a configuration file", path)
	}
	return text, err
}

func (l *loader) readYAML(file string, text []byte) error {
	for parser := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := parser.Decode(&doc); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return syntaxError(file, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		root := doc.Content[0]
		if err := l.include(file, root); err != nil {
			return err
		}
		l.documents = append(l.documents, document{file, root})
	}
}

// syntaxError turns a parser's "line 3: cause" into "file:3: cause".
func syntaxError(file, message string) error {
	if strings.HasSuffix(message, "cannot start any token") {
		message += ": indent with spaces, not tabs, and quote a value that starts with @, ` or %"
	}
	if len(message) > 5 && strings.EqualFold(message[:5], "line ") {
		return fmt.Errorf("%s:%s", file, message[5:])
	}
	return fmt.Errorf("%s: %s", file, message)
}

const includesKey = "includes"

// include reads the files that a document includes.
func (l *loader) include(file string, root *yaml.Node) error {
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		if root.Content[i].Value != includesKey {
			continue
		}
		var paths []string
		d := l.decoder(file)
		if d.decode(root.Content[i+1], reflect.ValueOf(&paths).Elem(), field{key: includesKey}); d.errs != nil {
			return errors.Join(d.errs...)
		}
		if err := l.read(paths); err != nil {
			return fmt.Errorf("%w (included at %s)", err, d.position(root.Content[i]))
		}
	}
	return nil
}
