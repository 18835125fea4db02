package compat

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/sources"
)

type deleteCommand struct {
	remote
	deletion api.Deletion
	files    []string
	yes      bool
}

func (c *deleteCommand) flags() []option {
	return c.with(
		list("-f --file", "FILE", "Read names from a file, one a line.", &c.files),
		toggle("-F --force", "Also delete whatever uses them.", &c.deletion.Force),
		toggle("-k --kill", "End instances at once, without ondie or onunload.", &c.deletion.Kill),
		toggle("-a --all", "Delete everything. It asks first.", &c.deletion.All),
		toggle("-y --yes", "Do not ask.", &c.yes),
		utf8Flag(),
	)
}

func (c *deleteCommand) run(ctx context.Context, tool string, operands []string) (err error) {
	switch {
	case !c.deletion.All:
		c.deletion.Names, err = c.names(operands)
	case len(operands)+len(c.files) > 0:
		err = usagef("--all takes no names")
	case !c.yes:
		err = confirm()
	}
	if err != nil {
		return err
	}
	return c.dial(tool).Delete(ctx, c.deletion)
}

func (c *deleteCommand) names(operands []string) (names []string, err error) {
	if len(c.files) == 0 {
		operands = orStdin(operands)
	}
	for _, operand := range operands {
		if operand == stdinOperand {
			c.files = append(c.files, operand)
		} else {
			names = append(names, operand)
		}
	}
	for _, file := range c.files {
		listed, err := readWords(file)
		if err != nil {
			return nil, sources.FileError("read", file, err)
		}
		names = append(names, listed...)
	}
	return names, nil
}

func readWords(name string) (words []string, err error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	scanner := bufio.NewScanner(unicode.UTF8BOM.NewDecoder().Reader(file))
	for scanner.Split(bufio.ScanWords); scanner.Scan(); {
		words = append(words, scanner.Text())
	}
	return words, errors.Join(scanner.Err(), file.Close())
}

func confirm() error {
	fmt.Fprint(os.Stderr, "Delete all monitors and types? (y/n) ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was deleted; answer y, or pass --yes")
	}
	return nil
}
