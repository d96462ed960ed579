#!/bin/sh
# usage: check.sh INPUT ANSWER
# Prints `Score = N` for a valid answer. For any other it says why, and exits 1.
awk '
  NR == 1 { room = $2 }
  NR == FNR { if (NR > 1) { weight[NR - 1] = $1; value[NR - 1] = $2 } next }
  NF != 1 || !($1 in weight) { wrong = "line " FNR " names no item that is left"; exit }
  { room -= weight[$1]; score += value[$1]; delete weight[$1] }
  END {
    if (!wrong && room < 0) wrong = "the items are " (-room) " too heavy"
    print wrong ? wrong : "Score = " (score + 0)
    exit wrong != ""
  }
' "$1" "$2"
