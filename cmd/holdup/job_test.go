package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"holdup/internal/format"
	"holdup/internal/testenv"
)

// cluster starts jobs with one MPI's launcher, in a directory of its own.
type cluster struct {
	t        *testing.T
	dir, mpi string
	launcher []string
}

var launcherFlags = map[string]string{
	"openmpi": "--allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo",
	"mpich":   "-hosts localhost",
}

func newCluster(t *testing.T, mpi string) *cluster {
	program := testenv.Tool(t, "mpirun."+mpi, strings.Replace(mpi, "openmpi", "openmpi-bin", 1))
	return &cluster{t, t.TempDir(), mpi, append([]string{program}, strings.Fields(launcherFlags[mpi])...)}
}

func underEachLauncher(t *testing.T, test func(*cluster)) {
	prepareProbe(t)
	for mpi := range launcherFlags {
		t.Run(mpi, func(t *testing.T) {
			t.Parallel()
			test(newCluster(t, mpi))
		})
	}
}

func (c *cluster) command(words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(c.t.Context(), deadline)
	c.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.WaitDelay = c.dir, time.Second
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	return command
}

func (c *cluster) job(arguments string) *exec.Cmd {
	return c.command(slices.Concat(c.launcher, strings.Fields(arguments))...)
}

func (c *cluster) succeed(command *exec.Cmd) string {
	c.t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func (c *cluster) manifests() []format.Manifest {
	c.t.Helper()
	manifests, err := format.ReadManifests(filepath.Join(c.dir, "trace"))
	check(c.t, err)
	return manifests
}

func TestLaunchersJobsAreToldApart(t *testing.T) {
	underEachLauncher(t, func(c *cluster) {
		if said := c.succeed(c.job("-n 3 holdup record -o trace true")); strings.Count(said, "holdup: ") != 1 {
			c.t.Errorf("the job said %q", said)
		}
		first := c.manifests()
		if len(first) != 3 || first[2].Rank != 2 || first[2].Size != 3 || first[2].End == 0 || len(first[2].Streams) != 1 {
			c.t.Fatalf("the manifests are %+v", first)
		}
		if said, err := c.job("-n 3 holdup record -o trace true").CombinedOutput(); err == nil || !strings.Contains(string(said), "earlier trace") {
			c.t.Errorf("a second job ended with %v: %s", err, said)
		}
		said := c.succeed(c.job("-n 1 true : -n 2 holdup run --force -o trace true"))
		second := c.manifests()
		if len(second) != 2 || second[0].Rank != 1 || second[0].Job == first[0].Job || strings.Count(said, "Next: ") != 1 {
			c.t.Errorf("the manifests are %+v after %s", second, said)
		}
	})
}

func TestJobsInContainersAreToldApart(t *testing.T) {
	t.Parallel()
	prepareProbe(t)
	c := newCluster(t, "mpich")
	container := testenv.Tool(t, "unshare", "util-linux") + " --map-root-user --pid --fork --mount-proc "
	if err := c.command(strings.Fields(container + "true")...).Run(); err != nil {
		t.Skipf("this system allows no pid namespaces: %v", err)
	}
	var jobs [2]string
	for i := range jobs {
		c.succeed(c.job("-n 2 " + container + "holdup record --force -o trace true"))
		ranks := c.manifests()
		if len(ranks) != 2 {
			t.Fatalf("the manifests are %+v", ranks)
		}
		jobs[i] = ranks[0].Job
	}
	if jobs[0] == jobs[1] {
		t.Errorf("two jobs are both called %s", jobs[0])
	}
}

func TestHoldupAroundALauncherOnOneHost(t *testing.T) {
	underEachLauncher(t, func(c *cluster) {
		c.buildStuck()
		said := c.succeed(c.command(slices.Concat([]string{"holdup", "run", "--"}, c.launcher, []string{"-n", "2", "./stuck", "end"})...))
		if !strings.Contains(said, "2 ranks") || strings.Contains(said, "Incomplete") {
			c.t.Errorf("the report is %s", said)
		}
	})
}

// isStuck says whether a rank's trace shows it waiting for a mutex at its end.
func isStuck(dir string) (stuck bool) {
	paths, _ := format.Streams(dir)
	for _, path := range paths {
		stream, err := format.OpenStream(path)
		if err != nil {
			continue
		}
		stream.Events(func(thread uint32, event *format.Event) {
			if thread == 1 && (event.Kind == format.KindBegin || event.Kind == format.KindEnd) {
				stuck = event.Kind == format.KindBegin && event.Begin().Kind == format.WaitMutex
			}
		})
		stream.Close()
	}
	return stuck
}

func (c *cluster) awaitStuck(ranks ...int) {
	c.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		begun, _ := format.Ranks(filepath.Join(c.dir, "trace"))
		if len(begun) == 2 && !slices.ContainsFunc(ranks, func(rank int) bool { return !isStuck(begun[rank].Dir) }) {
			return
		} else if time.Since(start) > deadline {
			c.t.Fatalf("the trace does not show ranks %v waiting", ranks)
		}
	}
}

