package location

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/weir-epl/weir/internal/history"
	"github.com/weir-epl/weir/internal/sources"
)

// The statements. The Query API takes no line breaks in them, and all that varies is a parameter.
const (
	writeRunCypher = "MERGE (r:WeirRun {id: $id}) SET r += $properties " +
		"MERGE (r)-[:HAS_PART]->(p:WeirPart {name: $part}) SET p.text = $text " +
		"WITH r OPTIONAL MATCH (earlier:WeirRun {id: $parent}) " +
		"FOREACH (found IN CASE WHEN earlier IS NULL THEN [] ELSE [earlier] END | MERGE (r)-[:FOLLOWS]->(found)) " +
		"RETURN r.id"
	writePartCypher = "MATCH (r:WeirRun {id: $id}) MERGE (r)-[:HAS_PART]->(p:WeirPart {name: $part}) SET p.text = $text RETURN r.id"
	readCypher      = "MATCH (:WeirRun {id: $id})-[:HAS_PART]->(p:WeirPart {name: $part}) RETURN p.text"
	listCypher      = "MATCH (:WeirRun)-[:HAS_PART]->(p:WeirPart {name: $part}) RETURN p.text"
	deleteCypher    = "MATCH (r:WeirRun {id: $id}) OPTIONAL MATCH (r)-[:HAS_PART]->(p:WeirPart) DETACH DELETE p, r"
)

// maxReplySize is room for the largest part with much of it escaped.
const maxReplySize = 4 * history.MaxPartSize

// neo4j has a node for each run, and one for each of its parts.
type neo4j struct {
	name, endpoint string
	user, password string
	transport      *http.Transport // which, unlike a client, follows no redirect
}

func newNeo4j(u *url.URL, password string) (history.Location, error) {
	database := cmp.Or(strings.Trim(u.Path, "/"), "neo4j")
	if strings.Contains(database, "/") || strings.HasPrefix(database, ".") {
		return nil, sources.UsageError("the path of a Neo4j location is the name of the database alone, as in neo4j+https://USER@HOST:7473/neo4j")
	}
	scheme, port := "https", "7473"
	if u.Scheme == "neo4j+http" {
		scheme, port = "http", "7474"
	}
	host := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return &neo4j{
		name:     u.Scheme + "://" + host + "/" + database,
		endpoint: (&url.URL{Scheme: scheme, Host: host, Path: "/db/" + database + "/query/v2"}).String(),
		user:     cmp.Or(u.User.Username(), "neo4j"), password: password,
		transport: &http.Transport{IdleConnTimeout: time.Minute},
	}, nil
}

func (n *neo4j) String() string { return n.name }

// query runs a statement that returns at most one column, of strings.
func (n *neo4j) query(ctx context.Context, statement string, parameters map[string]any) (column []string, err error) {
	body, err := json.Marshal(map[string]any{"statement": statement, "parameters": parameters})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if n.password != "" {
		request.SetBasicAuth(n.user, n.password)
	}
	response, err := n.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Neo4j at %s: %w", n, err)
	}
	defer func() { _ = response.Body.Close() }()
	var reply struct {
		Data   *struct{ Values [][]string }
		Errors []struct{ Code, Message string }
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxReplySize)).Decode(&reply)
	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("%s refused the user %.100q; give the password in %s", n, n.user, PasswordVariable)
	case len(reply.Errors) > 0: // a reply is streamed, so an error can follow a good status
		return nil, fmt.Errorf("%s answered %.100s: %.500q", n, reply.Errors[0].Code, reply.Errors[0].Message)
	case err != nil || response.StatusCode/100 != 2 || reply.Data == nil:
		return nil, fmt.Errorf("%s answered %q, and not as Neo4j's Query API does", n, response.Status)
	}
	for _, row := range reply.Data.Values {
		column = append(column, row...)
	}
	return column, nil
}

func (n *neo4j) Runs(ctx context.Context) (runs []json.RawMessage, err error) {
	texts, err := n.query(ctx, listCypher, map[string]any{"part": history.RunPart})
	for _, text := range texts {
		runs = append(runs, json.RawMessage(text))
	}
	return runs, err
}

func (n *neo4j) Read(ctx context.Context, id, part string) ([]byte, error) {
	texts, err := n.query(ctx, readCypher, map[string]any{"id": id, "part": part})
	if len(texts) == 0 {
		return nil, cmp.Or(err, history.ErrNotFound)
	}
	return []byte(texts[0]), nil
}

func (n *neo4j) Write(ctx context.Context, id, part string, text []byte) error {
	statement, parameters := writePartCypher, map[string]any{"id": id, "part": part, "text": string(text)}
	if part == history.RunPart {
		run, _ := history.ParseRun(text)
		statement, parameters["parent"] = writeRunCypher, cmp.Or(run.Parent, &history.Parent{}).ID
		parameters["properties"] = map[string]any{
			"name": run.Name, "command": run.Command, "host": run.Host, "outcome": run.Outcome,
			"start": run.Start, "updated": run.Updated, "received": run.Latest.Received,
		}
	}
	written, err := n.query(ctx, statement, parameters)
	if err == nil && len(written) == 0 {
		return errNoRun(id)
	}
	return err
}

func (n *neo4j) Delete(ctx context.Context, id string) error {
	_, err := n.query(ctx, deleteCypher, map[string]any{"id": id})
	return err
}
