#!/usr/bin/env bash
# Usage: install-cupti.sh DIR VERSION...
# Installs the headers of NVIDIA's CUPTI, 6 MB for each version of CUDA. Their licence keeps them out of the repository.
set -euo pipefail
dir=$1
shift

for version; do
  prefix=$dir/cupti-$version
  compgen -G "$prefix/targets/*/include/cupti.h" >/dev/null && continue
  if ! command -v micromamba >/dev/null || [[ $(uname -m) != x86_64 ]]; then
    echo "micromamba is missing, or this is no x86-64, so the tests with NVIDIA's CUPTI headers will be skipped" >&2
    exit 0
  fi
  micromamba create --yes --quiet --no-deps --prefix "$prefix" --channel conda-forge \
    "cuda-cupti-dev=$version" "cuda-cudart-dev_linux-64=$version" "cuda-crt-dev_linux-64=$version"
done
