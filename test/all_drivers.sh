#!/usr/bin/env bash
# Runs the tests on each OpenCL driver that is installed, and says how each did.
#
#   test/all_drivers.sh BUILD_FOLDER [CTEST OPTION...]
#
# Drivers are the .icd files in /etc/OpenCL/vendors and /opt/*/etc/OpenCL/vendors, or in the
# folders that CLSORT_VENDORS lists, separated by colons.
set -euo pipefail
shopt -s nullglob
(($# >= 1)) || { echo "usage: test/all_drivers.sh BUILD_FOLDER [CTEST OPTION...]" >&2 && exit 2; }
build=$1
shift

folders=(/etc/OpenCL/vendors /opt/*/etc/OpenCL/vendors)
[[ -z ${CLSORT_VENDORS:-} ]] || IFS=: read -ra folders <<<"$CLSORT_VENDORS"
alone=$(mktemp -d)
trap 'rm -rf "$alone"' EXIT

# test_driver ICD_FILE [CTEST OPTION...]: the loader is shown this driver and no other.
test_driver() (
  cp "$1" "$alone/driver.icd"
  export OCL_ICD_VENDORS=$alone
  unset OCL_ICD_FILENAMES CLSORT_DEVICE
  # A driver under a prefix of its own needs that prefix's libraries.
  prefix=${1%/etc/OpenCL/vendors/*}
  [[ -z $prefix ]] || export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    --label-exclude 'slow|simulated' "${@:2}"
)

results=()
for folder in "${folders[@]}"; do
  for driver in "$folder"/*.icd; do
    # The simulator is far too slow for the suite, and has tests of its own.
    ! grep -qi oclgrind "$driver" || continue
    echo "== $driver"
    test_driver "$driver" "$@" && result=passed || result=FAILED
    results+=("$result: $driver")
  done
done

((${#results[@]} > 0)) || { echo "no .icd file in ${folders[*]}" >&2 && exit 2; }
printf '%s\n' "${results[@]}"
[[ ${results[*]} != *FAILED:* ]]
