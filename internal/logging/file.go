package logging

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// The names of the standard streams, where a log file's name is expected.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

const tagTimeLayout = "2006-01-02_15:04:05"

// FileName fills in the tags of a log file's name: ${START_TIME}, ${ROTATION_TIME}, ${PID}, and ${ID}, which is the
// lowest number from firstID up that names no file. It also returns that number.
func FileName(pattern string, start time.Time, firstID int) (name string, id int) {
	named := strings.NewReplacer(
		"${START_TIME}", start.Format(tagTimeLayout),
		"${ROTATION_TIME}", time.Now().Format(tagTimeLayout),
		"${PID}", strconv.Itoa(os.Getpid()),
	).Replace(pattern)
	for id = firstID; ; id++ {
		name = strings.ReplaceAll(named, "${ID}", fmt.Sprintf("%03d", id))
		if _, err := os.Lstat(name); err != nil || name == named {
			return name, id
		}
	}
}

// destination is a log file or a standard stream.
type destination struct {
	to      io.Writer
	file    *os.File // nil for a stream
	name    string
	id      int
	failing bool
}

// open switches to the named file. On an error the destination stays as it was.
func (d *destination) open(name string, id int, truncate bool) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if truncate {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(name, flags, 0o640) //nolint:gosec // a group may collect the logs
	if err != nil {
		return fmt.Errorf("cannot open the log file: %w", err)
	}
	err = d.close()
	d.to, d.file, d.name, d.id = file, file, name, id
	return err
}

func (d *destination) close() error {
	if d.file == nil {
		return nil
	}
	return d.file.Close()
}
