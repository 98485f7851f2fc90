# Writes OUTPUT, a C++ source that holds every file under FOLDER. Run with cmake -P.
# Not by #embed, since ccache 4.7 does not see such a file change, and would keep the old kernels.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.cl" "${FOLDER}/*.h")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "    {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from kernels/ by cmake/EmbedKernels.cmake.
#include \"runtime/kernel_source.hpp\"

namespace clsort::runtime {

constexpr KernelFile files[] = {
${entries}};

std::span<const KernelFile> kernel_files() { return files; }

}  // namespace clsort::runtime
")
