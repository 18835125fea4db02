package stdlib

import (
	"maps"
	"slices"
	"time"

	"github.com/weir-epl/weir/stdlib/memstore"
	"github.com/weir-epl/weir/stdlib/timepattern"
	"github.com/weir-epl/weir/vm/plugin"
	"github.com/weir-epl/weir/vm/value"
)

// The methods in this file implement plugin.Coder.

// noChunks is part of the state of a plug-in that makes none.
type noChunks struct{}

func (noChunks) CodeChunk(c *value.Codec, _ plugin.Chunk) plugin.Chunk {
	c.Require(false, "a chunk")
	return nil
}

func (s *storeState) archive(c *value.Codec) memstore.Archive {
	return memstore.Archive{Codec: c, Storage: s.Storage, Extra: func(t *memstore.Table) {
		value.CodeList(c, s.exposed[t], func(e exposure) exposure {
			if e = (exposure{c.Bool(e.persisted), c.Text(e.displayName), c.Text(e.description)}); c.Restoring() {
				s.views.withdraw(e.nameOf(t))
				c.Check(s.expose(t, e))
			}
			return e
		})
	}}
}

func (s *storeState) CodeState(c *value.Codec, whole bool) {
	s.lastRequest.Store(c.Int(s.lastRequest.Load()))
	s.archive(c).Stores(whole)
}

func (s *storeState) CodeChunk(c *value.Codec, data plugin.Chunk) plugin.Chunk {
	return s.archive(c).Chunk(data)
}

func (s *viewState) CodeState(c *value.Codec, whole bool) {
	if whole {
		value.CodeList(c, slices.Collect(maps.Values(s.published)), func(v *publishedView) *publishedView { return s.view(c, v) })
	}
}

func (s *viewState) CodeChunk(c *value.Codec, data plugin.Chunk) plugin.Chunk {
	v, _ := data.(*publishedView)
	return s.view(c, v)
}

func (s *viewState) view(c *value.Codec, v *publishedView) *publishedView {
	texts := func(list []string) []string { return value.CodeList(c, list, c.Text) }
	return value.CodeShared(c, v, func() *publishedView {
		if c.Restoring() {
			v = &publishedView{}
		}
		h := v.head
		coded := &publishedView{
			head: DataView{
				Name: c.Text(h.Name), DisplayName: c.Text(h.DisplayName), Description: c.Text(h.Description),
				Fields: texts(h.Fields), Types: texts(h.Types), Keys: texts(h.Keys),
			},
			rows: value.CodeMap(c, v.rows, c.Int, texts),
		}
		if c.Bool(s.published[h.Name] == v) && c.Restoring() {
			s.withdraw(coded.head.Name)
			s.publish(coded)
		}
		return coded
	})
}

// CodeState keeps the origin of getMicroTime, so that its readings go on rising.
func (s *timeState) CodeState(c *value.Codec, _ bool) {
	if started := c.Int(s.started.UnixNano()); c.Restoring() {
		s.started = time.Now().Add(-max(time.Since(time.Unix(0, started)), 0))
	}
}

func (s *timeState) CodeChunk(c *value.Codec, data plugin.Chunk) plugin.Chunk {
	compiled, _ := data.(compiledPattern)
	var err error
	compiled.text = c.Text(compiled.text)
	compiled.pattern, err = s.patterns.get(compiled.text, timepattern.Compile)
	c.Require(err == nil, "a time pattern")
	if c.Bool(compiled.zone == s.local) {
		compiled.zone = s.local
	} else {
		compiled.zone, err = s.zones.get(c.Text(compiled.zone.String()), timepattern.Zone)
		c.Check(err)
	}
	return compiled
}

func (s managementState) CodeState(c *value.Codec, whole bool) {
	if !whole {
		return
	}
	if values := value.CodeMap(c, s.All(), c.Text, c.Text); c.Restoring() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.values = values
	}
}

// CodeState tells the embedder again, as a replay does.
func (s *startupState) CodeState(c *value.Codec, whole bool) {
	if whole && c.Bool(s.done.Load()) && c.Restoring() {
		s.announce()
	}
}
