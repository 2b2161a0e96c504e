package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"holdup/internal/format"
	"holdup/internal/format/spec"
	"holdup/internal/human"
	"holdup/internal/testenv"
	"holdup/internal/tracetest"
)

// watch returns what tells whether anything in some directories has been opened, changed or made since.
func watch(t *testing.T, dirs ...string) (touched func() bool) {
	events, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	must(t, err)
	t.Cleanup(func() { _ = syscall.Close(events) })
	for _, dir := range dirs {
		_, err = syscall.InotifyAddWatch(events, dir, syscall.IN_ALL_EVENTS)
		must(t, err)
	}
	return func() bool {
		size, _ := syscall.Read(events, make([]byte, 1<<16))
		return size > 0
	}
}

// readEveryWay also reports as a launcher's rank does, which packs streams.
func readEveryWay(t *testing.T, dir string, judge func(reader, printed string)) {
	for _, reader := range append(readers(), "dump --raw DIR", "rank") {
		command := exec.Command("holdup", wordsFor(t, reader, dir)...)
		if reader == "rank" {
			command = exec.Command("env", "PMIX_NAMESPACE=job", "PMIX_RANK=0", "holdup", "report", dir)
		}
		printed, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() > 1 {
			t.Errorf("%s crashes: %s", reader, printed)
		}
		judge(reader, string(printed))
	}
}

func TestNothingInATraceLeadsOutside(t *testing.T) {
	const job = "slurm-1.0"
	outside := traceOf(t, "a.events", oneThread, "0/a.events", oneThread)
	header := "holdup-r" + strings.Repeat("\x00", 1016)
	jobManifest := fmt.Sprintf(`{"format":1,"job":%q,"size":1}`, job)
	links := func(dir, target string, names ...string) string {
		for _, name := range names {
			_ = os.Remove(filepath.Join(dir, name))
			must(t, os.Symlink(target, filepath.Join(dir, name)))
		}
		return dir
	}
	parts := []string{"b.events", "c.packed", "d.raw", "e.kept", spec.RoomFile, format.TotalsName}
	pipes := traceOf(t, "a.events", oneThread, "e.raw", header)
	for _, name := range append(parts, format.CacheName) {
		must(t, syscall.Mkfifo(filepath.Join(pipes, name), 0o600))
	}
	linked := links(traceOf(t, "a.events", oneThread, "e.raw", header), filepath.Join(outside, "a.events"), parts...)
	up := strings.Repeat("/..", 20) + outside
	cases := [][2]string{
		{pipes, "b.events is not a regular file"},
		{links(linked, outside, format.CacheName), "b.events is a symbolic link"},
		{links(traceOf(t, "a.events", oneThread), filepath.Join(outside, format.ManifestName), format.ManifestName), "run.json is a symbolic link"},
		{links(traceOf(t, format.ManifestName, jobManifest), outside, "job-"+job), job + " is a symbolic link"},
		{links(traceOf(t, format.ManifestName, jobManifest, "job-"+job+"/0", ""), outside, "job-"+job+"/0"), "/0 is a symbolic link"},
		{traceOf(t, "job-/x", "", "a.events", oneThread, format.ManifestName, fmt.Sprintf(`{"job":%q,"size":1,"streams":[%q]}`, up, up+"/a")), "streams are missing"},
	}
	touched := watch(t, outside, filepath.Join(outside, "0"))
	for _, each := range cases {
		readEveryWay(t, each[0], func(reader, printed string) {
			if touched() || strings.HasPrefix(reader, "report --json") && !strings.Contains(printed, each[1]) {
				t.Errorf("%s goes outside, or does not say %q: %s", reader, each[1], printed)
			}
		})
	}
}

// sampledIn returns an unfinished stream with a sample in a file.
func sampledIn(path, buildID string, pc uint64) string {
	return strings.Replace(oneThread, "0 - named\n", "", 1) + format.Module{ID: 1, End: 1 << 40, Path: path, BuildID: buildID}.At(0).Text(0) +
		fmt.Sprintf("\n0 - stack id=1 pcs=%d\n1ms 1 sample stack=1 cpu=1ms\n", pc)
}

