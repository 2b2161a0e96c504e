"""Python opens MPI privately, here after a module that brings a serial stand-in."""
import ctypes
import sys

stand_in = ctypes.CDLL(sys.argv[1])
from mpi4py import MPI

assert stand_in.use_stand_in() == 21
world = MPI.COMM_WORLD
if world.rank == 0:
    world.send("halo", dest=1, tag=3)
else:
    assert world.recv(source=MPI.ANY_SOURCE) == "halo"
assert world.allreduce(world.rank + 1) == 3
