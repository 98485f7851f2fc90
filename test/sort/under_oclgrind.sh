#!/bin/bash
# Runs a test program under Oclgrind. Fails on any data race, uninitialised value or access out of
# bounds, and if a kernel of the given source files was never launched.
#   under_oclgrind.sh PROGRAM SUITE KERNEL_FILE...
set -euo pipefail
program=$1 suite=$2
shift 2
if ! command -v oclgrind >/dev/null; then
  echo "skipped: oclgrind is not installed"
  exit 77
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
status=0
# oclgrind_fixes.cpp optimises the programs, as far as Oclgrind can follow.
CLSORT_DEVICE=oclgrind CLSORT_LOG=trace \
  oclgrind --build-options "-cl-opt-disable -disable-O0-optnone -Dalways_inline=" \
  --num-threads 1 --data-races --uninitialized --max-errors 5 --log "$folder/faults" \
  "$program" --test-suite="$suite" 2>"$folder/launches" || status=1

if [[ -s $folder/faults ]]; then
  cat "$folder/faults"
  status=1
fi
kernels=$(sed -En 's/^(kernel void|[A-Z_]*KERNEL) (\w+)\(.*/\2/p' "$@")
for kernel in ${kernels:?found none}; do
  grep -Eq "\b$kernel [0-9]+x[0-9]+ " "$folder/launches" && continue
  echo "$kernel was never launched"
  status=1
done
exit $status
