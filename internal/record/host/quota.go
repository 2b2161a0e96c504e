package host

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Quota returns the tightest CPU limit of this process's cgroup and its ancestors in cores, or 0.
func Quota() float64 { return quota(os.DirFS("/")) }

func quota(root fs.FS) float64 {
	groups := cpuGroups(root)
	mounts, _ := fs.ReadFile(root, "proc/self/mountinfo")
	var smallest float64
	for line := range strings.Lines(string(mounts)) {
		before, after, _ := strings.Cut(line, " - ")
		mount, source := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(source) < 3 {
			continue
		}
		group, ok := groups[source[0]]
		if !ok || source[0] == "cgroup" && !controlsCPU(source[2]) {
			continue
		}
		// A container mounts only its own part of the tree.
		within, ok := strings.CutPrefix(group, strings.TrimSuffix(mount[3], "/"))
		if !ok {
			within = "/"
		}
		for dir := path.Join("/", within); ; dir = path.Dir(dir) {
			if cores := limit(root, path.Join(".", mount[4], dir)); cores > 0 && (smallest == 0 || cores < smallest) {
				smallest = cores
			}
			if dir == "/" {
				break
			}
		}
	}
	return smallest
}

// cpuGroups returns this process's group by the type of the file system that shows it.
func cpuGroups(root fs.FS) map[string]string {
	groups := map[string]string{}
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		switch fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3); {
		case len(fields) < 3:
		case fields[1] == "":
			groups["cgroup2"] = fields[2]
		case controlsCPU(fields[1]):
			groups["cgroup"] = fields[2]
		}
	}
	return groups
}

func controlsCPU(controllers string) bool {
	return slices.Contains(strings.Split(controllers, ","), "cpu")
}

// limit returns one group's own limit in cores. No limit reads as zero or less.
func limit(root fs.FS, dir string) float64 {
	read := func(name string) string {
		text, _ := fs.ReadFile(root, path.Join(dir, name))
		return string(text)
	}
	text := read("cpu.max")
	if text == "" {
		text = read("cpu.cfs_quota_us") + " " + read("cpu.cfs_period_us")
	}
	var allowed, period float64
	if _, err := fmt.Sscan(text, &allowed, &period); err != nil || period <= 0 {
		return 0
	}
	return allowed / period
}
