/* The ways in which a process has started MPI and not yet ended it: MPI_Init, and any number of sessions. */
#pragma once
#include "table.h"

/* MPI_Init counts as a session with this handle, which no real one has. */
enum { WORLD_MODEL = 0 };

void mpi_add_session(mpi_handle session);
void mpi_remove_session(mpi_handle session);
bool mpi_has_session(mpi_handle session);
size_t mpi_count_sessions(void);

/* Gets the MPI_Group of the whole job from any of them. The caller frees it. Returns false if there is none. */
bool mpi_ask_for_world(mpi_handle *group);
