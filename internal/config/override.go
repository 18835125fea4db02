package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/weir-epl/weir/internal/sources"
)

// override copies the settings that the command line gives over those of the files.
func (c *Config) override(to, from reflect.Value, f field) (err error) {
	if from.IsZero() {
		return nil
	}
	switch kind := to.Kind(); {
	case isSection(to):
		for member, v := range to.Fields() {
			err = errors.Join(err, c.override(v, from.FieldByIndex(member.Index), f.child(member.Tag.Get("yaml"), member.Tag)))
		}
	case kind == reflect.Map:
		for key, v := range from.Seq2() {
			updateEntry(to, key, func(entry reflect.Value) {
				err = errors.Join(err, c.override(entry, v, f.child(key.String(), "")))
			})
		}
	case kind == reflect.Slice:
		to.Set(reflect.AppendSlice(to, from))
	default:
		name := f.key[strings.LastIndexByte(f.key, '.')+1:]
		if err := f.allows(reflect.Indirect(from)); err != nil {
			return sources.UsageError(fmt.Sprintf("option %s: %v", name, err))
		}
		if _, inFile := c.origins[f.key]; inFile {
			c.notef("Option %s: overridden on the command line", name)
		}
		to.Set(from)
	}
	return err
}

// updateEntry lets fn change a map's entry, which starts as zero if it is new.
func updateEntry(m, key reflect.Value, fn func(entry reflect.Value)) {
	if m.IsNil() {
		m.Set(reflect.MakeMap(m.Type()))
	}
	entry := reflect.New(m.Type().Elem()).Elem()
	if earlier := m.MapIndex(key); earlier.IsValid() {
		entry.Set(earlier)
	}
	fn(entry)
	m.SetMapIndex(key, entry)
}
