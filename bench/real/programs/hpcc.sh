# shellcheck shell=bash
# HPC Challenge on two ranks. Its RandomAccess updates a table for a few nanoseconds between calls of MPI_Testany.
prepare() {
  # These lines of the example have the problem's size, and the rows of the grid of ranks.
  sed '6s/^[0-9]*/2200/; 11s/^[0-9]*/1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
}

run() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OPENBLAS_NUM_THREADS=1
  timed traced mpirun.openmpi -n 2 hpcc
}
