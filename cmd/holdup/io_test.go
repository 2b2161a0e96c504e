package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"holdup/internal/report"
	"holdup/internal/testenv"
)

// moved has the bytes read and written, by a file's name in the working directory or else by its kind.
type moved map[string][2]uint64

func (m moved) add(dir, path string, read, written uint64) {
	name, inDir := strings.CutPrefix(path, dir+"/")
	if !inDir {
		name, _, _ = strings.Cut(path, ":")
	}
	if name = strings.TrimSuffix(name, " (deleted)"); !filepath.IsAbs(name) && read+written > 0 {
		m[name] = [2]uint64{m[name][0] + read, m[name][1] + written}
	}
}

// directions says for each system call which of its descriptors it reads and writes.
var directions = map[string]string{
	"read": "r", "pread64": "r", "readv": "r", "preadv": "r", "preadv2": "r", "recvfrom": "r", "recvmsg": "r", "recvmmsg": "r",
	"write": "w", "pwrite64": "w", "writev": "w", "pwritev": "w", "pwritev2": "w", "sendto": "w", "sendmsg": "w", "sendmmsg": "w",
	"vmsplice": "w", "sendfile": "wr", "splice": "rw", "tee": "rw", "copy_file_range": "rw",
}

func movedUnderStrace(t *testing.T, command []string) moved {
	t.Helper()
	dir, logs := t.TempDir(), t.TempDir()
	strace := exec.Command(testenv.Tool(t, "strace", "strace"), append([]string{"-ff", "-y", "-s2", "-o", logs + "/log", "-e", "trace=%desc,%net"}, command...)...)
	strace.Dir, strace.Stdin = dir, strings.NewReader("some input")
	if messages, err := strace.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	call, path := regexp.MustCompile(`(?m)^(\w+)\((.*)\) += (\d+)$`), regexp.MustCompile(`\d<([^>]*)>`)
	length := regexp.MustCompile(`msg_len=(\d+)`)
	number := func(digits string) uint64 { n, _ := strconv.ParseUint(digits, 10, 64); return n }
	all := moved{}
	files, _ := filepath.Glob(logs + "/*")
	for _, file := range files {
		log, err := os.ReadFile(file)
		check(t, err)
		for _, parts := range call.FindAllStringSubmatch(string(log), -1) {
			var inMessages uint64
			for _, message := range length.FindAllStringSubmatch(parts[2], -1) {
				inMessages += number(message[1])
			}
			for i, direction := range directions[parts[1]] {
				bytes := map[rune]uint64{direction: cmp.Or(inMessages, number(parts[3]))}
				all.add(dir, path.FindAllStringSubmatch(parts[2], -1)[i][1], bytes['r'], bytes['w'])
			}
		}
	}
	return all
}

func expectStracesBytes(t *testing.T, command ...string) report.Report {
	t.Helper()
	r, dir := measured(t, append([]string{"--io", "--"}, command...)...)
	got := moved{}
	for _, file := range r.IO.Files {
		got.add(dir, file.Path, file.Read, file.Written)
	}
	if diff := gocmp.Diff(movedUnderStrace(t, command), got); diff != "" || len(got) < 3 {
		t.Errorf("the bytes of %v (-strace +holdup):\n%s", got, diff)
	}
	expectWarning(t, r, "")
	return r
}

func TestIOBytesEqualStraces(t *testing.T) {
	program := resourceProgram(t, "io.c")
	t.Run("every call", func(t *testing.T) {
		r := expectStracesBytes(t, program)
		if tiny := r.IO.Tiny; len(tiny) != 1 || tiny[0].Function != "dribble" || tiny[0].Calls != 3000 || tiny[0].Bytes != 12000 {
			t.Errorf("the tiny calls are %+v", tiny)
		}
		written := map[string]uint64{}
		for _, line := range r.IO.Code {
			written[line.Function] += line.Written
		}
		if written["plain"] != 5416 || written["streams"] != 128913 || r.IO.UnseenWritten != 0 {
			t.Errorf("functions wrote %v, and %d bytes are unseen", written, r.IO.UnseenWritten)
		}
	})
	t.Run("real programs", func(t *testing.T) {
		testenv.Tool(t, "pigz", "pigz")
		expectStracesBytes(t, "sh", "-c", "seq 90000 >numbers && sort -r numbers | tee sorted | pigz -n >packed.gz && cp packed.gz copy.gz && pigz -d copy.gz && cat copy")
	})
	t.Run("what goes round libc is missed aloud", func(t *testing.T) {
		r, _ := measured(t, "--io", "--", program, "raw")
		expectWarning(t, r, "--io did not see")
		if r.IO.UnseenWritten != 2_000_000 {
			t.Errorf("%d bytes are unseen", r.IO.UnseenWritten)
		}
	})
}
