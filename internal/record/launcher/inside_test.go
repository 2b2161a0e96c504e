package launcher

import (
	"os"
	"strings"
	"testing"
)

func TestInside(t *testing.T) {
	t.Chdir(t.TempDir())
	own, _ := os.Hostname()
	for name, text := range map[string]string{
		"near": "\ufefflocalhost slots=2\r\n\r\n# far\r\n" + own + ":4",
		"far":  "localhost\nfar-node slots=2",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	holdup := Holdup{Words: []string{"holdup", "run", "-o", "t"}, Binary: "/bin/holdup", Directory: "/here", Probe: func() string { return "/p.so" }}
	short := strings.NewReplacer("holdup run -o t --", "HOLDUP", "/bin/holdup:/opt/holdup/holdup:ro", "BINARY", "/p.so:/opt/holdup/libholdup.so:ro", "PROBE")
	for _, c := range []struct{ settings, command, want string }{
		{"", "./app -H far-node", ""},
		{"", "mpirun -n 4 ./app -H far-node", ""},
		{"", "mpirun.mpich -hosts localhost:2,127.0.0.1,::1 -n 4 ./app", ""},
		{"", "mpirun --hostfile near ./app", ""},
		{"SLURM_JOB_NUM_NODES=1 SLURM_JOB_NODELIST=" + own, "mpirun ./app", ""},
		{"SLURM_JOB_NUM_NODES=2", "mpirun -H localhost ./app", ""},
		{"", "srun --help", ""},
		{"", "docker build .", ""},
		{"", "docker run", ""},
		{"", "apptainer pull x", ""},
		{"SLURM_JOB_NUM_NODES=2", "mpirun ./app", "mpirun HOLDUP ./app"},
		{"PBS_NODEFILE=far", "mpiexec -n 2 ./app", "mpiexec -n 2 HOLDUP ./app"},
		{"", "mpirun --hostfile=far --oversubscribe --mca a b app -x", "mpirun --hostfile=far --oversubscribe --mca a b HOLDUP app -x"},
		{"", "mpirun -n 1 ./a : -H far-node:2 ./b 1", "mpirun -n 1 HOLDUP ./a : -H far-node:2 HOLDUP ./b 1"},
		{"", "srun -ln4 -N 2 --exclusive --time 5 app", "srun -ln4 -N 2 --exclusive --time 5 HOLDUP app"},
		{"", "flux run -n 4 app", "flux run -n 4 HOLDUP app"},
		{"", "podman exec -it box app", "podman exec -it box HOLDUP app"},
		{"", "docker run --rm -ite A=1 image app 1",
			"docker run -v BINARY -v PROBE -v /here:/here --rm -ite A=1 image /opt/holdup/holdup run -o /here/t -- app 1"},
		{"", "srun -n 2 apptainer run --nv x.sif 1",
			"srun -n 2 apptainer exec --bind BINARY --bind PROBE --nv x.sif /opt/holdup/HOLDUP /.singularity.d/runscript 1"},
	} {
		where, better := Inside(strings.Fields(c.command), holdup, environment(c.settings))
		if got := short.Replace(strings.Join(better, " ")); got != c.want || (where == "") != (got == "") {
			t.Errorf("%s %s\ngives %q (%s)\n  not %q", c.settings, c.command, got, where, c.want)
		}
	}
}
