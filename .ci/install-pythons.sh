#!/usr/bin/env bash
# Usage: install-pythons.sh DIRECTORY VERSION...
# Installs each version of CPython from conda-forge as DIRECTORY/python-VERSION. One that ends in t is free-threaded.
set -euo pipefail
tools=$1
shift

for version in "$@"; do
  package=python=$version
  [[ $version == *t ]] && package=python-freethreading=${version%t}
  bash "$(dirname "$0")/install-conda.sh" "$tools/python-$version" "$package"
done
