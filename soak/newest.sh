#!/bin/bash
# Runs the probe's tests with conda-forge's newest GCC, clang, libomp, Open MPI and MPICH. The arguments go to `go test`.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=${XDG_CACHE_HOME:-$HOME/.cache}/holdup-tools

if ! command -v micromamba >/dev/null; then
	echo "micromamba is missing: install it, as the newest compilers and MPI libraries come from conda-forge" >&2
	exit 1
fi
bash .ci/install-conda.sh "$tools/compilers" gcc gxx gfortran clang clangxx llvm-openmp lld
make --no-print-directory deps-mpi
for name in compilers mpich openmpi; do
	micromamba update --yes --quiet --all --prefix "$tools/$name" --channel conda-forge
done
# The tests ask the compilers for libomp by the name that Debian gives it.
ln -sf libomp.so "$tools/compilers/lib/libomp.so.5"

# These compilers bring an older glibc of their own. The tests need this system's, and its other libraries.
wrappers=$tools/compilers/wrappers
system=$(/usr/bin/gcc -print-multiarch)
mkdir -p "$wrappers"
for name in gcc g++ gfortran clang clang++; do
	if [[ $name == clang* ]]; then
		flags=-Wno-unused-command-line-argument # It gets linker flags even when it only compiles.
	else
		# The test programs keep to the OpenMP that older compilers know. And GCC's omp.h must come before libomp's.
		flags="-Wno-deprecated-openmp -isystem $("$tools/compilers/bin/gcc" -print-file-name=include)"
	fi
	cat >"$wrappers/$name" <<-END
		#!/bin/sh
		exec "$tools/compilers/bin/$name" $flags --sysroot=/ -B/usr/lib/$system -idirafter /usr/include/$system \\
			"\$@" -Wl,-rpath-link,/usr/lib/$system
	END
	chmod +x "$wrappers/$name"
done

PATH=$wrappers:$PATH:$tools/compilers/bin HOLDUP_TEST_NEW_MPI=true go test -timeout 1h -count 1 ./probe "$@"
