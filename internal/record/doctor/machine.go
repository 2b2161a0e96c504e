package doctor

import (
	"net/http"
	"os"
	"runtime"
	"strings"
	"time"

	"holdup/internal/record/host"
	"holdup/internal/record/tracedir"
)

func checkClock() Finding {
	const (
		reads = 2000
		// slow lies between a read in user space and a system call that asks a device.
		slow = 300 * time.Nanosecond
		dir  = "/sys/devices/system/clocksource/clocksource0/"
	)
	source := "unknown source"
	if name, err := os.ReadFile(dir + "current_clocksource"); err == nil {
		source = strings.TrimSpace(string(name))
	}
	cost := time.Hour
	for range 5 { // the best round is the one that was not preempted
		start := time.Now()
		for range reads - 1 {
			_ = time.Since(start)
		}
		cost = min(cost, time.Since(start)/reads)
	}
	if cost > slow {
		return finding(Warning, "clock", "%s, %d ns a read, which slows programs that wait often: "+
			"have root write a faster source to %scurrent_clocksource", source, cost, dir)
	}
	return finding(OK, "clock", "%s, %d ns a read", source, cost)
}

func checkCores() Finding {
	usable, quota := runtime.NumCPU(), host.Quota()
	switch {
	case usable == 1:
		return finding(Warning, "cores", "1 usable, so no threads run in parallel: widen the affinity, or give the job more cores")
	case quota > 0 && quota < float64(usable):
		return finding(Warning, "cores", "%d usable, but the cgroup allows only %.3g cores' time, "+
			"so reports count against that: raise the quota to see how the program scales", usable, quota)
	case quota > 0:
		return finding(OK, "cores", "%d usable, with a quota of %.3g", usable, quota)
	}
	return finding(OK, "cores", "%d usable, no quota", usable)
}

func checkDisk() Finding {
	const scarce = 256 << 20
	if err := tracedir.CheckCurrent(); err != nil {
		return finding(Warning, "disk", "%v", err)
	}
	system, err := host.FileSystemOf(".")
	if err != nil {
		return finding(OK, "disk", "the current directory is writable")
	}
	found := finding(OK, "disk", "the current directory is on %s, with %.1f GB free", system.Name, float64(system.Free)/1e9)
	if system.Network {
		found.Text += "; recordings go through a spool in " + os.TempDir()
	}
	if system.Free < scarce {
		found.Verdict = Warning
		found.Text += ": for long runs free some space, or choose another place with `-o DIR`"
	}
	return found
}

// checkDebuginfod asks only the servers that the user has named.
func checkDebuginfod() Finding {
	servers := strings.Fields(os.Getenv("DEBUGINFOD_URLS"))
	if len(servers) == 0 {
		return finding(OK, "debuginfod", "off: set DEBUGINFOD_URLS to fetch the names in stripped system libraries")
	}
	client := http.Client{Timeout: 3 * time.Second}
	for _, server := range servers {
		if strings.HasPrefix(server, "ima:") {
			continue // a signature policy, not a server
		}
		response, err := client.Head(server)
		if err != nil {
			return finding(Warning, "debuginfod", "a server does not answer (%v), which delays the end of a recording: "+
				"remove it from DEBUGINFOD_URLS", err)
		}
		_ = response.Body.Close()
	}
	return finding(OK, "debuginfod", "every server in DEBUGINFOD_URLS answers")
}
