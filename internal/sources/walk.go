package sources

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Walk lists the files below a folder, by path. It skips a file or folder if an exclude pattern matches its name,
// or its name with any number of the folders above it: "*_test.mon", "vendor", "tests/*.mon".
func Walk(folder string, exclude []string) ([]string, error) {
	patterns := make([]string, len(exclude))
	for i, pattern := range exclude {
		patterns[i] = strings.TrimPrefix(path.Clean(filepath.ToSlash(pattern)), "**/")
		if _, err := path.Match(patterns[i], ""); err != nil {
			return nil, UsageError(fmt.Sprintf("--exclude %s: %v", pattern, err))
		}
	}
	var files []string
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return FileError("read", name, err)
		case name != root && matchesTail(patterns, filepath.ToSlash(name)):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

func matchesTail(patterns []string, name string) bool {
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		for _, pattern := range patterns {
			if matched, _ := path.Match(pattern, name); matched {
				return true
			}
		}
	}
	return false
}
