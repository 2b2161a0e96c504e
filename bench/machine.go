package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

var (
	cpuModelPattern = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)
	versionPattern  = regexp.MustCompile(`\d+(\.\d+)+`)
)

// machine describes what the figures were measured on.
func (r *rig) machine(ctx context.Context) string {
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo") // without it, the model is unknown
	var system unix.Utsname
	_ = unix.Uname(&system) // fails only for a bad pointer

	versions := []string{strings.TrimSpace(r.ask(ctx, r.holdup, "--version"))}
	if libc := versionPattern.FindString(r.ask(ctx, "getconf", "GNU_LIBC_VERSION")); libc != "" {
		versions = append(versions, "glibc "+libc)
	}
	for _, program := range []string{"cc", "uftrace", "eztrace", "sysbench", "pigz"} {
		if version := versionPattern.FindString(r.ask(ctx, program, "--version")); version != "" {
			versions = append(versions, program+" "+version)
		}
	}
	return fmt.Sprintf("Machine: %s, %d cores, Linux %s on %s.\n\nVersions: %s.\n",
		cpuModel(string(cpuinfo)), runtime.NumCPU(), unix.ByteSliceToString(system.Release[:]),
		unix.ByteSliceToString(system.Machine[:]), strings.Join(versions, ", "))
}

// ask returns what a command prints, which is nothing if it is missing.
func (r *rig) ask(ctx context.Context, command ...string) string {
	var output strings.Builder
	_, _ = r.execute(ctx, command, &output)
	return output.String()
}

func cpuModel(cpuinfo string) string {
	if match := cpuModelPattern.FindStringSubmatch(cpuinfo); match != nil {
		return match[1]
	}
	return "an unknown CPU"
}
