/* Overhears the name that MPICH's launcher gives a job, where neither a variable nor its proxy tells it. */
#pragma once

/* The library must be recognised, and not have started. */
void hydra_start_listening(void);

/* Returns the job's name, or "". */
const char *hydra_stop_listening(void);
