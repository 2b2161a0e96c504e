# shellcheck shell=bash
# The same search, on LLVM's runtime.
export COMPILER=clang
# shellcheck source=/dev/null
source "$PROGRAMS/queens-gcc.sh"
