package value

import "unsafe"

// Keep returns text as a string of its own, for readers of other formats. As in ParseEvent, short strings that
// repeat share their storage.
func (p *Parser) Keep(text []byte) string {
	if p.cache == nil {
		p.cache = newEventCache()
	}
	return p.keep(unsafe.String(unsafe.SliceData(text), len(text)))
}
