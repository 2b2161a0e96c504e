#!/usr/bin/env bash
# Installs NVIDIA's NVTX headers, which Debian lacks and whose licence keeps them out of the repository.
set -euo pipefail
prefix=$1

compgen -G "$prefix/targets/*/include/nvtx3/nvToolsExt.h" >/dev/null && exit 0
if ! command -v micromamba >/dev/null; then
  echo "micromamba is missing, so the tests with NVIDIA's NVTX headers will be skipped" >&2
  exit 0
fi
micromamba create --yes --quiet --no-deps --prefix "$prefix" --channel conda-forge cuda-nvtx-dev
