#include "io/available_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>
#include <string_view>

namespace clsort::tool {
namespace {

struct CgroupVersion {
  std::string_view controller;  // as /proc/self/cgroup has it
  const char* mount;
  std::array<const char*, 2> limits;
  std::array<const char*, 2> held;  // lines of memory.stat that cannot be reclaimed
};

constexpr std::array<CgroupVersion, 2> cgroup_versions{{
    {"::", "/sys/fs/cgroup", {"memory.max", "memory.high"}, {"anon", "shmem"}},
    {":memory:",
     "/sys/fs/cgroup/memory",
     {"memory.limit_in_bytes", "memory.memsw.limit_in_bytes"},
     {"total_rss", "total_shmem"}},
}};

// The number after a label at the start of a line or, with no label, at the start of the file.
std::optional<std::uint64_t> read_number(const std::string& path, std::string_view label = {}) {
  std::ifstream file(path);
  for (std::string word; !label.empty() && file >> word && word != label;) {
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t left_in_cgroup(const std::string& folder, const CgroupVersion& version) {
  std::uint64_t left = std::numeric_limits<std::uint64_t>::max();
  for (const char* limit : version.limits) {
    left = std::min(left, read_number(folder + '/' + limit).value_or(left));
  }
  for (const char* held : version.held) {
    left -= std::min(left, read_number(folder + "/memory.stat", held).value_or(0));
  }
  return left;
}

}  // namespace

std::uint64_t available_memory(const std::string& root) {
  const auto free_kib = static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES) * getpagesize() >> 10);
  std::uint64_t least = read_number(root + "/proc/meminfo", "MemAvailable:").value_or(free_kib)
                        << 10;
  for (const auto limited : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(limited, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const CgroupVersion& version : cgroup_versions) {
      const std::size_t found = line.find(version.controller);
      if (found == std::string::npos || found != line.find(':')) continue;
      // In a container, only the top of this path may exist.
      const std::string path = line.substr(found + version.controller.size()) + '/';
      for (std::size_t end = 0; end != std::string::npos; end = path.find('/', end + 1)) {
        const std::string folder = (root + version.mount).append(path, 0, end);
        least = std::min(least, left_in_cgroup(folder, version));
      }
    }
  }
  return least;
}

}  // namespace clsort::tool
