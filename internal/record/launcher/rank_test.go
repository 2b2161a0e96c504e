package launcher

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func environment(settings string) Environment {
	values := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

const slurmTask = "SLURM_JOB_ID=77 SLURM_STEP_ID=2 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=3 "

func TestRanksAreKnownByTheNearestLauncher(t *testing.T) {
	for settings, want := range map[string]Rank{
		slurmTask:                           {"slurm-77.2", 1, 3},
		slurmTask + "SLURM_RESTART_COUNT=1": {"slurm-77.2-1", 1, 3},
		slurmTask + "PMI_RANK=1 PMI_SIZE=3 PMIX_RANK=1":             {"slurm-77.2", 1, 3},
		slurmTask + "SLURM_JOB_ID=../x":                             {"slurm-", 1, 3},
		slurmTask + "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8": {"mpirun-", 5, 8},
		slurmTask + "PMI_RANK=5 PMI_SIZE=8 MPI_LOCALNRANKS=2":       {"mpiexec-", 5, 8},
		slurmTask + "FLUX_TASK_RANK=5 FLUX_JOB_SIZE=8":              {"flux-", 5, 8},
		"PALS_RANKID=5 PALS_APID=a":                                 {"pals-", 5, 0},
		"PMIX_RANK=0 PMIX_NAMESPACE=a":                              {"pmix-", 0, 0},
		"PMI_RANK=9 PMI_SIZE=4":                                     {"pmi-", 9, 0},
	} {
		got := Identify(environment(settings))
		if !strings.HasPrefix(got.Job, want.Job) || !IsJob(got.Job) || got.Number != want.Number || got.Size != want.Size {
			t.Errorf("%s gives %+v, not %+v", settings, got, want)
		}
	}
}

func TestLoneProcessesAreNoRanks(t *testing.T) {
	for _, settings := range []string{
		"",
		"SLURM_JOB_ID=77 SLURM_PROCID=0 SLURM_NTASKS=64", // a batch script
		slurmTask + "SLURM_STEP_ID=4294967290",           // the shell of salloc
		slurmTask + "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1",
		"PMI_RANK=-1 PMI_SIZE=4",
		"PMI_RANK=first",
	} {
		if got := Identify(environment(settings)); got != (Rank{}) {
			t.Errorf("%q gives %+v", settings, got)
		}
	}
}

func TestSlurmsShellIsNoRankButItsStepsAre(t *testing.T) {
	for _, hasTerminal := range []bool{true, false} {
		task := exec.CommandContext(t.Context(), "sleep", "60")
		task.SysProcAttr = &syscall.SysProcAttr{Setsid: hasTerminal, Setpgid: !hasTerminal} // as slurmstepd starts it
		if err := task.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = task.Wait() })
		got := Identify(environment(fmt.Sprint(slurmTask, "SLURM_PROCID=0 SLURM_PTY_PORT=4000 SLURM_TASK_PID=", task.Process.Pid)))
		if got.InJob() == hasTerminal {
			t.Errorf("below a task whose having a terminal is %v, the rank is %+v", hasTerminal, got)
		}
	}
	if got := Identify(environment(slurmTask + "SLURM_PTY_PORT=4000")); got != (Rank{"slurm-77.2", 1, 3}) {
		t.Errorf("an inherited SLURM_PTY_PORT gives %+v", got)
	}
}

func TestIntelMPIsJobsAreToldApart(t *testing.T) {
	job := func(settings string) string {
		return Identify(environment("PMI_SIZE=2 MPI_LOCALNRANKS=2 SLURM_JOB_ID=7 " + settings)).Job
	}
	first := job("PMI_RANK=0 I_MPI_HYDRA_UUID=a")
	if same, other := job("PMI_RANK=1 I_MPI_HYDRA_UUID=a"), job("PMI_RANK=1 I_MPI_HYDRA_UUID=b"); same != first || other == first {
		t.Errorf("rank 0 is in %q, its rank 1 in %q, and another job's in %q", first, same, other)
	}
}

func TestJobsAreToldApart(t *testing.T) {
	const base = "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=1 "
	job := func(change string) string { return Identify(environment(base + change)).Job }
	if job("OMPI_COMM_WORLD_RANK=3") != job("") {
		t.Error("the ranks of one job disagree")
	}
	for _, change := range []string{"PMIX_NAMESPACE=2", "OMPI_COMM_WORLD_SIZE=5", "OMPI_MCA_orte_precondition_transports=a", "HOLDUP_JOB=mine"} {
		if job(change) == job("") {
			t.Errorf("%s is taken for the same job", change)
		}
	}
	if IsJob("results") || IsJob("slurm-old.logs") || IsJob("mpirun-1") {
		t.Error("a user's directory is taken for a job's")
	}
}
