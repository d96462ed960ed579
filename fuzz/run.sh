#!/bin/sh
# usage: fuzz/run.sh SECONDS [GROUP...]
# Fuzzes each group of readers with libFuzzer. It fails on a panic, on 10 s for one input or on
# 256 MB of memory, and leaves that input in fuzz/corpus.
set -eu
cd "$(dirname "$0")"
seconds=$1
shift
# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(ls seeds)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module"
for option in level=4 inline-8bit-counters pc-table trace-compares; do
  RUSTFLAGS="$RUSTFLAGS -Cllvm-args=-sanitizer-coverage-$option"
done
export RUSTFLAGS
# With a named target, build scripts are not instrumented.
host=$(rustc --print host-tuple)
for group; do
  mkdir -p "corpus/$group"
  READERS=$group TMPDIR=$scratch cargo run --target "$host" --example readers -- \
    "corpus/$group" "seeds/$group" -artifact_prefix=corpus/ \
    -max_total_time="$seconds" -max_len=4096 -timeout=10 -rss_limit_mb=256
done
