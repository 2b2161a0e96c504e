// Package launcher knows the programs that start parallel jobs and containers.
package launcher

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"holdup/internal/format"
)

// JobVariable names the job in place of the launcher.
const JobVariable = "HOLDUP_JOB"

const (
	sumSize         = 5
	slurmCharacters = "0123456789.-"
)

// Rank is a process's place in a job. The zero value is a process by itself.
type Rank struct {
	// Job is the same for all of the job's ranks, and fit for a file's name.
	Job    string
	Number int
	// Size is 0 if the launcher does not tell it.
	Size int
}

// InJob says whether a launcher has started others beside this process.
func (r Rank) InJob() bool { return r.Job != "" }

// Environment is os.Getenv, or a test's own.
type Environment func(name string) string

// convention is the variables that one launcher sets.
type convention struct {
	name, rank, size string
	// id returns what tells this job from others, and the part of that which a user would know.
	id func(Environment) (whole, known string)
}

// conventions has the MPI libraries' own launchers first: their daemons may be tasks of a batch
// system, and pass its variables on.
var conventions = []convention{
	// Open MPI 4's id has 16 bits, but its key for the network is random.
	{"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
		variables("PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "OMPI_MCA_orte_precondition_transports", "SLURM_JOB_ID", "PBS_JOBID")},
	{"mpirun", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", variables("MPIRUN_ID", "MPISPAWN_MPIRUN_HOST", "MPISPAWN_MPIRUN_ID")},
	{"pals", "PALS_RANKID", "PMI_SIZE", variables("PALS_APID")},
	{"flux", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", variables("FLUX_JOB_ID", "FLUX_JOB_ID_PATH", "SLURM_JOB_ID")},
	{"jsrun", "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", variables("PMIX_NAMESPACE", "LSB_JOBID")},
	{"aprun", "ALPS_APP_PE", "PMI_SIZE", variables("ALPS_APP_ID")},
	{"slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", slurmStep},
	{"pmix", "PMIX_RANK", "PMI_SIZE", variables("PMIX_NAMESPACE")},
	{"pmi", "PMI_RANK", "PMI_SIZE", variables("PMI_JOBID", "PMI_KVSNAME")},
}

// Identify finds this process's place from the launcher's variables. A job of one is no job.
func Identify(env Environment) Rank {
	for _, c := range append(hydraConventions(env), conventions...) {
		number, err := strconv.Atoi(env(c.rank))
		if err != nil || number < 0 || number >= format.MaxRanks || c.name == "slurm" && !isSlurmTask(env) {
			continue
		}
		size, err := strconv.Atoi(env(c.size))
		if err != nil || size <= number || size > format.MaxRanks {
			size = 0
		}
		if size == 1 {
			break
		}
		whole, known := c.id(env)
		if chosen := env(JobVariable); chosen != "" {
			whole, known = chosen, ""
		}
		sum := sha256.Sum256(fmt.Append(nil, whole, "\x00", size))
		return Rank{c.name + "-" + cmp.Or(known, hex.EncodeToString(sum[:sumSize])), number, size}
	}
	return Rank{}
}

// IsJob says whether Identify could have made a name, so that a user's own directory is not taken for a job's.
func IsJob(name string) bool {
	maker, id, _ := strings.Cut(name, "-")
	if maker == "slurm" && strings.Contains(id, ".") {
		return strings.Trim(id, slurmCharacters) == ""
	}
	sum, err := hex.DecodeString(id)
	return err == nil && len(sum) == sumSize &&
		(maker == hydraName || slices.ContainsFunc(conventions, func(c convention) bool { return c.name == maker }))
}

func variables(names ...string) func(Environment) (string, string) {
	return func(env Environment) (string, string) {
		values := make([]string, len(names))
		for i, name := range names {
			values[i] = env(name)
		}
		return strings.Join(values, "\x00"), ""
	}
}

// isSlurmTask is false in a batch script and in an interactive shell, which have a SLURM_PROCID too.
func isSlurmTask(env Environment) bool {
	const firstSpecialStep = 0xfffffff0
	step, err := strconv.ParseUint(env("SLURM_STEP_ID"), 10, 32)
	return err == nil && step < firstSpecialStep && !inSlurmShell(env)
}

// inSlurmShell reports whether this process was typed in the shell of an `srun --pty`. SLURM_PTY_PORT alone
// does not tell, since the tasks of an srun that is typed there inherit it. But only the task that has the
// terminal leads a session, and an interactive shell gives each command a process group of its own.
func inSlurmShell(env Environment) bool {
	task, err := strconv.Atoi(env("SLURM_TASK_PID"))
	if err != nil || env("SLURM_PTY_PORT") == "" {
		return false
	}
	session, err := unix.Getsid(task)
	return err == nil && session == task && unix.Getpgrp() != task
}

// slurmStep tells the runs of a requeued job apart, since they have one id.
func slurmStep(env Environment) (whole, known string) {
	known = env("SLURM_JOB_ID") + "." + env("SLURM_STEP_ID")
	if restarts := env("SLURM_RESTART_COUNT"); restarts != "" {
		known += "-" + restarts
	}
	if strings.Trim(known, slurmCharacters) != "" {
		return known, ""
	}
	return known, known
}
