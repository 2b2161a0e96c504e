package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"holdup/internal/format"
)

func TestCtrlCSkipsOnlyTheDownloads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	program := compile(t, filepath.Join(dir, "app"), "gcc", "testdata/coverage/plugin.c", "-DWORK=work", "-Wl,--build-id,--strip-debug")
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	recorder := exec.CommandContext(t.Context(), "holdup", "record", "-o", dir+"/trace", "--", program)
	recorder.Env = append(os.Environ(), "DEBUGINFOD_URLS="+silent.URL, "DEBUGINFOD_CACHE_PATH="+dir)
	pipe, err := recorder.StderrPipe()
	check(t, err)
	check(t, recorder.Start())
	notices := bufio.NewReader(pipe)
	first, _ := notices.ReadString('\n')
	time.Sleep(time.Second) // From then on, Ctrl-C would stop the packing.
	check(t, recorder.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(notices)
	check(t, recorder.Wait())

	if !strings.Contains(first, "the debug information of app; Ctrl-C skips") || !strings.Contains(string(rest), "skipped the downloads") {
		t.Errorf("holdup said:\n%s%s", first, rest)
	}
	if streams, _ := format.Streams(dir + "/trace"); len(streams) != 1 || filepath.Ext(streams[0]) != format.PackedSuffix {
		t.Errorf("the streams are %q", streams)
	}
	if r := reportOf(t, dir+"/trace"); !r.Complete || r.Profile[0].Function != "work" {
		t.Errorf("the profile is %v, with the warnings %q", r.Profile, r.Warnings)
	}
}
