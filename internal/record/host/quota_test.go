package host

import (
	"testing"
	"testing/fstest"
)

func TestQuota(t *testing.T) {
	const unified = "30 25 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"
	for name, test := range map[string]struct {
		files map[string]string
		want  float64
	}{
		"no cgroups": {},
		"no limit": {files: map[string]string{
			"proc/self/mountinfo": unified, "proc/self/cgroup": "0::/job\n", "sys/fs/cgroup/job/cpu.max": "max 100000\n",
		}},
		"an ancestor is tighter": {want: 1.5, files: map[string]string{
			"proc/self/mountinfo": unified, "proc/self/cgroup": "0::/job/step\n",
			"sys/fs/cgroup/job/cpu.max": "150000 100000\n", "sys/fs/cgroup/job/step/cpu.max": "400000 100000\n",
		}},
		"version 1 in a container": {want: 0.5, files: map[string]string{
			"proc/self/mountinfo":                       "31 25 0:27 /box /sys/fs/cgroup/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct\n",
			"proc/self/cgroup":                          "4:cpu,cpuacct:/box/inner\n3:cpuset:/other\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":        "50000\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us":       "100000\n",
			"sys/fs/cgroup/cpu/inner/cpu.cfs_quota_us":  "-1\n",
			"sys/fs/cgroup/cpu/inner/cpu.cfs_period_us": "100000\n",
		}},
	} {
		root := fstest.MapFS{}
		for path, content := range test.files {
			root[path] = &fstest.MapFile{Data: []byte(content)}
		}
		if got := quota(root); got != test.want {
			t.Errorf("%s: the quota is %v, not %v", name, got, test.want)
		}
	}
}
