package compat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/sources"
)

type deployCommand struct {
	remote
	list, folder string
	inject       bool
	exclude      []string
}

func (c *deployCommand) flags() []option {
	return []option{
		text("--outputList", "FILE", "Write the paths there, or to stdout if FILE is that word.", &c.list),
		text("-d --outputDeployDir", "FOLDER", "Copy the files there, for \"correlator --config FOLDER\".", &c.folder),
		{names: "--inject", values: "HOST PORT", help: "Inject and send the files.", set: c.setTarget},
		list("--exclude", "GLOB,...", "Skip what matches in folders.", &c.exclude),
		refused("--outputCDP", noCDP),
		c.flag(),
	}
}

func (c *deployCommand) setTarget(values []string) (err error) {
	c.inject, c.config.Host = true, values[0]
	c.config.Port, err = parseInteger(values[1], 1, maxPort)
	return err
}

func (c *deployCommand) run(ctx context.Context, tool string, operands []string) error {
	switch {
	case c.list == "" && c.folder == "" && !c.inject:
		return usagef("name an action: --outputList, --outputDeployDir or --inject")
	case len(operands) == 0:
		return usagef("name a folder or a file to deploy")
	case sources.Ext(c.folder) == ".zip":
		return errors.New("--outputDeployDir is not supported for a zip file: name a folder")
	}
	p, err := readProject(operands, c.excluded(), c.folder)
	if err == nil && c.list != "" {
		err = c.writeList(p)
	}
	if err == nil && c.folder != "" {
		err = c.writeFolder(p)
	}
	if err == nil && c.inject {
		err = initialize(ctx, c.dial(tool), p)
	}
	return err
}

// excluded drops Apama's leading "**/", since a pattern matches at any depth anyway.
func (c *deployCommand) excluded() (patterns []string) {
	for _, value := range c.exclude {
		for pattern := range strings.SplitSeq(value, ",") {
			patterns = append(patterns, strings.TrimSuffix(strings.TrimPrefix(pattern, "**/"), "/**"))
		}
	}
	return patterns
}

func (c *deployCommand) writeList(p *project) error {
	var lines strings.Builder
	for _, file := range p.files {
		lines.WriteString(file.path + "\n")
	}
	if c.list == "stdout" {
		return printf("%s", &lines)
	}
	return writeFile(c.list, []byte(lines.String()))
}

func (c *deployCommand) writeFolder(p *project) error {
	var entries []string
	origins := map[string]string{}
	for _, file := range p.files {
		if other, taken := origins[file.relative]; taken {
			return fmt.Errorf("%s and %s would both be deployed as %s; name a folder that holds both", other, file.path, file.relative)
		}
		origins[file.relative] = file.path
		entries = append(entries, "${PARENT_DIR}/"+filepath.ToSlash(file.relative))
	}
	for _, file := range p.files {
		data, err := os.ReadFile(file.path)
		if err != nil {
			return sources.FileError("read", file.path, err)
		}
		if err := writeFile(filepath.Join(c.folder, file.relative), data); err != nil {
			return err
		}
		c.reportf("Copied %s", file.path)
	}
	type section = map[string]any
	configuration, err := yaml.Marshal(section{"correlator": section{"initialization": section{"list": entries, "encoding": "UTF8"}}})
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(c.folder, "initialization.yaml"), configuration)
}

func writeFile(path string, data []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		return sources.FileError("write", path, err)
	}
	return nil
}

func initialize(ctx context.Context, target *client.Client, p *project) error {
	if len(p.sources) > 0 {
		if err := target.Inject(ctx, p.sources...); err != nil {
			return err
		}
	}
	_, err := target.SendFiles(ctx, p.events, client.SendOptions{Rejected: reportRejection})
	return err
}
