package sources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir-epl/weir/internal/mapping"
)

// FormatOf returns the format of events that a file's name stands for, or "".
func FormatOf(name string) (format mapping.Format) {
	_ = format.UnmarshalText([]byte(strings.TrimPrefix(Ext(name), "."))) // which leaves it alone if unknown
	return format
}

// InputFlags say how to read event files.
type InputFlags struct {
	Format          mapping.Format `placeholder:"evt|jsonl|csv|tsv" help:"The format of stdin, and of any input whose name does not show it. The default is evt."`
	mapping.Options `embed:""`
}

// FormatOf returns the format that a file is read in.
func (f *InputFlags) FormatOf(name string) mapping.Format {
	return cmp.Or(FormatOf(name), f.Format, mapping.Text)
}

// Check refuses a flag that would mean nothing for these files.
func (f *InputFlags) Check(files []*EventFile) error {
	used := func(test func(mapping.Format) bool) bool {
		return slices.ContainsFunc(files, func(file *EventFile) bool { return test(f.FormatOf(file.Name)) })
	}
	switch {
	case f.Format != "" && !used(func(format mapping.Format) bool { return format == f.Format }):
		return UsageError(fmt.Sprintf("--format %s applies to no input; it is for stdin, and for files whose names show no format", f.Format))
	case f.Type != "" && !used(mapping.Format.ByName):
		return UsageError("--type is for JSON and CSV input; on stdin, add --format jsonl or --format csv")
	}
	return nil
}
