package launcher

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const hydraName = "mpiexec"

// hydraConventions recognises the launcher of the MPICH family. Others set PMI_RANK too.
func hydraConventions(env Environment) []convention {
	if env("MPI_LOCALNRANKS") == "" {
		return nil
	}
	return []convention{
		{hydraName, "PMI_RANK", "PMI_SIZE", hydraJob},
		{hydraName, "PMI_ID", "PMI_SIZE", hydraJob}, // with -pmi-port
	}
}

// hydraJob does without the id that Hydra gives only over PMI_FD, since asking would use up the
// program's connection. Every proxy's command line names the address at which the one mpiexec listens.
// Intel MPI's proxies name none, but its mpiexec gives each job a UUID.
func hydraJob(env Environment) (whole, known string) {
	whole, _ = variables("I_MPI_HYDRA_UUID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")(env)
	for pid := peerOf(env("PMI_FD")); pid > 1; pid = parentOf(pid) {
		if address := controlAddress(pid); address != "" {
			if env("MPI_LOCALNRANKS") == env("PMI_SIZE") {
				address += fmt.Sprint(pid) // a port may come again, and a job on one host has one proxy
			}
			return whole + address, ""
		}
	}
	// The proxy is of another make, or outside this container.
	if env("MPI_LOCALNRANKS") == env("PMI_SIZE") {
		whole += socketName(env("HYDI_CONTROL_FD"))
	}
	return whole, ""
}

// socketName tells a socket from all others on this host, or is empty if the descriptor is no socket. A proxy that
// mpiexec has started on its own host lets each rank inherit the socket between the two.
func socketName(descriptor string) string {
	var stat unix.Stat_t
	if fd, err := strconv.Atoi(descriptor); err != nil || unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFSOCK {
		return ""
	}
	return fmt.Sprint("socket ", stat.Ino)
}

// peerOf returns the process that made a socket, or else this one's parent. It reads nothing from it.
func peerOf(descriptor string) int {
	if fd, err := strconv.Atoi(descriptor); err == nil {
		if peer, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil && peer.Pid > 0 {
			return int(peer.Pid)
		}
	}
	return os.Getppid()
}

func controlAddress(pid int) (address string) {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	words := strings.Split(string(line), "\x00")
	if !strings.Contains(words[0], "hydra") {
		return ""
	}
	for _, option := range []string{"--control-port", "--pgid"} {
		at := slices.Index(words, option)
		if at < 0 || at+1 == len(words) {
			return ""
		}
		address += words[at+1] + " "
	}
	return address
}

func parentOf(pid int) (parent int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var state string
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent) // 0 if it is gone
	return parent
}
