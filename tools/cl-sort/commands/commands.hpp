// What cl-sort can be asked to do. Each returns the exit status, or throws.
#pragma once

#include <string>

#include "options.hpp"

namespace clsort::tool {

int sort_files(const Options& options);  // also --argsort, --permute and --explain
int check(const Options& options);
int preview(const Options& options);
int list_devices(const Options& options);
int self_test(const Options& options);
int tune(const Options& options);

// On one line.
std::string describe(const device_info& device);

}  // namespace clsort::tool