func (c *cluster) buildStuck() {
	source, _ := filepath.Abs("testdata/stuck.c")
	compiler := testenv.Tool(c.t, "mpicc."+c.mpi, "lib"+c.mpi+"-dev")
	c.succeed(c.command(compiler, "-g", "-o", "stuck", source))
}

// awaitDeaths waits until no rank runs, since a launcher may end before the ranks that it has killed.
func (c *cluster) awaitDeaths() {
	c.t.Helper()
	for start := time.Now(); strings.Contains(c.succeed(c.command("holdup", "report", "--json", "trace")), `"running": true`); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > deadline {
			c.t.Fatal("some rank is still running")
		}
	}
}

// awaitEmpty waits for the spools in a directory to be copied and removed.
func (c *cluster) awaitEmpty(dir string) {
	c.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if left, _ := os.ReadDir(dir); len(left) == 0 {
			return
		} else if time.Since(start) > deadline {
			c.t.Fatalf("%v is left", left)
		}
	}
}

// expectCutShort also has a job finish the trace.
func (c *cluster) expectCutShort() {
	c.t.Helper()
	report := c.succeed(c.command("holdup", "report", "--json", "trace"))
	if !strings.Contains(report, `"complete": false`) || !strings.Contains(report, "stuck.c") {
		c.t.Errorf("the report is %s", report)
	}
	if spread := c.succeed(c.job("-n 3 holdup report --json trace")); spread != report {
		c.t.Errorf("the job reports %s\nand one process %s", spread, report)
	}
	streams, _ := format.Streams(filepath.Join(c.dir, "trace"))
	for _, stream := range streams {
		if filepath.Ext(stream) != format.PackedSuffix {
			c.t.Errorf("the job has left %s", stream)
		}
	}
}

func TestJobKilledAtItsTimeLimitKeepsEachRanksStatus(t *testing.T) {
	underEachLauncher(t, func(c *cluster) {
		c.buildStuck()
		spool := filepath.Join(c.dir, "spool")
		check(c.t, os.Mkdir(spool, 0o700))
		// The program ignores SIGTERM, as one does that is too slow to save its state.
		check(c.t, os.WriteFile(filepath.Join(c.dir, "rank"), []byte("trap '' TERM; echo $PPID $$; exec ./stuck"), 0o600))
		job := c.job("-n 2 holdup record --spool spool -o trace sh rank")
		output, err := job.StdoutPipe()
		check(c.t, err)
		check(c.t, job.Start())
		pids := make([]int, 4)
		_, err = fmt.Fscan(output, &pids[0], &pids[1], &pids[2], &pids[3])
		check(c.t, err)
		for start := time.Now(); time.Since(start) < deadline; time.Sleep(5 * time.Millisecond) {
			if spools, _ := filepath.Glob(spool + "/*"); len(spools) == 2 && isStuck(spools[0]) && isStuck(spools[1]) {
				break
			}
		}
		for _, pid := range pids {
			check(c.t, syscall.Kill(pid, syscall.SIGTERM))
		}
		c.awaitStuck(0, 1)
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // the launcher may have been quicker
		}
		_ = job.Wait()
		c.awaitDeaths()
		c.awaitEmpty(spool)
		c.awaitStuck(0, 1)
		c.expectCutShort()
	})
}

func TestAbortedJobKeepsEachRanksStatus(t *testing.T) {
	underEachLauncher(t, func(c *cluster) {
		c.buildStuck()
		job := c.job("-n 2 holdup run -o trace ./stuck abort")
		input, err := job.StdinPipe()
		check(c.t, err)
		check(c.t, job.Start())
		c.awaitStuck(1)
		_, err = fmt.Fprintln(input)
		check(c.t, err)
		if err := job.Wait(); job.ProcessState.ExitCode() <= 0 {
			c.t.Errorf("the job ended with %v", err)
		}
		c.awaitStuck(1)
		c.awaitDeaths()
		c.expectCutShort()
	})
}

func TestRankMakesFewCallsWhateverTheJobsSize(t *testing.T) {
	prepareProbe(t)
	strace := testenv.Tool(t, "strace", "strace")
	c := &cluster{t: t, dir: t.TempDir()}
	trace := filepath.Join(c.dir, "trace")
	asRank := func(rank int, words ...string) {
		command := c.command(append(words, "holdup", "record", "--spool", ".", "-o", trace, "true")...)
		command.Env = append(os.Environ(), "SLURM_JOB_ID=7", "SLURM_STEP_ID=0", "SLURM_STEP_NUM_TASKS=4096", "SLURM_PROCID="+strconv.Itoa(rank))
		c.succeed(command)
	}
	asRank(0)
	asRank(1, strace, "-f", "-y", "-o", "calls", "-e", "trace=%file,getdents64,flock")
	calls, err := os.ReadFile(filepath.Join(c.dir, "calls"))
	check(t, err)
	shared := regexp.MustCompile(`(?m)^.*`+regexp.QuoteMeta(trace)+`.*$`).FindAllString(string(calls), -1)
	listing := regexp.MustCompile(`getdents64.*/trace(/job-[^/]*)?>`)
	if len(shared) == 0 || len(shared) > 64 || slices.ContainsFunc(shared, listing.MatchString) {
		t.Errorf("a rank makes %d calls:\n%s", len(shared), strings.Join(shared, "\n"))
	}
}
