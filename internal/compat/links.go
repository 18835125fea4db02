package compat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/weir-epl/weir/internal/sources"
)

// Link makes a symbolic link to the program in a folder under each tool's name, and returns their paths. If one
// of the names is taken by anything but a link to a weir, nothing is changed.
func Link(program, folder string) (paths []string, err error) {
	for _, name := range Names() {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil && !linksToWeir(path, program) {
			return nil, fmt.Errorf("%s exists and is not a link to weir; remove it, or name another folder", path)
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, sources.FileError("create", folder, err)
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, sources.FileError("replace", path, err)
		}
		if err := os.Symlink(program, path); err != nil {
			return nil, sources.FileError("create", path, err)
		}
	}
	return paths, nil
}

// linksToWeir goes by the target's name, so that links to a binary which has since moved can be renewed.
func linksToWeir(path, program string) bool {
	target, err := os.Readlink(path)
	return err == nil && (filepath.Base(target) == "weir" || filepath.Base(target) == filepath.Base(program))
}
