// Package location has the places where a history can be kept: a folder, a weir server and Neo4j.
package location

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/sources"
)

// PasswordVariable holds the password of a Neo4j user or the token of a weir server, unless the URL does.
const PasswordVariable = "WEIR_HISTORY_PASSWORD"

const forms = "name a folder, weir://HOST:PORT or neo4j+https://USER@HOST:PORT/DATABASE"

// Open returns the location with the given name, and touches nothing yet.
func Open(name string) (history.Location, error) {
	location, _, err := open(name)
	return location, err
}

// open also returns the password in use.
func open(name string) (history.Location, string, error) {
	if name == "" {
		return nil, "", sources.UsageError("the history location is empty; " + forms)
	}
	if !strings.Contains(name, "://") {
		return checked{folder(name)}, "", nil
	}
	u, err := url.Parse(name)
	// The name is not repeated, since it can hold a password in any part.
	if err != nil || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" || strings.Contains(u.Path, "@") {
		return nil, "", sources.UsageError("the history location is not a plain URL; " + forms + ", and put a password in " + PasswordVariable)
	}
	given, _ := u.User.Password()
	password := cmp.Or(given, os.Getenv(PasswordVariable))
	var location history.Location
	switch u.Scheme {
	case "weir":
		location, err = newRemote(u, password)
	case "neo4j+http", "neo4j+https":
		location, err = newNeo4j(u, password)
	default:
		err = sources.UsageError(fmt.Sprintf("a history cannot be kept at a %.20s:// URL; %s", u.Scheme, forms))
	}
	if err != nil {
		return nil, "", err
	}
	return checked{location}, password, nil
}

// Record returns a recorder for the location that the settings name, or nil if they name none.
func Record(setup history.Setup) (*history.Recorder, error) {
	if setup.Location == "" {
		if setup.DataProfile {
			return nil, sources.UsageError("a data profile is part of the history; add --history LOCATION")
		}
		return nil, nil
	}
	location, password, err := open(setup.Location)
	if err != nil {
		return nil, err
	}
	setup.To, setup.Secrets = location, []string{password, os.Getenv(api.TokenVariable)}
	return history.NewRecorder(setup), nil
}

// checked keeps bad names from a location, and gives its missing parts one message.
type checked struct{ history.Location }

func (c checked) Read(ctx context.Context, id, part string) ([]byte, error) {
	if err := history.CheckNames(id, part); err != nil {
		return nil, err
	}
	text, err := c.Location.Read(ctx, id, part)
	if errors.Is(err, history.ErrNotFound) {
		return nil, fmt.Errorf("%s of run %s: %w", part, id, history.ErrNotFound)
	}
	return text, err
}

func (c checked) Write(ctx context.Context, id, part string, text []byte) error {
	if err := history.CheckNames(id, part); err != nil {
		return err
	}
	if part == history.RunPart && !isRun(id, text) {
		return fmt.Errorf("this %s is not that of run %s", part, id)
	}
	return c.Location.Write(ctx, id, part, text)
}

func (c checked) Delete(ctx context.Context, id string) error {
	if err := history.CheckNames(id); err != nil {
		return err
	}
	return c.Location.Delete(ctx, id)
}

func isRun(id string, text json.RawMessage) bool {
	run, ok := history.ParseRun(text)
	return ok && run.ID == id
}

func errNoRun(id string) error {
	return fmt.Errorf("run %s: %w; its %s must be written first", id, history.ErrNotFound, history.RunPart)
}
