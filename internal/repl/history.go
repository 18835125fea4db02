package repl

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
)

// history is the file of past entries, one to a line. Each is appended at once, so that sessions which run side by
// side, or are killed, lose none.
type history struct{ path string }

const (
	historyName = ".weir_history"
	// Entries can hold whatever a production system does.
	historyMode = 0o600
)

// openHistory gives the editor the past entries, and drops the oldest from a file that has grown long.
func openHistory(editor *liner.State) (*history, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	h := &history{filepath.Join(home, historyName)}
	data, err := os.ReadFile(h.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	recent := lines[max(0, len(lines)-liner.HistoryLimit):]
	for _, line := range recent {
		editor.AppendHistory(line)
	}
	if len(lines) > 2*liner.HistoryLimit {
		return h, os.WriteFile(h.path, []byte(strings.Join(recent, "\n")+"\n"), historyMode)
	}
	return h, nil
}

func (h *history) add(line string) error {
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, historyMode)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() && info.Mode().Perm() != historyMode {
		err = file.Chmod(historyMode)
	}
	if err == nil {
		_, err = file.WriteString(line + "\n")
	}
	return errors.Join(err, file.Close())
}
