#!/usr/bin/env bash
# Runs sort_soak on all cores, with one family of requests to a process, and adds up the results.
#
#   test/soak.sh BUILD_FOLDER FAMILIES [SORT_SOAK OPTION...]
set -euo pipefail
(($# >= 2)) || { echo "usage: test/soak.sh BUILD_FOLDER FAMILIES [SORT_SOAK OPTION...]" >&2 && exit 2; }

# The processes fill the cores already. PoCL's versions differ in the name of this setting.
export POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1
seq "$2" | xargs -P "$(nproc)" -I {} "$1/test/sort/sort_soak" "${@:3}" --seed {} |
  awk '/^total:/ { right += $2; wrong += $4; next } !seen[$0]++
       END { printf "total: %d right, %d wrong\n", right, wrong }'
