#!/usr/bin/env bash
# ways_in.sh WAY BUILD: uses clsort in one of the ways below, from a folder outside the checkout.
# shellcheck disable=SC2046 # pkg-config prints several words
set -euxo pipefail

root=$(readlink -f "$(dirname "$0")/../..")
build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/examples" .
prefix=$work/prefix

need() {
  command -v "$@" || exit 77
}

# The copy is moved, so that no path in it can be absolute.
install_copy() {
  cmake --install "$build" --prefix "$work/first" >/dev/null
  mv first "$prefix"
}

# The command sorts, with a library from under the given folder.
check_tool() {
  [[ $(ldd "$1" | grep libclsort) == *"=> $2"* ]]
  [[ $(printf ccccaaaabbbb | "$1" --type u32 -) == aaaabbbbcccc ]]
}

by_find_package() {
  install_copy
  cmake -S examples -B examples/build -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build examples/build
  ctest --test-dir examples/build --output-on-failure --no-tests=error
}

by_pkg_config() {
  need pkg-config
  install_copy
  PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig)
  export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  local strict=(-Wall -Wextra -pedantic-errors -Werror -o program)
  "$CC" -std=c99 "${strict[@]}" -fsyntax-only "$prefix/include/clsort/clsort.h"
  "$CC" "${strict[@]}" examples/sort_records.c $(pkg-config --cflags --libs clsort)
  ./program
  "$CXX" -std=c++17 "${strict[@]}" examples/sort_vector.cpp $(pkg-config --cflags --libs clsort)
  ./program
  if [[ -n $FC ]]; then
    "$FC" -o program examples/sort_stars.f90 $(pkg-config --cflags --libs clsort_fortran)
    ./program
  fi
}

# Projects in one language each find and link clsort_mpi. test/mpi runs these programs.
by_mpi() {
  install_copy
  link_mpi_user C mpi test/mpi/c_test.c
  link_mpi_user CXX mpi examples/mpi/morton.cpp
  [[ -z $FC ]] || link_mpi_user Fortran mpi_fortran test/mpi/fortran_test.f90
}

link_mpi_user() {
  cmake -S "$root/test/mpi/installed" -B "$1" -DCMAKE_PREFIX_PATH="$prefix" \
    -DLANGUAGE="$1" -DCOMPONENT="$2" -DSOURCE="$root/$3"
  cmake --build "$1"
}

# The soname is versioned, and the exports are exactly the functions of clsort.h.
by_library() {
  install_copy
  local library
  library=$(find "$prefix" -name libclsort.so)
  objdump -p "$library" | grep -E 'SONAME +libclsort[.]so[.][0-9]+$'
  diff <(nm -D --defined-only "$library" | awk -F '[ @]' '$2 != "A" {print $3}' | sort) \
    <(grep -oP '^CLSORT_API .*?\K\bclsort_\w+(?=\()' "$prefix/include/clsort/clsort.h" | sort)
  check_tool "$prefix/bin/cl-sort" "$prefix"
}

by_deb() {
  need dpkg-shlibdeps
  cpack --config "$build/CPackConfig.cmake" -B "$work"
  [[ $(dpkg-deb --field clsort_*.deb Depends) == *libopencl* ]]
  dpkg-deb --extract clsort_*.deb "$prefix"
  [[ -f $prefix/usr/include/clsort/clsort.h ]]
  check_tool "$prefix/usr/bin/cl-sort" "$prefix"
}

by_fetch_content() {
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(clsort GIT_REPOSITORY file://$root GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(clsort)
add_executable(program examples/sort_vector.cpp)
target_link_libraries(program PRIVATE clsort::clsort)
END
  cmake -B build
  cmake --build build --parallel "$(nproc)"
  build/program
}

# This alone downloads something: pip fetches NumPy and the build's tools.
by_pip() {
  unset PYTHONPATH
  "$PYTHON" -m venv "$prefix"
  "$prefix/bin/pip" install "git+file://$root@$(git -C "$root" rev-parse HEAD)"
  "$prefix/bin/python" examples/sort_catalogue.py
  compgen -G "$prefix/lib/*/site-packages/clsort/py.typed"
  check_tool "$prefix/bin/cl-sort" "$prefix"
}

"by_$1"
