/* The name of the launch that started this process, which tells the worlds in one trace apart. */
#pragma once
#include "core/text.h"

/* Call it before the library first starts, since the name may be heard only then. */
void mpi_before_first_start(void);

/* Appends nothing if the launcher gives no name. */
void mpi_append_job(struct builder *job);
