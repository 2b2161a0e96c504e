package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"holdup/internal/whatif"
)

// untilAsleep keeps a client from sending a request that the server would find without waiting.
func untilAsleep(t *testing.T, pid int) {
	t.Helper()
	for status := []byte(nil); !strings.Contains(string(status), ") S "); time.Sleep(time.Millisecond) {
		var err error
		status, err = os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		check(t, err)
	}
}

func TestServerWithAClientOutsideTheRecordingHasAThroughput(t *testing.T) {
	program := compile(t, filepath.Join(t.TempDir(), "server"), "gcc", "testdata/planted/server.c", "-O1")
	for _, call := range []string{"read", "poll"} {
		dir := t.TempDir()
		trace := filepath.Join(dir, "trace")
		server := exec.CommandContext(t.Context(), "holdup", "record", "-o", trace, "--", program, call, dir)
		printed, err := server.StdoutPipe()
		check(t, err)
		check(t, server.Start())
		var pid int
		_, err = fmt.Fscan(printed, &pid)
		check(t, err)

		client, err := net.Dial("unix", filepath.Join(dir, "server.socket"))
		check(t, err)
		for range 5 {
			untilAsleep(t, pid)
			_, err = client.Write([]byte{0})
			check(t, err)
			_, err = client.Read([]byte{0})
			check(t, err)
		}
		check(t, client.Close())
		check(t, server.Wait())

		var answer whatif.Answer
		check(t, json.Unmarshal(output(t, "holdup", "whatif", "--json", "--cut", "answer=50%", trace), &answer))
		if r := reportOf(t, trace); r.Requests == nil || answer.Requests == nil || answer.Requests.Throughput <= 1 {
			t.Errorf("with %s, the report's requests are %+v, and whatif's %+v", call, r.Requests, answer.Requests)
		}
	}
}
