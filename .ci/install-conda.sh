#!/usr/bin/env bash
# Usage: install-conda.sh PREFIX PACKAGE...
# Installs packages from conda-forge that are newer than Debian's, unless PREFIX has them already.
set -euo pipefail
prefix=$1
shift
stamp=$prefix/holdup-packages

[[ -f $stamp && $(<"$stamp") == "$*" ]] && exit 0
if ! command -v micromamba >/dev/null; then
  echo "micromamba is missing, so the tests that need $* will be skipped" >&2
  exit 0
fi
micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
echo "$*" >"$stamp"
