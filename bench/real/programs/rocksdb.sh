# shellcheck shell=bash
# Flushes and compactions compress with zlib and fall behind, so the writer is stalled. The fix turns compression off.
prepare() { :; }

run() {
  local compression=zlib
  [[ $1 == slow ]] || compression=none
  timed traced db_bench --db=db --benchmarks=fillrandom --num=400000 --value_size=400 --seed=1 --disable_wal \
    --write_buffer_size=4194304 --compression_type=$compression
}
