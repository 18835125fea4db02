// Package logging writes log lines in Apama's format, and keeps a server's log files and levels.
package logging

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/lang/ir"
)

const (
	timeLayout = "2006-01-02 15:04:05.000"
	levelWidth = 5
)

// AppendLine appends a line such as "2027-01-05 09:00:01.250 INFO  [4711] - message", without its ending.
// The level is a word, since header lines have "#####" in its place. Further lines of the message start with a
// tab, so that none can pass for an entry of its own.
func AppendLine(buf []byte, at time.Time, level string, thread int, message string) []byte {
	buf = append(at.AppendFormat(buf, timeLayout), ' ')
	buf = append(buf, level...)
	for range levelWidth - len(level) {
		buf = append(buf, ' ')
	}
	buf = strconv.AppendInt(append(buf, " ["...), int64(thread), 10)
	buf = append(buf, "] - "...)
	for {
		i := strings.IndexFunc(message, movesCursor)
		if i < 0 {
			return append(buf, message...)
		}
		r, size := utf8.DecodeRuneInString(message[i:])
		buf, message = append(buf, message[:i]...), message[i+size:]
		switch {
		case r == '\n':
			buf = append(buf, "\n\t"...)
		case r != '\r' || !strings.HasPrefix(message, "\n"):
			quoted := strconv.QuoteRune(r)
			buf = append(buf, quoted[1:len(quoted)-1]...)
		}
	}
}

// movesCursor is true of what a terminal or a reader of lines could take for the start of a new line.
func movesCursor(r rune) bool {
	return r < ' ' && r != '\t' || r >= 0x7f && r <= 0x9f || r == '\u2028' || r == '\u2029'
}

// ParseLevel reads the name of a level, in any letter case.
func ParseLevel(name string) (correlator.Level, error) {
	level, ok := ir.LevelNamed(strings.ToUpper(name))
	if !ok {
		return 0, fmt.Errorf("unknown log level %q; use TRACE, DEBUG, INFO, WARN, ERROR, FATAL, CRIT or OFF", name)
	}
	return level, nil
}

// LevelFlag is a level as the value of a flag or a setting. The zero value is one that was not given.
type LevelFlag struct {
	level correlator.Level
	given bool
}

// UnmarshalText reads the name of a level.
func (f *LevelFlag) UnmarshalText(text []byte) (err error) {
	f.level, err = ParseLevel(string(text))
	f.given = err == nil
	return err
}

// Given reports whether it has a level.
func (f LevelFlag) Given() bool { return f.given }

// Or returns the level, or the fallback if none was given.
func (f LevelFlag) Or(fallback correlator.Level) correlator.Level {
	if f.given {
		return f.level
	}
	return fallback
}
