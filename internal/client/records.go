package client

import "bytes"

// counter counts the events in lines of output. A table's header is not one, and a row can have line breaks in quotes.
type counter struct {
	table, pastHeader, inQuotes bool
	events                      int64
}

// take counts whole lines until there have been so many events, and returns those lines.
func (c *counter) take(lines []byte, limit int64) []byte {
	end := 0
	for line := range bytes.Lines(lines) {
		if c.events == limit {
			break
		}
		end += len(line)
		if c.table && bytes.Count(line, []byte{'"'})%2 == 1 {
			c.inQuotes = !c.inQuotes
		}
		switch {
		case c.inQuotes || line[len(line)-1] != '\n':
		case c.table && !c.pastHeader:
			c.pastHeader = true
		default:
			c.events++
		}
	}
	return lines[:end]
}
