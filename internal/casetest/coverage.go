package casetest

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/diag"
	"github.com/weir-epl/weir/vm/compile"
)

// Coverage gathers which statements have run, over any number of cases that run one at a time. Sources with the
// same name and text count as one file.
type Coverage struct {
	files  []*coveredFile
	byText map[sourceKey]*coveredFile
}

type sourceKey struct{ name, text string }

type coveredFile struct {
	name, inCase string
	statements   map[diag.Pos]*statement
}

type statement struct {
	line int
	ran  atomic.Bool
}

// FileCoverage lists the lines of one source on which a statement starts. A line is covered if all of them ran.
type FileCoverage struct {
	File string `json:"file"`
	// Case is the first case that has the source as a section. It is empty for one of Options.Program.
	Case    string `json:"case,omitempty"`
	Covered []int  `json:"covered"`
	Missed  []int  `json:"missed"`
}

// watch returns the compiler's hook for the sources of one case, which leaves the standard library out.
func (c *Coverage) watch(path string, program, all []correlator.Source) compile.Cover {
	if c.byText == nil {
		c.byText = map[sourceKey]*coveredFile{}
	}
	byName := map[string]*coveredFile{}
	for i, source := range all {
		key := sourceKey{source.Name, string(source.Data)}
		if c.byText[key] == nil {
			file := &coveredFile{name: source.Name, statements: map[diag.Pos]*statement{}}
			if i >= len(program) {
				file.inCase = path
			}
			c.files, c.byText[key] = append(c.files, file), file
		}
		byName[source.Name] = c.byText[key]
	}
	return func(source *diag.Source, at diag.Pos) *atomic.Bool {
		file := byName[source.Name]
		if file == nil {
			return nil
		}
		if file.statements[at] == nil {
			file.statements[at] = &statement{line: source.Line(at)}
		}
		return &file.statements[at].ran
	}
}

// Files reports on the sources that have statements, in the order in which they were first loaded.
func (c *Coverage) Files() []FileCoverage {
	var report []FileCoverage
	for _, file := range c.files {
		missed := map[int]bool{}
		for _, s := range file.statements {
			missed[s.line] = missed[s.line] || !s.ran.Load()
		}
		if len(missed) == 0 {
			continue
		}
		f := FileCoverage{File: file.name, Case: file.inCase, Covered: []int{}, Missed: []int{}}
		for _, line := range slices.Sorted(maps.Keys(missed)) {
			if missed[line] {
				f.Missed = append(f.Missed, line)
			} else {
				f.Covered = append(f.Covered, line)
			}
		}
		report = append(report, f)
	}
	return report
}

// Summary writes a line for each file, with its missed lines, and then the total.
func Summary(files []FileCoverage) []byte {
	var text []byte
	covered, missed := 0, 0
	for _, f := range files {
		covered, missed = covered+len(f.Covered), missed+len(f.Missed)
		text = appendShare(text, len(f.Covered), len(f.Missed), f.File)
		if f.Case != "" {
			text = fmt.Appendf(text, " in %s", f.Case)
		}
		if len(f.Missed) > 0 {
			text = appendRanges(append(text, "; missed "...), f.Missed)
		}
		text = append(text, '\n')
	}
	if covered+missed == 0 {
		return []byte("no statements to cover\n")
	}
	return appendShare(text, covered, missed, "in all\n")
}

// appendShare rounds down, so that 100% means every line.
func appendShare(text []byte, covered, missed int, what string) []byte {
	permille := 1000 * covered / (covered + missed)
	return fmt.Appendf(text, "%3d.%d%%  %d of %d lines  %s", permille/10, permille%10, covered, covered+missed, what)
}

func appendRanges(text []byte, lines []int) []byte {
	for i, line := range lines {
		switch {
		case i == 0:
			text = fmt.Append(text, line)
		case lines[i-1] != line-1:
			text = fmt.Appendf(text, ", %d", line)
		case i == len(lines)-1 || lines[i+1] != line+1:
			text = fmt.Appendf(text, "-%d", line)
		}
	}
	return text
}

// LCOV writes a tracefile. It leaves out the sections of cases, which other tools could not open.
func LCOV(files []FileCoverage) []byte {
	var text []byte
	for _, f := range files {
		if f.Case != "" {
			continue
		}
		text = fmt.Appendf(text, "SF:%s\n", f.File)
		for _, line := range slices.Sorted(slices.Values(slices.Concat(f.Covered, f.Missed))) {
			runs := 0
			if _, ran := slices.BinarySearch(f.Covered, line); ran {
				runs = 1
			}
			text = fmt.Appendf(text, "DA:%d,%d\n", line, runs)
		}
		text = fmt.Appendf(text, "LF:%d\nLH:%d\nend_of_record\n", len(f.Covered)+len(f.Missed), len(f.Covered))
	}
	return text
}
