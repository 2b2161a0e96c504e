#!/usr/bin/env bash
# Runs every package that has property tests on many more cases than CI does, from a new seed.
set -euo pipefail
cd "$(dirname "$0")/.."

export RAPID_SEED=${RAPID_SEED:-$(date +%s)} RAPID_CHECKS=${RAPID_CHECKS:-2000}
echo "RAPID_SEED=$RAPID_SEED"
mapfile -t packages < <(grep -rl --include='*_test.go' SeedProperties ./internal | xargs dirname | sort -u)
go test -timeout 2h -count 1 "${packages[@]}"
