package file_test

import (
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-epl/weir/correlator"
	"github.com/weir-epl/weir/internal/api"
	"github.com/weir-epl/weir/internal/client"
	"github.com/weir-epl/weir/internal/connect"
	ct "github.com/weir-epl/weir/internal/connect/connecttest"
)

func between(from, to string) string {
	return fmt.Sprintf(`
connections:
	sources: [{name: in, transport: file, path: %s, type: In}]
	sinks: [{name: out, transport: file, path: %s, channels: [out]}]
`, from, to)
}

func convey(t *testing.T, from, to string, changes ...ct.Option) api.Endpoint {
	s := ct.Start(t, ct.Echo, between(from, to), changes...)
	source := s.Await("in", ct.In(api.Finished))
	require.NoError(t, s.Stop())
	return source
}

func TestEachFormatIsReadAndAppendedTo(t *testing.T) {
	for ending, c := range map[string]struct{ in, header, row string }{
		"evt":   {"In(x)\nIn(1,\"=k\")\n", "", `"out",Out(1,"=k",1)`},
		"jsonl": {"{}\n{\"n\":1,\"key\":\"=k\"}\n", "", `{"_type":"Out","_channel":"out","n":1,"key":"=k","count":1}`},
		"csv":   {"Key;N\r\n=k;1\r\nk;x\r\n", "_type,_channel,n,key,count\n", `Out,out,1,"'=k",1`},
	} {
		t.Run(ending, func(t *testing.T) {
			ct.InFolder(t)
			from, to := "in."+ending, "out."+ending
			ct.Write(t, from, c.in)
			source := convey(t, from, to)
			assert.Equal(t, [3]int64{1, int64(len(c.in)), 1}, [3]int64{source.Events, source.Bytes, source.Errors})
			assert.Regexp(t, "^"+from+`:\d: `, source.LastError)

			ct.Write(t, to, ct.Read(t, to)+"cut off")
			convey(t, from, to)
			assert.Equal(t, c.header+c.row+"\ncut off\n"+c.row+"\n", ct.Read(t, to))
		})
	}
}

func TestATableWithOtherColumnsIsLeftAlone(t *testing.T) {
	ct.InFolder(t)
	ct.Write(t, "in.evt", `In(1,"k")`)
	ct.Write(t, "out.csv", "a,b\n1,2\n")
	s := ct.Start(t, ct.Echo, between("in.evt", "out.csv"))
	s.Log.Await(t, "out.csv does not start with the columns")
	assert.Equal(t, "a,b\n1,2\n", ct.Read(t, "out.csv"))

	require.NoError(t, os.Rename("out.csv", "old.csv"))
	s.Await("out", ct.Carried(1))
	assert.Equal(t, "_type,_channel,n,key,count\nOut,out,1,k,1\n", ct.Read(t, "out.csv"))
}

func TestASourceWaitsForItsType(t *testing.T) {
	ct.InFolder(t)
	ct.Write(t, "in.jsonl", `{"n":1,"key":"k"}`)
	s := ct.Start(t, "event Other {}", between("in.jsonl", "out.evt"))
	assert.Contains(t, s.Await("in", ct.In(api.Retrying)).LastError, "unknown event type")

	server, err := url.Parse(s.URL)
	require.NoError(t, err)
	port, err := strconv.Atoi(server.Port())
	require.NoError(t, err)
	c := client.New(client.Config{Port: port})
	defer c.Close()
	require.NoError(t, c.Inject(t.Context(), correlator.Source{Name: "echo.mon", Data: []byte(ct.Echo)}))
	s.Await("out", ct.Carried(1))
}

func TestWithDataAFileIsReadOnce(t *testing.T) {
	ct.InFolder(t)
	for _, lines := range []string{"In(1,\"k\")\n", "In(1,\"k\")\nIn(2,\"k\")\n", "In(3,\"k\")\n"} {
		ct.Write(t, "in.evt", lines)
		assert.EqualValues(t, 1, convey(t, "in.evt", "out.evt", ct.Data("data")).Events)
	}
	assert.Equal(t, `"out",Out(1,"k",1)`+"\n"+`"out",Out(2,"k",2)`+"\n"+`"out",Out(3,"k",3)`+"\n", ct.Read(t, "out.evt"))
}

func TestEachRecordOfALongLineIsReadOnce(t *testing.T) {
	const first, all = connect.BatchSize + 10, 3 * connect.BatchSize
	ct.InFolder(t)
	ct.Write(t, "in.json", "["+strings.Join(ct.Numbered(ct.InJSON, 1, first), ",")+"]")
	assert.EqualValues(t, first, convey(t, "in.json", "out.evt", ct.Data("data")).Events)

	ct.Write(t, "in.json", "["+strings.Join(ct.Numbered(ct.InJSON, 1, all), ","))
	assert.Contains(t, convey(t, "in.json", "out.evt", ct.Data("data")).LastError, "may have been cut short")
	assert.Equal(t, ct.Numbered(`"out",Out(%[1]d,"k",%[1]d)`, 1, all), strings.Fields(ct.Read(t, "out.evt")))
}

func TestInputAfterARestartHasThePresentTime(t *testing.T) {
	const program = `event In { float written; }
		monitor M { action onload() { on all In() as e { emit (currentTime >= e.written).toString() to "out"; } } }`
	ct.InFolder(t)
	for range 5 {
		time.Sleep(2 * time.Millisecond) // the clock counts whole ones
		ct.Write(t, "in.evt", fmt.Sprintf("In(%.3f)", float64(time.Now().UnixMilli())/1000))
		s := ct.Start(t, program, between("in.evt", "out.evt"), ct.Data("data"))
		s.Await("in", ct.In(api.Finished))
		require.NoError(t, s.Stop())
	}
	assert.Equal(t, strings.Repeat(`"out",true`+"\n", 5), ct.Read(t, "out.evt"))
}

func TestAnotherFileWithTheSameStartIsNotSkipped(t *testing.T) {
	ct.InFolder(t)
	ct.Write(t, "in.evt", "In(1,\"k\")\nIn(2,\"k\")\n")
	convey(t, "in.evt", "out.evt", ct.Data("data"))
	for _, lines := range []string{"In(1,\"k\")\nIn(5,\"k\")\nIn(6,\"k\")\n", "In(1,\"k\")\n"} {
		ct.Write(t, "in.evt", lines)
		s := ct.Start(t, ct.Echo, between("in.evt", "out.evt"), ct.Data("data"))
		source := s.Await("in", ct.In(api.Retrying))
		assert.Contains(t, source.LastError, "its first 2 records are not the same")
		assert.Zero(t, source.Events)
		require.NoError(t, s.Stop())
	}
}
