#include "job.h"
#include "core/system.h"
#include "hydra.h"
#include "process/environment.h"
#include <sys/socket.h>
#include <unistd.h>

/* The first that is set names the job, together with the one beside it. */
static const char job_variables[][2][32] = {
    {"PMIX_NAMESPACE="}, {"OMPI_MCA_ess_base_jobid="},        {"I_MPI_HYDRA_UUID="}, {"PALS_APID="}, {"ALPS_APP_ID="},
    {"FLUX_JOB_ID="},    {"SLURM_JOB_ID=", "SLURM_STEP_ID="}, {"PMI_JOBID="},
};

static const char *variable(const char *name) { return *name ? environment_value(environ, name) : NULL; }

/* MPICH's launcher sets no such variable. But in a job on one host, a single proxy made every rank's socket.
 * Returns its pid, or 0. */
static int hydra_proxy(void) {
  const char *descriptor = variable("PMI_FD="), *size = variable("PMI_SIZE="), *local = variable("MPI_LOCALNRANKS=");
  if (!descriptor || !size || !local || !same_string(size, local)) return 0;
  unsigned number = 0;
  for (; *descriptor >= '0' && *descriptor <= '9'; descriptor++) number = 10 * number + *descriptor - '0';
  struct ucred peer = {0};
  KERNEL(getsockopt, number, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
  return peer.pid;
}

void mpi_before_first_start(void) {
  bool from_hydra = variable("MPI_LOCALNRANKS=") && !variable("I_MPI_HYDRA_UUID=");
  if (from_hydra && !hydra_proxy()) hydra_start_listening();
}

void mpi_append_job(struct builder *job) {
  const char *heard = hydra_stop_listening();
  if (*heard) return append(job, heard);
  int proxy = hydra_proxy();
  if (proxy) {
    append(job, "hydra.");
    return append_number(job, proxy, 10);
  }
  for (size_t i = 0; i < COUNT(job_variables); i++) {
    const char *first = variable(job_variables[i][0]), *second = variable(job_variables[i][1]);
    if (!first) continue;
    append(job, first);
    if (second) append(job, "."), append(job, second);
    return;
  }
}
