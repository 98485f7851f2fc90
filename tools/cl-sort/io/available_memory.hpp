// How much memory this process can still take.
#pragma once

#include <cstdint>
#include <string>

namespace clsort::tool {

// The least of what the machine, ulimit and every cgroup around the process leave, counting the
// page cache as free. root is where /proc and /sys are found.
std::uint64_t available_memory(const std::string& root = "");

}  // namespace clsort::tool
