#!/usr/bin/env bash
# symbols.sh LIBRARY HEADER TEST_PROGRAM
# The library exports what the header declares and no more, and the tests watch each OpenCL
# function that it calls.
set -euo pipefail

symbols() { nm --dynamic --format=just-symbols "$@" | sed 's/@.*//' | sort -u; }

diff <(symbols --defined-only "$1" | grep -v '^CLSORT_[0-9]*$') \
  <(grep '^CLSORT_API' "$2" | grep -o 'clsort_[a-z_]*(' | tr -d '(' | sort -u)

called=$(symbols --undefined-only "$1" | grep '^cl[A-Z]')
unwatched=$(comm -23 <(echo "$called") <(symbols --defined-only "$3"))
if [[ -n $unwatched ]]; then
  echo "spy.cpp lacks: $unwatched"
  exit 1
fi
