package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir-epl/weir/internal/redact"
)

func TestArguments(t *testing.T) {
	for given, want := range map[string]string{
		"weir -Da=1 -D b=2=3 --property c=4 --property=d=5 --name=x e=f.mon": "weir -Da=*** -D b=*** --property c=*** --property=d=*** --name=x e=f.mon",
		"-vDa=1 -vD b=2 -Dc=3 d=e.mon":                                       "-vDa=*** -vD b=*** -Dc=*** d=e.mon",
		"--history=neo4j+http://me:a/b@c@host/db nats://token@host":          "--history=neo4j+http://***@host/db nats://***@host",
		"https://host/path?api_key=k&page=2":                                 "https://host/path?api_key=***&page=2",
	} {
		assert.Equal(t, want, strings.Join(redact.Arguments(strings.Fields(given)), " "))
	}
}

func TestScrubber(t *testing.T) {
	s := redact.NewScrubber(map[string]string{"site": "north", "dbPassword": `a"b`, "long": "received", "none": "", "apiKey": ""}, "", "hunter2")
	assert.Equal(t, `north *** E("***") *** mqtt://me:***@host`, s.Text(`north a"b E("a\"b") hunter2 mqtt://me:p@ss@host`))
	assert.Equal(t, `{"received":["***","x …","north"]}`, string(s.JSON([]byte(`{"received":["received","x hunt…","north"]}`), "…")))
}

func TestSparedKeysKeepTheirValues(t *testing.T) {
	s := redact.NewScrubber(map[string]string{"day": "2027-01-02"})
	assert.Equal(t, `{"at":"2027-01-02T15:04:05Z","text":"\"at\":\"***\""}`,
		string(s.JSON([]byte(`{"at":"2027-01-02T15:04:05Z","text":"\"at\":\"2027-01-02\""}`), "…", "at")))
}
