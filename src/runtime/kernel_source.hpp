// The files under kernels/, which the build embeds in the library.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clsort::runtime {

struct KernelFile {
  std::string_view name;
  std::string_view text;
};

std::span<const KernelFile> kernel_files();

// The file with each #include "name" replaced by that file, the first time it appears. #line
// directives keep the compiler's messages pointing at the original files.
std::string expanded_source(std::string_view name);

}  // namespace clsort::runtime
