"""Rank 1 sorts with NumPy while rank 0 waits for it in mpi4py."""

import time

import numpy
from mpi4py import MPI


def sort_rows(rows):
    until = time.process_time() + 0.3
    while time.process_time() < until:
        numpy.sort(rows)


def exchange(world):
    world.Allreduce(MPI.IN_PLACE, numpy.ones(4))


if MPI.COMM_WORLD.rank == 1:
    sort_rows(numpy.random.default_rng(1).random((50, 10_000)))
exchange(MPI.COMM_WORLD)
