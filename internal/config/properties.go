package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	javaproperties "github.com/magiconair/properties"
)

// The limits on substitution, which could otherwise grow exponentially.
const (
	maxValueSize = 1 << 20
	maxNesting   = 100
)

// unsetHome is what ${APAMA_HOME} stands for when it has no value. Only a library file's path may keep it.
const unsetHome = "${APAMA_HOME}"

type property struct {
	text string
	file string // empty for the command line

	expanded bool
	value    string
	err      error
}

type properties struct {
	byName  map[string]*property
	pending []string // the names being expanded
}

func newProperties(commandLine map[string]string) *properties {
	p := &properties{byName: map[string]*property{}}
	for name, text := range commandLine {
		p.byName[name] = &property{text: text}
	}
	return p
}

func (l *loader) readProperties(file string, text []byte) error {
	parser := javaproperties.Loader{Encoding: javaproperties.UTF8, DisableExpansion: true}
	// The parser does not continue a line that ends in a backslash and CRLF.
	parsed, err := parser.LoadBytes([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	if err != nil {
		return syntaxError(file, strings.TrimPrefix(err.Error(), "properties: "))
	}
	for _, name := range parsed.Keys() {
		switch first := l.properties.byName[name]; {
		case first == nil:
			value, _ := parsed.Get(name)
			l.properties.byName[name] = &property{text: strings.TrimRight(value, " \t"), file: file}
		case first.file == "":
			l.config.notef("Property %s: overridden on the command line", name)
		default:
			l.config.notef(`Property %s: ignoring the value in "%s", as "%s" defines it first`, name, file, first.file)
		}
	}
	return nil
}

// all returns every property. One that cannot be expanded is as it was written: it is an error only where a
// setting uses it.
func (p *properties) all() map[string]string {
	values := map[string]string{}
	for name, prop := range p.byName {
		if p.resolve(name, prop); prop.err == nil {
			values[name] = prop.value
		} else {
			values[name] = prop.text
		}
	}
	return values
}

// expand replaces each ${name} in a text that comes from the given file.
func (p *properties) expand(text, file string) (string, error) {
	if strings.ContainsRune(text, utf8.RuneError) {
		return "", errors.New("the value is not valid UTF-8: save the file as UTF-8")
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		if out.WriteString(before); !found {
			return out.String(), nil
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("a ${ has no closing }: write ${$} for a plain $")
		}
		value, err := p.lookup(name, file)
		if err != nil {
			return "", err
		}
		if out.WriteString(value); out.Len() > maxValueSize {
			return "", errors.New("substitution makes the value longer than the limit of 1 MiB")
		}
		text = after
	}
}

func (p *properties) lookup(name, file string) (string, error) {
	if name == "PARENT_DIR" {
		return absolute(filepath.Dir(file)), nil
	}
	if prop := p.byName[name]; prop != nil {
		if slices.Contains(p.pending, name) {
			return "", fmt.Errorf("property %s is defined in terms of itself", name)
		}
		if len(p.pending) >= maxNesting {
			return "", fmt.Errorf("properties refer to each other more than %d deep", maxNesting)
		}
		p.resolve(name, prop)
		return prop.value, prop.err
	}
	switch name {
	case "$":
		return "$", nil
	case "START_TIME", "ROTATION_TIME", "ID", "PID": // filled in when a log file is opened
		return "${" + name + "}", nil
	case "APAMA_HOME", "APAMA_WORK":
		if value := os.Getenv(name); value != "" {
			return value, nil
		} else if name == "APAMA_HOME" {
			return unsetHome, nil
		}
	}
	if variable, ok := strings.CutPrefix(name, "env."); ok {
		if value, set := os.LookupEnv(variable); set {
			return value, nil
		}
		return "", fmt.Errorf("the environment variable %s is not set", variable)
	}
	known := append(slices.Collect(maps.Keys(p.byName)), "PARENT_DIR", "APAMA_HOME")
	return "", fmt.Errorf("property %s is not defined%s", name,
		remedy(name, known, "set it in a .properties file, or with -D "+name+"=VALUE"))
}

func (p *properties) resolve(name string, prop *property) {
	if prop.expanded {
		return
	}
	p.pending = append(p.pending, name)
	prop.value, prop.err = p.expand(prop.text, prop.file)
	p.pending, prop.expanded = p.pending[:len(p.pending)-1], true
}
