#!/bin/sh
# usage: solve.sh SEED NOISE < INPUT
# The input is `items capacity`, then `weight value` for each item. The answer lists the items to
# take, counted from 1: greedily by value for weight, with random noise.
awk -v seed="$1" -v noise="$2" '
  BEGIN { srand(seed) }
  NR == 1 { print -1, 0, $2 }
  NR > 1 { print $1 / $2 * (1 + noise * rand()), NR - 1, $1 }
' | LC_ALL=C sort -n | awk '
  NR == 1 { room = $3 }
  NR > 1 && $3 <= room { room -= $3; print $2 }
'
