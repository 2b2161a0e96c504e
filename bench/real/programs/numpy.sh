# shellcheck shell=bash
# OpenBLAS starts the pool that it would on a host of 16 cores, and the script never uses it.
prepare() { :; }
run() {
  timed traced /usr/bin/python3 -c '
import ctypes, numpy
ctypes.CDLL("libopenblas.so.0").openblas_set_num_threads(16)
print(sum(numpy.arange(i % 100).sum() for i in range(500_000)))'
}
