package probe_test

import (
	"strings"
	"testing"
)

func TestMPISessionsAndPartitions(t *testing.T) {
	t.Parallel()
	for _, m := range []*mpi{newOpenMPI, newMPICH, standardABI} {
		for _, name := range []string{"only_sessions", "session_around_world", "partitioned"} {
			parallel(t, m.name+"/"+name, func(t *testing.T) {
				_, ranks := m.record(t, launch{}, 2, m.compile(t, "mpicc", "mpi_newer.c"), name)
				wantMPIStory(t, name, ranks)
			})
		}
	}
}

func TestMPIStatusesOfSeveralRequests(t *testing.T) {
	t.Parallel()
	_, ranks := newMPICH.record(t, launch{}, 2, newMPICH.compile(t, "mpicc", "mpi_newer.c"), "statuses")
	wantMPIStory(t, "statuses", ranks)
}

func TestMPISendrecvWithWildcards(t *testing.T) {
	t.Parallel()
	_, ranks := newOpenMPI.record(t, launch{}, 2, newOpenMPI.compile(t, "mpicc", "mpi_newer.c"), "wildcard_sendrecv")
	if story := ranks[0].story(); !strings.Contains(story, "receive world peer 1 tag 6 bytes 4") {
		t.Error(story)
	}
}

func TestMPIStandardABI(t *testing.T) {
	t.Parallel()
	program := standardABI.compile(t, "mpicc", "mpi_cases.c")
	wantUnharmedStory(t, standardABI, "calls", program, everyCall...)
	_, ranks := standardABI.record(t, launch{}, 3, program, "groups")
	wantMPIStory(t, "groups", ranks)
}

// Which errors Open MPI reports depends on whether the statuses are ignored, and differs between its versions.
func TestMPIReportsTheSameErrorsWithIgnoredStatuses(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		m     *mpi
		level string
	}{{openMPI, "single"}, {newOpenMPI, "single"}, {newOpenMPI, "multiple"}} { // Among threads, Open MPI 4 hangs untraced.
		parallel(t, c.m.name+"/"+c.level, func(t *testing.T) {
			wantUnharmedStory(t, c.m, "ignored", c.m.compile(t, "mpicc", "mpi_ignored.c"), c.level)
		})
	}
}

func TestMPIPersistentCollectivesOfOpenMPI4(t *testing.T) {
	t.Parallel()
	_, ranks := openMPI.record(t, launch{}, 2, openMPI.compile(t, "mpicc", "mpi_cases.c"), "extensions")
	if story := ranks[0].story(); !strings.Contains(story, "MPI_Start transfer; collective world/0[0,1] round 0 shape 0 root 0 bytes 4") {
		t.Error(story)
	}
}
