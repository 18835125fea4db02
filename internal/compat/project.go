package compat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/lang/ast"
	"github.com/weir-epl/weir/lang/check"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/parser"
)

// project is what engine_deploy finds.
type project struct {
	// files has the sources in injection order, and then the event files.
	files   []projectFile
	sources []correlator.Source
	events  []*sources.EventFile
}

// projectFile has a file's path, and the part of it below the folder that was named.
type projectFile struct{ path, relative string }

// readProject leaves out an earlier deployment in the output folder.
func readProject(paths, exclude []string, output string) (*project, error) {
	var monitors, events []projectFile
	for _, path := range paths {
		found, err := findFiles(path, exclude, output)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			if sources.Ext(file.path) == sources.SourceExt {
				monitors = append(monitors, file)
			} else {
				events = append(events, file)
			}
		}
	}
	if len(monitors)+len(events) == 0 {
		return nil, errors.New("there are no .mon or .evt files to deploy")
	}
	p := &project{}
	if err := p.addInOrder(monitors); err != nil {
		return nil, err
	}
	for _, file := range events {
		opened, err := eventFile(file.path)
		if err != nil {
			return nil, err
		}
		p.files, p.events = append(p.files, file), append(p.events, opened)
	}
	return p, nil
}

func deployable(path string) bool {
	return sources.Ext(path) == sources.SourceExt || sources.Ext(path) == sources.EventsExt
}

func findFiles(root string, exclude []string, output string) (files []projectFile, err error) {
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return nil, sources.FileError("read", root, err)
	case !info.IsDir() && !deployable(root):
		return nil, fmt.Errorf("%s is not a folder, a .mon file or an .evt file", root)
	case !info.IsDir():
		return []projectFile{{root, filepath.Base(root)}}, nil
	case output != "" && within(output, root):
		return nil, usagef("%s is in the output folder; name another", root)
	}
	paths, err := sources.Walk(root, exclude)
	for _, path := range paths {
		if relative, _ := filepath.Rel(root, path); deployable(path) && (output == "" || !within(output, path)) {
			files = append(files, projectFile{path, relative})
		}
	}
	return files, err
}

// within reports whether a path is a folder or lies below it, going by their names.
func within(folder, path string) bool {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	below, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(below)
}

func (p *project) addInOrder(files []projectFile) error {
	var trees []*ast.File
	var texts []correlator.Source
	var slips diag.List
	for _, file := range files {
		source, err := readSource(file.path)
		if err != nil {
			return err
		}
		tree, errs := parser.Parse(source.Name, source.Data)
		trees, texts, slips = append(trees, tree), append(texts, source), append(slips, errs...)
	}
	if len(slips) > 0 {
		return slips
	}
	for _, tree := range check.Order(trees, nothingLoaded{}) {
		i := slices.Index(trees, tree)
		p.files, p.sources = append(p.files, files[i]), append(p.sources, texts[i])
	}
	return nil
}

// nothingLoaded is the scope for ordering. A project may use types that only its correlator will have.
type nothingLoaded struct{}

func (nothingLoaded) Lookup(string) *types.Type   { return nil }
func (nothingLoaded) Names() []string             { return nil }
func (nothingLoaded) Plugin(string) *types.Plugin { return nil }
