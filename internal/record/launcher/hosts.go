package launcher

import (
	"cmp"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

// leavesHost says whether mpirun, given these words, may start a rank on another host.
func leavesHost(words []string, env Environment) bool {
	var hosts []string
	for _, section := range sections(words) {
		options := section[:mpirunSyntax.operand(section)]
		for i, word := range options {
			name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
			if !joined && i+1 < len(options) {
				value = options[i+1]
			}
			switch {
			case !strings.HasPrefix(word, "-"):
			case among("H host hosts hostlist", name):
				hosts = append(hosts, strings.Split(value, ",")...)
			case among("f hostfile machinefile default-hostfile", name):
				hosts = append(hosts, hostsIn(value)...)
			}
		}
	}
	if len(hosts) == 0 {
		if nodes, _ := strconv.Atoi(env("SLURM_JOB_NUM_NODES")); nodes > 1 {
			return true
		}
		hosts = append(strings.Fields(env("SLURM_JOB_NODELIST")), hostsIn(cmp.Or(
			env("HYDRA_HOST_FILE"), env("PBS_NODEFILE"), env("LSB_DJOB_HOSTFILE"), env("PE_HOSTFILE"), env("OAR_NODEFILE")))...)
	}
	return slices.ContainsFunc(hosts, isRemote)
}

// sections splits mpirun's words into those for each program.
func sections(words []string) (parts [][]string) {
	for at := slices.Index(words, ":"); at >= 0; at = slices.Index(words, ":") {
		parts, words = append(parts, words[:at]), words[at+1:]
	}
	return append(parts, words)
}

// hostsIn leaves a pipe unread, since what it holds is for the launcher.
func hostsIn(path string) (hosts []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(path) // the launcher will say what is wrong
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		if fields := strings.Fields(line); len(fields) > 0 {
			hosts = append(hosts, fields[0])
		}
	}
	return hosts
}

// isRemote takes HOST or HOST:SLOTS. It asks no name server.
func isRemote(host string) bool {
	if _, err := netip.ParseAddr(host); err != nil {
		host, _, _ = strings.Cut(host, ":")
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return !address.IsLoopback() && !isOwn(address)
	}
	own, _ := os.Hostname()
	own, _, _ = strings.Cut(own, ".")
	host, _, _ = strings.Cut(host, ".")
	return host != "" && host != "localhost" && !strings.EqualFold(host, own)
}

func isOwn(address netip.Addr) bool {
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(a net.Addr) bool { return strings.HasPrefix(a.String(), address.String()+"/") })
}