func TestAnUnfinishedTraceIsNamedOnlyFromItsOwnersProgram(t *testing.T) {
	program := planted(t, "threads.c", "gcc", "-pthread", "-Wl,--build-id=0x6964656e74697479")
	file, err := elf.Open(program)
	must(t, err)
	symbols, err := file.Symbols()
	must(t, errors.Join(err, file.Close()))
	main := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "main" })].Value
	fifo := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(fifo, 0o600))
	for stream, want := range map[string]string{
		sampledIn(program, "identity", main): `"function": "main"`,
		sampledIn(program, "another", main):  "its build id is no longer",
		sampledIn(program, "", main):         "it had no build id then",
		sampledIn(fifo, "", main):            "is not a regular file",
		sampledIn("/proc/self/stat", "", 1):  "it is empty",
	} {
		printed := string(output(t, "holdup", "report", "--json", traceOf(t, "a.events", stream)))
		if !strings.Contains(printed, want) || strings.Contains(printed, `"main"`) != strings.Contains(want, "main") {
			t.Errorf("want %s, and got %s", want, printed)
		}
	}
	dir := traceOf(t, "a.events", sampledIn(program, "identity", main))
	if err := os.Chown(filepath.Join(dir, "a.events"), os.Geteuid()+1, -1); errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EINVAL) {
		t.Skip("only root can give a file away")
	}
	touched := watch(t, filepath.Dir(program))
	readEveryWay(t, dir, func(reader, printed string) {
		if touched() || reader == "report DIR" && !strings.Contains(printed, "another user's") {
			t.Errorf("%s opens the program, or does not say why not: %s", reader, printed)
		}
	})
}

func hostileTrace(t *testing.T, name string) (dir string) {
	run, main := tracetest.New(4)
	worker := main.Create("evil").Wait(format.WaitMutex, "evil", "evil", 5).Finish()
	main.Emit(format.NumberLabel{Label: "evil"}).Push("evil", "evil").Take("evil").Work("main>evil", 5).Release("evil", "main>evil").Mark("evil", "evil")
	main.Value("evil", "evil", 1).IO("evil", "evil", format.IO{Bytes: 1}).Pop("evil").Join(worker).Exit()
	for _, old := range []string{"evil", "./app", "node", tracetest.SourceFile} {
		run.Rename(old, name)
	}
	run.Manifest.Command, run.Manifest.Warnings = []string{name}, []string{name}
	dir = filepath.Join(t.TempDir(), "-"+strings.ReplaceAll(name, "/", ""))
	must(t, os.Mkdir(dir, 0o700))
	return run.Write(t, dir)
}

func TestNamesNeverReachTheTerminalAsCommands(t *testing.T) {
	const name = "a\x1b]0;title\a\r\u009b\u202e"
	dir := hostileTrace(t, name)
	judge := func(reader, printed string) {
		if strings.ContainsAny(printed, "\x1b\a\r") || !strings.Contains(reader, "--json") && strings.ContainsAny(printed, "\u009b\u202e") {
			t.Errorf("%s prints %q", reader, printed)
		}
	}
	readEveryWay(t, dir, judge)
	must(t, os.WriteFile(filepath.Join(dir, name+".packed"), []byte("holdup-z\xff\x00\x00\x00"), 0o600))
	t.Chdir(filepath.Dir(dir))
	printed, _ := exec.Command("holdup", "report").CombinedOutput()
	if judge("a refusal", string(printed)); !strings.Contains(string(printed), "install a newer holdup") {
		t.Errorf("a newer stream gives %s", printed)
	}
}

func TestASuggestedCommandHasNamesAsWords(t *testing.T) {
	bash := testenv.Tool(t, "bash", "bash")
	for _, name := range []string{"$(echo ran)`echo ran`", `a'; echo ran; '\`, "a\n\x1b'\xff; echo ran", "--help !! *"} {
		dir := hostileTrace(t, name)
		_, next, _ := strings.Cut(string(output(t, "holdup", "report", dir)), "\nNext: ")
		words := strings.Split(string(output(t, bash, "-c", `holdup() { printf '%s\0' "$@"; }; `+next)), "\x00")
		if want := []string{"report", "--callers", name, dir, ""}; !slices.Equal(words, want) {
			t.Errorf("%s has the words %q, not %q", human.Plain(next), words, want)
		}
	}
}
