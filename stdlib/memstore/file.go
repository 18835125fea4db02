package memstore

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.etcd.io/bbolt"

	"github.com/weir-epl/weir/lang/types"
	"github.com/weir-epl/weir/vm/value"
)

// A store's file is a bbolt database:
//
//	"memorystore"      "format"       formatVersion
//	"table:" + name    "schema"       Schema, in JSON
//	                   hash of a key  the key and the text of each field, as a JSON array
//
// Keys are hashed because bbolt takes neither empty nor long ones. The file is open only during an operation,
// so nothing is left to close.
const (
	formatVersion = "1"
	headBucket    = "memorystore"
	formatKey     = "format"
	tablePrefix   = "table:"
	schemaKey     = "schema"

	lockTimeout = 5 * time.Second
	fileMode    = 0o600
)

type file struct {
	path     string
	readOnly bool
	observe  Observer
}

func (f *file) same(other *file) bool {
	if f == nil || other == nil {
		return f == other
	}
	return f.path == other.path && f.readOnly == other.readOnly
}

// outcome is what an operation on the file found. It is all that a replay needs.
type outcome struct {
	Problem string     `json:",omitempty"`
	Schema  *Schema    `json:",omitempty"`
	Rows    [][]string `json:",omitempty"`
}

type access uint8

const (
	reading access = iota
	writing
	creating
)

// transact runs an operation as one transaction, and as one reading of the outside world.
func (f *file) transact(how access, operation func(*bbolt.Tx, *outcome) error) (found outcome, err error) {
	text := f.observe("MemoryStore file", func() string {
		var o outcome
		if err := f.open(how, func(tx *bbolt.Tx) error { return operation(tx, &o) }); err != nil {
			o = outcome{Problem: err.Error()}
		}
		text, _ := json.Marshal(o) // strings alone cannot fail
		return string(text)
	})
	if err = json.Unmarshal([]byte(text), &found); err == nil && found.Problem != "" {
		err = fmt.Errorf("cannot use the store file %q: %s", f.path, found.Problem)
	}
	return found, err
}

func (f *file) open(how access, operation func(*bbolt.Tx) error) error {
	db, err := bbolt.Open(f.path, fileMode, &bbolt.Options{
		Timeout: lockTimeout, ReadOnly: how == reading,
		OpenFile: func(path string, flags int, mode os.FileMode) (*os.File, error) {
			if how != creating {
				flags &^= os.O_CREATE
			}
			return os.OpenFile(path, flags, mode)
		},
	})
	if err != nil {
		return err
	}
	run := db.Update
	if how == reading {
		run = db.View
	}
	err = run(func(tx *bbolt.Tx) error {
		if err := checkFormat(tx); err != nil {
			return err
		}
		return operation(tx)
	})
	return errors.Join(err, db.Close())
}

// checkFormat also marks a new, empty database as a store.
func checkFormat(tx *bbolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil && tx.Writable() {
		head, err := tx.CreateBucket([]byte(headBucket))
		if err != nil {
			return err
		}
		return head.Put([]byte(formatKey), []byte(formatVersion))
	}
	head := tx.Bucket([]byte(headBucket))
	if head == nil {
		return errors.New("it is not a MemoryStore file")
	}
	if version := string(head.Get([]byte(formatKey))); version != formatVersion {
		return fmt.Errorf("it has format %q, and this version of weir reads format %q", version, formatVersion)
	}
	return nil
}

func (f *file) prepare(create bool) error {
	how := writing
	if create {
		how = creating
	} else if f.readOnly {
		how = reading
	}
	_, err := f.transact(how, func(*bbolt.Tx, *outcome) error { return nil })
	return err
}

// load fills a new table from the file.
func (f *file) load(t *Table) error {
	found, err := f.transact(reading, func(tx *bbolt.Tx, o *outcome) error {
		bucket := tx.Bucket([]byte(tablePrefix + t.Name))
		if bucket == nil {
			return nil
		}
		return bucket.ForEach(func(key, data []byte) error {
			if string(key) == schemaKey {
				return json.Unmarshal(data, &o.Schema)
			}
			o.Rows = append(o.Rows, nil)
			return json.Unmarshal(data, &o.Rows[len(o.Rows)-1])
		})
	})
	if err != nil {
		return err
	}
	if found.Schema != nil && !found.Schema.sameFields(t.Schema) {
		return fmt.Errorf("the table %q in %q has another schema: fields %q of types %q",
			t.Name, f.path, found.Schema.Fields, found.Schema.Types)
	}
	for _, line := range found.Rows {
		if err := t.decode(line); err != nil {
			return fmt.Errorf("the table %q in %q is damaged: %w", t.Name, f.path, err)
		}
	}
	if t.Schema.Views.Persistent {
		t.persisted = maps.Clone(t.rows)
	}
	return nil
}

func (t *Table) decode(line []string) (err error) {
	if len(line) != len(t.types)+1 {
		return fmt.Errorf("a row has %d values, not %d", len(line), len(t.types)+1)
	}
	var parser value.Parser
	values := make([]value.Value, len(t.types))
	for i, text := range line[1:] {
		switch t.types[i] {
		case types.String:
			values[i] = value.String(text)
		case types.Float:
			var f float64
			f, err = strconv.ParseFloat(text, 64)
			values[i] = value.Float(f)
		default:
			values[i], err = parser.Parse(t.types[i], text)
		}
		if err != nil {
			return err
		}
	}
	t.rows[line[0]] = &committed{values}
	return nil
}

func (t *Table) encode(key string, row *committed) []string {
	line := []string{key}
	for i, v := range row.values {
		if t.types[i] == types.Float { // with every digit that it needs to come back the same
			line = append(line, strconv.FormatFloat(v.Float(), 'g', -1, 64))
		} else {
			line = append(line, value.ToString(t.types[i], v))
		}
	}
	return line
}

func (f *file) save(all []changes) error {
	if f.readOnly {
		return fmt.Errorf("the store file %q was prepared as read-only", f.path)
	}
	_, err := f.transact(writing, func(tx *bbolt.Tx, _ *outcome) error {
		for _, c := range all {
			if err := c.write(tx); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (c changes) write(tx *bbolt.Tx) error {
	bucket, err := tx.CreateBucketIfNotExists([]byte(tablePrefix + c.table.Name))
	if err != nil {
		return err
	}
	keys := make(map[string]string, len(c.rows))
	for key := range c.rows {
		hash := sha256.Sum256([]byte(key))
		keys[string(hash[:])] = key
	}
	// bbolt splits pages only at the commit, so inserting out of order would take quadratic time.
	for _, hash := range slices.Sorted(maps.Keys(keys)) {
		if row := c.rows[keys[hash]]; row == nil {
			err = bucket.Delete([]byte(hash))
		} else {
			err = putJSON(bucket, hash, c.table.encode(keys[hash], row))
		}
		if err != nil {
			return err
		}
	}
	return putJSON(bucket, schemaKey, c.table.Schema)
}

func putJSON(bucket *bbolt.Bucket, key string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return bucket.Put([]byte(key), data)
}

// backup replaces the target in one step, so that a failure leaves an earlier backup whole.
func (f *file) backup(path string) error {
	_, err := f.transact(reading, func(tx *bbolt.Tx, _ *outcome) error {
		temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
		if err != nil {
			return err
		}
		_, err = tx.WriteTo(temp)
		if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
			err = os.Rename(temp.Name(), path)
		}
		if err != nil {
			return errors.Join(err, os.Remove(temp.Name()))
		}
		return nil
	})
	return err
}
