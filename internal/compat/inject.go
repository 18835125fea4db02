package compat

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/sources"
	"github.com/weir-epl/weir/parser"
	"github.com/weir-epl/weir/stdlib"
)

const (
	noJava = "weir has no Java"
	noCDP  = "deployment packages are a closed format; use the EPL source"
)

type injectCommand struct {
	remote
	hashes bool
}

func (c *injectCommand) flags() []option {
	return c.with(
		toggle("-s --hashes", "Print each file's MD5 hash, and inject nothing.", &c.hashes),
		utf8Flag(), refused("-j --java", noJava), refused("-c --cdp", noCDP),
	)
}

func (c *injectCommand) run(ctx context.Context, tool string, operands []string) error {
	var files []correlator.Source
	for _, name := range orStdin(operands) {
		file, ok := standIn(name)
		if !ok || c.hashes {
			var err error
			if file, err = readSource(name); err != nil {
				return err
			}
		}
		files = append(files, file)
	}
	if c.hashes {
		return printHashes(files)
	}
	target := c.dial(tool)
	for _, file := range files {
		if err := target.Inject(ctx, file); err != nil {
			return fmt.Errorf("%s was not injected:\n%w", file.Name, err)
		}
		c.reportf("Injected %s", file.Name)
	}
	return nil
}

func printHashes(files []correlator.Source) error {
	for _, file := range files {
		if err := printf("%x %s\n", md5.Sum(file.Data), file.Name); err != nil {
			return err
		}
	}
	return nil
}

// standIn returns the part of the standard library that takes the place of a file under $APAMA_HOME/monitors.
func standIn(name string) (correlator.Source, bool) {
	library, known := stdlib.VendorFile(name)
	return correlator.Source{Name: name, Library: library}, known && within(os.Getenv("APAMA_HOME")+"/monitors", name)
}

// readSource takes a file of any name. It stops just past the size limit, which the parser then reports.
func readSource(name string) (correlator.Source, error) {
	switch sources.Ext(name) {
	case ".jar":
		return correlator.Source{}, fmt.Errorf("%s cannot be loaded: %s", name, noJava)
	case ".cdp":
		return correlator.Source{}, fmt.Errorf("%s cannot be loaded: %s", name, noCDP)
	}
	file, err := open(name)
	if name == stdinOperand {
		name = sources.StdinName
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, parser.MaxSourceSize+1))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return correlator.Source{}, sources.FileError("read", name, err)
	}
	return correlator.Source{Name: name, Data: data}, nil
}
