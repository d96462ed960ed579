#!/bin/sh
# usage: fuzz/run.sh SECONDS
# Fuzzes each group of readers. A run fails on a panic, 2 s on one input, or 256 MB in one piece.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for group in numbers maps configs; do
  mkdir -p "fuzz/corpus/$group"
  READERS=$group TMPDIR=$scratch cargo fuzz run --sanitizer none readers \
    "fuzz/corpus/$group" "fuzz/seeds/$group" -- \
    -max_total_time="$1" -max_len=2048 -timeout=2 -rss_limit_mb=512 -malloc_limit_mb=256
done
