package daemon

import "fmt"

// showConsoleLink goes round the log, which is also kept in files and in the history, and is shown to followers.
func (d *daemon) showConsoleLink() {
	if d.options.ConsoleLink != nil {
		_, _ = fmt.Fprintln(d.options.ConsoleLink, "Console:", d.server.ConsoleLink())
	}
}
