/* The name of the launch that started this process, which tells the worlds in one trace apart. */
#pragma once
#include "core/text.h"

/* Appends nothing if the launcher gives no name. */
void mpi_append_job(struct builder *job);
