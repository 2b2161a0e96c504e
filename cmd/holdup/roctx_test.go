package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	roctxKinds  = "push pop mark range_start range_stop thread_id device_label"
	roctxEvents = `1 push roctx "outer" 0
		1 push roctx "inner" 1
		1 mark roctx "a\n\"b\""
		1 mark roctx ""
		1 range_start roctx "across" 101
		2 push roctx "second thread" 0
		2 range_stop roctx 101
		2 pop roctx 0 0
		1 pop roctx 1 0
		1 pop roctx 0 0
		1 pop roctx 0 1
		1 range_stop roctx 999
		`
	roctxSDKEvents = roctxEvents + `1 thread_id true
		1 device_label agent 0x10 agent
		1 device_label device 0x3 card
		1 device_label stream 0x20 copies
		1 range_start roctx "into the pause" 102
		1 range_stop roctx 102
		1 range_start roctx "out of the pause" 103
		1 push roctx "out of the pause" 0
		1 range_stop roctx 103
		1 pop roctx 0 0
		1 mark roctx "resumed"
		1 range_start roctx "into the pause" 104
		1 range_stop roctx 104
		1 range_start roctx "out of the pause" 105
		1 push roctx "out of the pause" 0
		1 range_stop roctx 105
		1 pop roctx 0 0
		1 mark roctx "resumed"`
)

func TestLegacyROCTx(t *testing.T) {
	prepareProbe(t)
	t.Parallel()
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	check(t, os.WriteFile(at("versions"), []byte("ROCTX_4.1 { roctx*; };"), 0o600))
	library := buildMarked(t, at("libroctx64.so.4"), "roctx_library.c", "-Wl,--version-script="+at("versions"))
	host, plugin := buildMarked(t, at("host"), "host.c"), buildMarked(t, at("plugin.so"), "roctx_calls.c", library)

	t.Run("linked", func(t *testing.T) {
		expectDumped(t, recordedUnchanged(t, buildMarked(t, at("linked"), "roctx_calls.c", library)), roctxKinds, roctxEvents)
	})
	t.Run("in a plugin that is loaded twice", func(t *testing.T) {
		trace := recordedUnchanged(t, host, plugin, plugin)
		expectDumped(t, trace, roctxKinds, roctxEvents+strings.ReplaceAll(roctxEvents, "\t2 ", "\t3 "))
		if r := reportOf(t, trace); !r.Complete {
			t.Errorf("the warnings are %q", r.Warnings)
		}
	})
	t.Run("by dlsym", func(t *testing.T) {
		trace := recordedUnchanged(t, buildMarked(t, at("opener"), "roctx_calls.c", `-DLIBRARY="`+library+`"`))
		expectDumped(t, trace, roctxKinds, roctxEvents)
		if r := reportOf(t, trace); !r.Complete {
			t.Errorf("the warnings are %q", r.Warnings)
		}
	})
	t.Run("from an archive", func(t *testing.T) {
		program := buildMarked(t, at("whole"), "roctx_calls.c", "testdata/markers/roctx_library.c", "-rdynamic")
		trace := recordedUnchanged(t, program)
		expectDumped(t, trace, roctxKinds, roctxEvents)
		if r := reportOf(t, trace); !r.Complete {
			t.Errorf("the warnings are %q", r.Warnings)
		}
		hidden := buildMarked(t, at("hidden"), "roctx_calls.c", "testdata/markers/roctx_library.c")
		expectMention(t, reportOf(t, recordedUnchanged(t, hidden)).Warnings, "hidden has ROCTx linked into it")
	})
	t.Run("by dlsym, without a callback", func(t *testing.T) {
		old := buildMarked(t, at("libroctx64.so.1"), "roctx_library.c", "-DOLD")
		trace := recordedUnchanged(t, buildMarked(t, at("old-opener"), "roctx_calls.c", `-DLIBRARY="`+old+`"`))
		expectMention(t, reportOf(t, trace).Warnings, "calls through dlsym to libroctx64 cannot be seen")
	})
}

func TestROCTxSDK(t *testing.T) {
	prepareProbe(t)
	t.Parallel()
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	register := buildMarked(t, at("librocprofiler-register.so.0"), "roctx_register.c")
	library := buildMarked(t, at("librocprofiler-sdk-roctx.so.1"), "roctx_library.c", "-DSDK", register)
	linked := buildMarked(t, at("linked"), "roctx_calls.c", "-DSDK", library)
	opener := buildMarked(t, at("opener"), "roctx_calls.c", "-DSDK", `-DLIBRARY="`+library+`"`)
	plugin := buildMarked(t, at("plugin.so"), "roctx_calls.c", "-DSDK", library)
	expect := func(name string, command ...string) {
		t.Run(name, func(t *testing.T) {
			trace := recordedUnchanged(t, command...)
			expectDumped(t, trace, roctxKinds, roctxSDKEvents)
			r := reportOf(t, trace)
			if last := r.Threads[len(r.Threads)-2].Name; last != "a name longer than the kernel's" {
				t.Errorf("the thread is called %q", last)
			}
		})
	}
	expect("linked", linked)
	expect("in a plugin", buildMarked(t, at("host"), "host.c"), plugin)
	expect("by dlsym", opener)
	expect("from an archive", buildMarked(t, at("whole"), "roctx_calls.c", "-DSDK", "testdata/markers/roctx_library.c", register))

	// The outputs are equal only if the SDK is loaded and sees every mark.
	sdk := buildMarked(t, at("librocprofiler-sdk.so"), "roctx_sdk.c")
	expect("with an SDK that a tool needs", "env", "ROCP_TOOL_LIBRARIES=tool.so", linked)
	expect("with an SDK that a tool needs, by dlsym", "env", "ROCP_TOOL_LIBRARIES=tool.so", opener)
	expect("with an SDK before the probe", "sh", "-c", `ROCP_TOOL_LIBRARIES=tool.so LD_PRELOAD="$0 $LD_PRELOAD" exec "$1"`, sdk, opener)
}

func TestROCTxWithoutLibrary(t *testing.T) {
	prepareProbe(t)
	t.Parallel()
	trace, printed := recorded(t, buildMarked(t, filepath.Join(t.TempDir(), "opener"), "roctx_calls.c", "-DLIBRARY=NULL"))
	expectDumped(t, trace, roctxKinds, strings.ReplaceAll(roctxEvents, "101", "1"))
	var results []string
	for line := range strings.Lines(string(printed)) {
		results = append(results, strings.TrimSpace(line[strings.LastIndex(line, "=")+1:]))
	}
	if got := strings.Join(results, " "); got != "0 1 1 0 0 1 0 -1" {
		t.Errorf("the results are %s", got)
	}
}
